package datafile

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/deepmod-go/deepmod/internal/testdata"
)

func TestAGridInAMATFile(t *testing.T) {
	data, _ := mustRead(t, Options{}, testdata.Path(t, "data/simulated/burgers.mat"))
	// As SciPy reads it.
	if s, i := data.Experiments[0].Samples[0], 7*256+100; s.At[0][i] != 0.7000000000000001 || s.At[1][i] != -1.75 || s.Values[i] != 0.8267188262796445 {
		t.Errorf("%v is %g at %g, %g", data.Fields, s.Values[i], s.At[0][i], s.At[1][i])
	}
}

func TestCellsOfFields(t *testing.T) {
	path := func(name string) string { return testdata.Path(t, "data/simulated/"+name+".mat") }
	nls, note := mustRead(t, Options{}, path("NLS"))
	if !strings.Contains(note, `64256 samples; time t; space x; fields u ("U_exact.1"), v ("U_exact.2")`) {
		t.Errorf("the note is %s", note)
	}
	// u_t = 0.5 v_xx + u²v + v³, by central differences.
	at, u, v := nls.Experiments[0].Samples[0].At, nls.Experiments[0].Samples[0].Values, nls.Experiments[0].Samples[1].Values
	i, dt, dx := 20*256+140, at[0][256]-at[0][0], at[1][1]-at[1][0]
	rate, law := (u[i+256]-u[i-256])/(2*dt), 0.5*(v[i+1]-2*v[i]+v[i-1])/(dx*dx)+(u[i]*u[i]+v[i]*v[i])*v[i]
	if !(math.Abs(rate/law-1) < 0.02) {
		t.Errorf("u_t is %g, and the equation gives %g", rate, law)
	}
	picked, _ := mustRead(t, Options{Names: map[string][]string{"q": {"U_exact.2"}}}, path("NLS"))
	if signature(picked) != "q over t, x" || !slices.Equal(picked.Experiments[0].Samples[0].Values, v) {
		t.Errorf("got %s", signature(picked))
	}

	lorenz, _ := mustRead(t, Options{Names: map[string][]string{"t": {"xs"}, "x": {"U.1"}, "y": {"U.2"}, "z": {"U.3"}}}, path("Lorenz"))
	x, y := lorenz.Experiments[0].Samples[0].Values, lorenz.Experiments[0].Samples[1].Values
	if rate := (x[501] - x[499]) / 0.002; signature(lorenz) != "x, y, z over t" || !(math.Abs(rate/(5*y[500]-5*x[500])-1) < 1e-3) {
		t.Errorf("%s has x' = %g", signature(lorenz), rate)
	}
	for _, c := range []struct {
		name, want string
		options    Options
	}{
		{"Duffing", "u, v over t", Options{Time: "xs"}},
		{"transportDiff", "u over t, x", Options{Time: "xs.2", Space: []string{"xs.1"}}},
		{"transportDiff", "u over t, x", Options{Names: map[string][]string{"x": {"xs.1"}, "t": {"xs.2"}}}},
	} {
		if data, note := mustRead(t, c.options, path(c.name)); signature(data) != c.want {
			t.Errorf("got %s", note)
		}
	}
	wantRefusal(t, `say which of "IC", "U.1"`, Options{}, path("Duffing"))
	wantRefusal(t, "U.1 is an array of 257 x 300, but xs.2 has 300 values; name its other axes", Options{Time: "xs.2"}, path("transportDiff"))
	wantRefusal(t, `"str" is text`, Options{Fields: []string{"str"}}, path("NLS"))
}

func TestInputsInAMATFile(t *testing.T) {
	data, note := mustRead(t, Options{Fields: []string{"qm"}, Inputs: []string{"vir"}}, testdata.Path(t, "data/measured/DATA_EMPS.mat"))
	if !slices.Equal(data.Inputs, []string{"vir"}) || !strings.Contains(note, `24841 samples; time t; no space (an ODE); field qm; input vir; not used: "qg"`) {
		t.Errorf("got %v: %s", data.Inputs, note)
	}
}
