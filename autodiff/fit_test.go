package autodiff

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/parallel"
)

func TestFitAgreesWithATapeOfItsSamples(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	w, pool := randomWeights(rng, 2, 20, 9, 2), parallel.NewPool(0)
	defer pool.Close()
	var fits []*Fit
	for _, pool := range []*parallel.Pool{nil, pool} {
		tape, _ := twoBatches(w, pool)
		fits = append(fits, NewFit(tape))
	}
	// The same fits take each set in turn. The first 300 samples are held out.
	for _, n := range []int{700, 310, 5, 0, 1025} {
		samples := Samples{randomPoints(rng, 2, n), randomPoints(rng, 2, n), randomPoints(rng, 2, n), randomPoints(rng, 2, n)}
		plain := NewTape(w.Sizes, nil, Batch{Points: n})
		plain.SetPoints(0, samples.At)
		errors, pulls := forward(plain, w), []float64(nil)
		floats.Sub(errors, slices.Concat(samples.Targets...))
		for output, weights := range samples.Weights {
			clear(weights[:min(n, 300)])
			floats.Mul(weights, weights)
			pulls = append(pulls, floats.MulTo(make([]float64, n), weights, plain.Channel(errors, 0, output, 0))...)
		}
		norm, dy := math.Sqrt(floats.Dot(pulls, errors)), randomVector(rng, fits[0].Size())
		want := append(forward(fits[0].tape, w), norm)
		wantGradient := gradientOf(fits[0].tape, w, dy)
		if norm > 0 {
			floats.AddScaled(wantGradient, dy[len(dy)-1]/norm, gradientOf(plain, w, pulls))
		}

		var gradients [][]float64
		for _, fit := range fits {
			got := make([]float64, fit.Size())
			fit.Samples = samples
			fit.Forward(got, w.Flat)
			if !floats.EqualApprox(got, want, 1e-9) || !slices.Equal(slices.Concat(fit.Errors...), errors) {
				t.Errorf("%d samples: the jets, the errors or their norm are wrong", n)
			}
			gradients = append(gradients, gradientOf(fit, w, dy))
		}
		if !near(gradients[0], wantGradient, 1e-5) || !slices.Equal(gradients[0], gradients[1]) {
			t.Errorf("%d samples: the gradient is wrong, or depends on the workers", n)
		}
	}
}

func gradientOf(f Function[float32], w Weights, dy []float64) (gradient []float64) {
	g := NewWeights(w.Sizes...)
	f.Adjoint(g.Flat, dy)
	for _, x := range g.Flat {
		gradient = append(gradient, float64(x))
	}
	return gradient
}

func TestAnEmptyFitHasNoGradient(t *testing.T) {
	w := randomWeights(rand.New(rand.NewPCG(6, 6)), 2, 3, 1)
	fit, y := NewFit(NewTape(w.Sizes, nil)), []float64{1}
	if fit.Forward(y, w.Flat); y[0] != 0 || floats.Norm(gradientOf(fit, w, []float64{1}), 1) != 0 {
		t.Errorf("the norm is %g, or it has a gradient", y[0])
	}
}
