package spline

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

func TestBSplinesAddUpToOneAndTheirDerivativesAgreeWithDifferences(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		knots := Knots(rapid.SliceOfN(rapid.Float64Range(0.2, 2), 2, 12).Draw(t, "steps"))
		floats.CumSum(knots, knots)
		c := Curve{knots, rapid.SliceOfN(rapid.Float64Range(-1, 1), knots.Size(), knots.Size()).Draw(t, "coefficients")}
		at := rapid.Float64Range(knots[0], knots[len(knots)-1]).Draw(t, "time")
		if row := knots.At(at, 0); math.Abs(floats.Sum(row.Weights[:])-1) > 1e-12 {
			t.Fatalf("they add up to %g", floats.Sum(row.Weights[:]))
		}
		const h = 1e-6
		for order := range 3 {
			if got, want := c.At(at, order+1), (c.At(at+h, order)-c.At(at-h, order))/(2*h); math.Abs(got-want) > 1e-5*(1+math.Abs(want)) {
				t.Fatalf("derivative %d is %g, want %g", order+1, got, want)
			}
		}
	})
}

func TestSmoothFindsTheCurveAndTheNoise(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		samples       int
		rate, allowed float64
	}{{300, 1, 0.05}, {300, 8, 0.1}, {6000, 1, 0.01}} {
		var times, values []float64
		for range c.samples {
			time := 10 * rng.Float64()
			times, values = append(times, time), append(values, math.Sin(c.rate*time)+0.1*rng.NormFloat64())
		}
		curve, variance := Smooth(times, values, 0, 10, 0)
		curve = curve.On(floats.Span(make([]float64, 200), 0, 10))
		square := 0.0
		for _, time := range times {
			square += math.Pow(curve.At(time, 0)-math.Sin(c.rate*time), 2) / float64(c.samples)
		}
		if math.Abs(variance/0.01-1) > 0.25 || math.Sqrt(square) > c.allowed {
			t.Errorf("%+v: the variance is %g, and the error %g", c, variance, math.Sqrt(square))
		}
	}
}
