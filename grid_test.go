package deepmod_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/internal/testdata"
	"github.com/deepmod-go/deepmod/sparsity"
)

func BenchmarkGrid(b *testing.B) {
	for _, c := range [][]string{
		{"ks-whole", "derivatives=weak", "data.samples=0", "data.noise=0"},
		{"ks-whole", "derivatives=weak", "data.samples=0", "data.noise=0.2"},
		{"ks-whole", "derivatives=weak", "data.samples=0", "data.noise=1"},
		{"ks-whole", "derivatives=polynomial", "data.samples=0", "data.noise=0.01"},
		{"ks-whole", "derivatives=central", "data.samples=0", "data.noise=0"},
		{"lorenz", "derivatives=weak"},
	} {
		data, options := load(b, c[0], c[1:]...)
		b.Run(strings.Join(c, ","), func(b *testing.B) {
			for b.Loop() {
				if _, err := deepmod.Discover(b.Context(), data, options); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestTheWeakFormOnOtherPeoplesData(t *testing.T) {
	t.Parallel()
	for file, law := range map[string]string{"burgers": "usol_t = 0.1*usol_xx - usol*usol_x", "kdv": "usol_t = -6*usol*usol_x - usol_xxx"} {
		path := testdata.Path(t, "data/simulated/"+file+".mat")
		check(t, discover(t, "ks-whole", "data.file="+path, "derivatives=weak", "data.samples=0", "data.noise=0.5"), law, 0.1)
	}
	check(t, discover(t, "ks-whole", "derivatives=weak", "data.samples=0", "data.noise=1"), ks, 0.04)
}

func TestTheWeakFormOnTimeSeries(t *testing.T) {
	t.Parallel()
	check(t, discover(t, "lorenz", inWeak, "data.samples=4000"), lorenz, 0.25)
	check(t, discover(t, "pendulum", inWeak), pendulum, 0.1)
}

func TestALargerSystem(t *testing.T) {
	t.Parallel()
	var laws, starts []string
	names := strings.Split("abcdefab", "")
	for i := range 6 { // Lorenz's model of 1996
		laws = append(laws, fmt.Sprintf("%s_t = (%s - %s)*%s - %[1]s + 8", names[i], names[i+1], names[(i+4)%6], names[(i+5)%6]))
		starts = append(starts, fmt.Sprintf("%s: %d", names[i], i*i%7))
	}
	check(t, discover(t, "lorenz", "data.noise=0.05", "data.simulate.equation=["+strings.Join(laws, ",")+"]", "data.simulate.initial={"+strings.Join(starts, ",")+"}"),
		strings.Join(laws, ";"), 0.05)
}

func TestEveryEstimatorInsideTheTrainingLoop(t *testing.T) {
	t.Parallel()
	for _, method := range sparsity.Methods()[1:] {
		check(t, discover(t, "kdv", "sparsity.method="+method), "u_t = -6*u*u_x - u_xxx", 0.03)
	}
}

func TestOptionsThatDoNotGoTogether(t *testing.T) {
	t.Parallel()
	for want, sets := range map[string][]string{
		"does not go with a network":   {"sparsity={method: stlsq, threshold: 0.1}"},
		"needs its referee":            {"sparsity.referee=false"},
		"does not go with derivatives": {"recipe=paper", "derivatives=weak"},
		"takes time series":            {"derivatives=spline"},
		"no fixed value":               {"recipe=paper", "library.positive=u_xx"},
		"use derivatives: network":     {"derivatives=central", "data.samples=1500"},
	} {
		data, options := load(t, "burgers", sets...)
		if _, err := deepmod.Discover(t.Context(), data, options); !errors.Is(err, deepmod.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, want %q", sets, err, want)
		}
	}
}
