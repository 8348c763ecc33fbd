package sparsity

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestDeltaOfAKnownProjection(t *testing.T) {
	// The third column is (2, -2, 1)/3, so the first two take 2/3 each.
	x := mat.NewDense(3, 3, []float64{5, 0, 2, 0, 0.1, -2, 0, 0, 1})
	for _, c := range []struct {
		weights []float64
		want    float64
	}{{nil, 4.0 / 3}, {[]float64{1, 2, 0.1}, 0.1}} {
		if got, err := Delta(x, Support{0, 1}, c.weights); err != nil || math.Abs(got-c.want) > 1e-12 {
			t.Errorf("with weights %v, Δ = %g, %v; want %g", c.weights, got, err, c.want)
		}
	}
	for _, support := range []Support{nil, {3}, {-1}} {
		if _, err := Delta(x, support, nil); err == nil {
			t.Errorf("the support %v was accepted", support)
		}
	}
}

// This is the paper's argument: where a library breaks the Lasso's condition,
// adaptive weights restore it. The Burgers library does not break it.
func TestAdaptiveWeightsLowerDelta(t *testing.T) {
	for _, name := range []string{"KdV15", "NW20", "KS50"} {
		support := authorsSupports[name]
		x, y := authorsLibrary(t, name)
		weights, err := rAdaLasso.Weights(x, y)
		if err != nil {
			t.Fatal(err)
		}
		plain, err := Delta(x, support, nil)
		if err != nil {
			t.Fatal(err)
		}
		adaptive, err := Delta(x, support, weights)
		if err != nil || plain <= 1 || adaptive >= 1 {
			t.Errorf("%s: Δ = %g, and %g with adaptive weights (%v)", name, plain, adaptive, err)
		}
	}
}
