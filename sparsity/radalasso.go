package sparsity

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/deepmod-go/deepmod/internal/linalg"
)

// RandomisedAdaptive is the randomised adaptive Lasso (equation 7) under
// stability selection. The zero value has the paper's settings.
type RandomisedAdaptive struct {
	Stability
	// Gamma is the power of the first estimate that weighs each column. Zero means 2.
	Gamma float64
	// Ridge is each column's penalty in that first estimate. Nil means 1e-10.
	Ridge []float64
	// The penalties are Lambdas values over Decades. Zero means 10 and 3.
	Lambdas int
	Decades float64
	// FromFirstKnot starts them where the first column enters. Otherwise they
	// start as published, at the power of ten nearest to ‖Xᵀy‖/n.
	FromFirstKnot bool
}

// Select implements [Estimator].
func (r RandomisedAdaptive) Select(ctx context.Context, x mat.Matrix, y mat.Vector, rng *rand.Rand) (Selection, error) {
	columns, _, err := unitColumns(x, y)
	if err != nil {
		return Selection{}, err
	}
	n, p := x.Dims()
	gram := linalg.NewMatrix(p+1, p+1)
	linalg.Gram(gram, columns)
	weights, correlations := r.weights(gram), gram.Row(p)[:p]

	top := math.Pow(10, math.Round(math.Log10(floats.Norm(correlations, 2)/float64(n))))
	if r.FromFirstKnot {
		top = floats.Norm(floats.MulTo(make([]float64, p), weights, correlations), math.Inf(1)) / float64(n)
	}
	lambdas := make([]float64, cmp.Or(r.Lambdas, 10))
	for i := range lambdas {
		lambdas[i] = top * math.Pow(10, -cmp.Or(r.Decades, 3)*float64(i)/float64(max(len(lambdas)-1, 1)))
	}

	return r.run(ctx, columns, lambdas, rng, func(gram linalg.Matrix) *lassoPath {
		drawn := make([]float64, p)
		for j, weight := range weights {
			// Beta(1, 2) by inverting its distribution function, kept away from zero.
			drawn[j] = weight * max(1-math.Sqrt(rng.Float64()), 0.1)
		}
		return newLassoPath(gram, drawn)
	})
}

// Weights returns the adaptive weight of each column of x, scaled to unit norm.
func (r RandomisedAdaptive) Weights(x mat.Matrix, y mat.Vector) ([]float64, error) {
	columns, _, err := unitColumns(x, y)
	if err != nil {
		return nil, err
	}
	gram := linalg.NewMatrix(columns.Rows, columns.Rows)
	linalg.Gram(gram, columns)
	return r.weights(gram), nil
}

func (r RandomisedAdaptive) weights(gram linalg.Matrix) []float64 {
	weights := linalg.Ridge(gram, func(j int) float64 {
		if r.Ridge == nil {
			return 1e-10
		}
		return r.Ridge[j]
	})
	for j, estimate := range weights {
		weights[j] = math.Pow(math.Abs(estimate), cmp.Or(r.Gamma, 2))
	}
	return weights
}
