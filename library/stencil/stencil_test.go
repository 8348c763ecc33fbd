package stencil

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

func TestWindowsGiveTheTextbookWeights(t *testing.T) {
	axis := []float64{-3, -2, -1, 0, 1, 2, 3}
	for _, c := range []struct {
		window Window
		order  int
		want   []float64
	}{
		{Window{0, 1, 1}, 1, []float64{-1, 1}},
		{Window{1, 1, 2}, 2, []float64{1, -2, 1}},
		{Window{3, 3, 6}, 5, []float64{-0.5, 2, -2.5, 0, 2.5, -2, 0.5}},
		{Window{2, 2, 2}, 0, []float64{-3.0 / 35, 12.0 / 35, 17.0 / 35, 12.0 / 35, -3.0 / 35}}, // Savitzky and Golay's
		{Window{}, 0, []float64{1}},
	} {
		if got := c.window.Derivative(axis, []int{3}, c.order).Rows[0]; got.First != 3-c.window.Before || !floats.EqualApprox(got.Weights, c.want, 1e-12) {
			t.Errorf("%v of order %d has %v", c.window, c.order, got)
		}
	}
}

func TestMixedDerivativesAreExactForPolynomialsOnUnevenAxes(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		steps := rapid.SliceOfN(rapid.Float64Range(0.05, 0.5), 6, 12)
		ts, xs := steps.Draw(r, "t"), steps.Draw(r, "x")
		floats.CumSum(ts, ts)
		floats.CumSum(xs, xs)
		var values, want []float64
		for _, t := range ts {
			for _, x := range xs {
				values, want = append(values, t*t*math.Pow(x, 4)+x), append(want, 24*t*x*x)
			}
		}
		w := Window{2, 3, 4}
		if got := Apply(values, w.Derivative(ts, Every(0, len(ts), 1), 1), w.Derivative(xs, Every(0, len(xs), 1), 2)); !floats.EqualApprox(got, want, 1e-6) {
			r.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestTransposedIsTheAdjoint(t *testing.T) {
	s := Window{1, 1, 2}.Derivative([]float64{0, 1, 3, 4, 7, 8, 9}, []int{1, 2, 5}, 1)
	x, y := []float64{3, 1, 4, 1, 5, 9, 2}, []float64{2, -7, 1}
	if a, b := floats.Dot(Apply(x, s), y), floats.Dot(x, Apply(y, s.Transposed())); math.Abs(a-b) > 1e-12 {
		t.Errorf("%g and %g", a, b)
	}
}
