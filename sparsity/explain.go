package sparsity

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// A Report is an estimator's whole answer on one regression.
type Report struct {
	Selection Selection
	Estimate  Estimate
	// Delta is equation 3 for the selected columns, and AdaptiveDelta the same with the
	// adaptive Lasso's weights. They are NaN if no column was selected, or dependent ones.
	Delta, AdaptiveDelta float64
}

// Explain runs an estimator, fits the columns that it selects, and measures Δ for them.
func Explain(ctx context.Context, estimator Estimator, x mat.Matrix, y mat.Vector, rng *rand.Rand) (r Report, err error) {
	if r.Selection, err = estimator.Select(ctx, x, y, rng); err != nil {
		return Report{}, err
	}
	if r.Estimate, err = r.Selection.Refit(x, y); err != nil {
		return Report{}, err
	}
	weights, err := Lasso{Adaptive: true}.Weights(x, y)
	delta := func(weights []float64) float64 {
		if value, err := Delta(x, r.Selection.Support, weights); err == nil {
			return value
		}
		return math.NaN()
	}
	r.Delta, r.AdaptiveDelta = delta(nil), delta(weights)
	return r, err
}
