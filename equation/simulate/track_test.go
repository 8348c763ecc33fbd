package simulate

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/deepmod-go/deepmod/equation"
)

// closedForms is a guide of formulas. After the first time, it is a little wrong within
// the box, so that a solution which only copied it would show.
type closedForms struct {
	box      Grid
	formulas map[string]*equation.Expression
	hole     func(point []float64) bool
	wrong    float64
}

func (g closedForms) OnGrid(d equation.Derivative, axes [][]float64) ([]float64, error) {
	formula := g.formulas[d.Field]
	for _, coordinate := range d.Along {
		formula = formula.Along(coordinate)
	}
	points := Combinations(axes)
	values, err := Tabulate(context.Background(), formula, g.box.Names(), points)
	point := make([]float64, len(axes))
	for i := range values {
		bump := g.wrong
		for c, a := range g.box {
			point[c] = points[c][i]
			share := (point[c] - a.From) / (a.To - a.From)
			if c > 0 {
				share = math.Pow(math.Sin(math.Pi*share), 8)
			}
			bump *= share
		}
		if d.Field != "f" && len(d.Along) == 0 {
			values[i] += bump
		}
		if g.hole != nil && g.hole(point) {
			values[i] = math.NaN()
		}
	}
	return values, err
}

// bounded takes equations and closed forms, each with semicolons between them, and a box from 0 to some ends.
func bounded(t testing.TB, laws, forms string, ends ...float64) (Bounded, closedForms) {
	t.Helper()
	b, g := Bounded{Tolerance: 1e-3}, closedForms{formulas: map[string]*equation.Expression{}}
	for c, end := range ends {
		b.Box = append(b.Box, Axis{Name: "txyz"[c : c+1], To: end})
	}
	var fields []string
	for form := range strings.SplitSeq(forms, "; ") {
		name, text, _ := strings.Cut(form, " = ")
		formula, err := equation.ParseExpression(text, nil, b.Box.Names())
		if err != nil {
			t.Fatal(err)
		}
		fields, g.formulas[name] = append(fields, name), formula
	}
	for text := range strings.SplitSeq(laws, "; ") {
		law, err := equation.ParseLaw(text, fields, b.Box.Names())
		if err != nil {
			t.Fatal(err)
		}
		b.Laws = append(b.Laws, law)
	}
	g.box = b.Box
	b.Guide = g
	return b, g
}

func runWhole(t testing.TB, b Bounded) (*Track, Leg, error) {
	t.Helper()
	track, err := NewTrack(b)
	if err != nil {
		t.Fatal(err)
	}
	leg, err := track.Run(t.Context(), Plan{Last: track.Grid[0].Points - 1, Growth: 1e3})
	return track, leg, err
}

// worstError is the largest error in the first field, and counts the points where it is unknown.
func worstError(track *Track, leg Leg, truth Guide) (worst float64, unknown int) {
	want, _ := truth.OnGrid(track.components[0].Derivative, track.Grid.Values())
	for i, value := range leg.Values[0] {
		if math.IsNaN(value) {
			unknown++
		} else {
			worst = max(worst, math.Abs(value-want[i]))
		}
	}
	return worst, unknown
}

func TestThreadsDoNotChangeALargeTrack(t *testing.T) {
	b, truth := bounded(t, "u_t = 0.01*u_xy - u*u_x + u*u_y", "u = exp(-t)*sin(10*(x + y))", 0.01, 4, 4)
	track, want, err := runWhole(t, b)
	if worst, _ := worstError(track, want, truth); err != nil || track.size <= 2*spanPoints || worst > 0.01 {
		t.Fatalf("the error is %.2g on %v: %v", worst, track.Grid, err)
	}
	b.Threads = 1
	if _, got, _ := runWhole(t, b); !slices.Equal(got.Values[0], want.Values[0]) {
		t.Error("one thread gives other values")
	}
}

func TestTracksMatchClosedForms(t *testing.T) {
	for _, c := range []struct {
		laws, forms string
		ends        []float64
	}{
		{"u_t = v; v_t = -u", "u = sin(t); v = cos(t)", []float64{30}},
		{"u_t = -100000*(u - cos(t)) - sin(t)", "u = cos(t)", []float64{10}},
		{"u_tt = -4*u + 3*f", "u = sin(t) + cos(2*t); f = sin(t)", []float64{20}},
		{"u_t = -u_x", "u = sin(2*(x - t))", []float64{6, 5}},
		{"u_t = 0.1*u_xx - u*u_x", "u = 1 - tanh(5*(x - t - 1))", []float64{2, 5}},
		{"u_t = -6*u*u_x - u_xxx", "u = 2*sech(x - 4*t - 3)^2", []float64{1.5, 8}},
		{"u_t = -u_xxxx", "u = exp(-t)*sin(x + 1)", []float64{2, 7}},
		{"u_t = -u*u_x - u_xxx + u_xxxxx", "u = 105/169*sech((x - 36/169*t - 20)/(2*sqrt(13)))^4", []float64{60, 40}},
		{"u_t = (u^2)_xx", "u = (4 - (x - 2)^2/(12*(t + 1)^(2/3)))/(t + 1)^(1/3)", []float64{2, 5}},
		{"u_t = u_xx + f_x + x*cos(t)", "u = sin(x) + x*sin(t); f = -cos(x)", []float64{3, 2}},
		{"u_tt = u_xx - 0.2*u_t - 0.01*u", "u = exp(-0.1*t)*sin(2*x)*cos(2*t)", []float64{5, 4}},
		{"u_tt = -u_xxxx", "u = sin(x - t)", []float64{4, 9}},
		{"u_t = -v_xx; v_t = u_xx", "u = cos(x - t); v = sin(x - t)", []float64{4, 9}},
		{"u_t = 0.1*u_xx + 0.1*u_xy + 0.1*u_yy - u_y", "u = exp(-0.3*t)*sin(x + y - t)", []float64{2, 5, 6}},
		{"u_t = 0.1*(u_xx + u_yy + u_zz)", "u = exp(-0.3*t)*sin(x)*sin(y)*cos(z)", []float64{1, 3, 3, 3}},
	} {
		t.Run(c.laws, func(t *testing.T) {
			if (len(c.ends) > 2 || len(c.laws) > 18) && testing.Short() {
				t.Skip("slow under the race detector")
			}
			b, truth := bounded(t, c.laws, c.forms, c.ends...)
			misled := truth
			misled.wrong, b.Guide = 0.1, &misled
			track, leg, err := runWhole(t, b)
			if err != nil {
				t.Fatal(err)
			}
			if worst, unknown := worstError(track, leg, truth); worst > 0.01 || unknown > 0 {
				t.Errorf("the error is %.2g on %v, with %d points unknown", worst, track.Grid, unknown)
			}
			if ill, err := track.IllPosed(); ill || err != nil {
				t.Errorf("it is taken as ill posed: %v", err)
			}
		})
	}
}

func TestATrackGoesAroundAHole(t *testing.T) {
	b, truth := bounded(t, "u_t = 0.1*u_xx - u_x", "u = exp(-0.1*t)*sin(x - t)", 4, 10)
	holed := truth
	holed.hole, b.Guide = func(p []float64) bool { return p[0] < 2 && math.Abs(p[1]-4) < 1 }, &holed
	track, leg, err := runWhole(t, b)
	worst, unknown := worstError(track, leg, truth)
	if share := float64(unknown) / float64(track.Grid.Size()); err != nil || worst > 1e-3 || math.Abs(share-0.1) > 0.02 {
		t.Errorf("the error is %.2g, with %.2f unknown: %v", worst, share, err)
	}
}

func TestIllPosedEquationsAreRecognised(t *testing.T) {
	for laws, want := range map[string]bool{
		"u_t = -u_xx":                            true,
		"u_t = u_xx + 0.001*u_xxxx":              true,
		"u_t = -0.01*u_xx - u_xxx":               true,
		"u_t = u*u_xx":                           true,
		"u_tt = -u_xx":                           true,
		"u_t = v_x; v_t = -u_x":                  true,
		"u_t = u_xx + 2*v_xx; v_t = u_xx + v_xx": true,
		"u_t = -u_xx - u_xxxx + 100*u":           false,
		"u_t = (u + 0.97)*u_xx":                  false,
		"u_t = -(u^2)_xxx":                       false,
		"u_t = v_x; v_t = u_x + u":               false,
		"u_tt = u_xx + u":                        false,
	} {
		b, _ := bounded(t, laws, "u = sin(x - t); v = cos(x)", 3, 6)
		track, err := NewTrack(b)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := track.IllPosed(); got != want || err != nil {
			t.Errorf("%s: got %v, %v", laws, got, err)
		}
	}
	b, _ := bounded(t, "u_t = u_xx + 3*u_xy + u_yy", "u = sin(x - t)*sin(y)", 1, 3, 3)
	track, _ := NewTrack(b)
	if got, _ := track.IllPosed(); !got {
		t.Error("backward diffusion along a diagonal was missed")
	}
}

func TestATrackFindsTheTimeOfABlowUp(t *testing.T) {
	b, _ := bounded(t, "u_t = u^2", "u = 1 + sin(t)", 3)
	if _, leg, err := runWhole(t, b); !errors.Is(err, ErrBlowUp) || math.Abs(leg.End-1) > 0.01 {
		t.Errorf("1/(1 - t) ends at %g: %v", leg.End, err)
	}
}

func TestStiffNonlinearDiffusionIsNotTakenForSharpness(t *testing.T) {
	// The source makes 2 + exp(-t)*sin(x) the solution.
	b, truth := bounded(t, "u_t = u*u_xx + exp(-t)*sin(x)*(1 + exp(-t)*sin(x))", "u = 2 + exp(-t)*sin(x)", 0.5, 6)
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	b.Box[0].Points, b.Box[1].Points, b.Box[1].Period = 3, 16, 2*math.Pi
	got, err := Solve(t.Context(), Problem{Laws: b.Laws, Initial: []*equation.Expression{truth.formulas["u"]}, Grid: b.Box})
	want, _ := truth.OnGrid(equation.Derivative{Field: "u"}, b.Box.Values())
	if err != nil || !slices.EqualFunc(got[0], want, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
