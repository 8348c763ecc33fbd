package sparsity

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/deepmod-go/deepmod/internal/linalg"
)

// Lasso is the Lasso under stability selection. Adaptive and Randomised together
// make it rAdaLasso (equation 7). Its other fields default to the paper's settings.
type Lasso struct {
	Stability
	// Adaptive weighs each column by a first estimate of its coefficient (Zou 2006).
	Adaptive bool
	// Randomised weighs each column at random, anew for each resample.
	Randomised bool
	// Gamma is the power of the first estimate. Zero means 2.
	Gamma float64
	// Ridge is each column's penalty in that estimate. Nil means 1e-10.
	Ridge []float64
	// The penalties are Lambdas values over Decades. Zero means 10 and 3.
	Lambdas int
	Decades float64
	// FromFirstKnot starts them where the first column enters. Otherwise they
	// start as published, at the power of ten nearest to ‖Xᵀy‖/n.
	FromFirstKnot bool
}

// Select implements [Estimator].
func (l Lasso) Select(ctx context.Context, x mat.Matrix, y mat.Vector, rng *rand.Rand) (Selection, error) {
	d, err := newDesign(x, y)
	if err != nil {
		return Selection{}, err
	}
	weights := l.weights(d.gram)
	top := math.Pow(10, math.Round(math.Log10(floats.Norm(correlations(d.gram), 2)/d.rows())))
	if l.FromFirstKnot {
		top = firstKnot(d.gram, weights) / d.rows()
	}
	lambdas := falling(top, cmp.Or(l.Lambdas, 10), cmp.Or(l.Decades, 3))

	return l.stableSet(l.resample(ctx, d, lambdas, rng, func() trace {
		drawn := slices.Clone(weights)
		for j := 0; l.Randomised && j < len(drawn); j++ {
			// Beta(1, 2) by inverting its distribution function, kept away from zero.
			drawn[j] *= max(1-math.Sqrt(rng.Float64()), 0.1)
		}
		return func(gram linalg.Matrix, rows float64, visit func(Support)) (supports []Support) {
			path := newLassoPath(gram, drawn)
			for _, lambda := range lambdas { // they are per row, as in equation 7
				for len(path.active) < cmp.Or(l.MaxColumns, len(drawn)+1) && path.advance(lambda*rows) {
					visit(path.support())
				}
				supports = append(supports, path.support())
			}
			return supports
		}
	}))
}

// Weights returns the weight of each column of x, scaled to unit norm.
func (l Lasso) Weights(x mat.Matrix, y mat.Vector) ([]float64, error) {
	d, err := newDesign(x, y)
	if err != nil {
		return nil, err
	}
	return l.weights(d.gram), nil
}

func (l Lasso) weights(gram linalg.Matrix) []float64 {
	if !l.Adaptive {
		return slices.Repeat([]float64{1}, gram.Rows-1)
	}
	weights := linalg.Ridge(gram, func(j int) float64 {
		if l.Ridge == nil {
			return 1e-10
		}
		return l.Ridge[j]
	})
	for j, estimate := range weights {
		weights[j] = math.Pow(math.Abs(estimate), cmp.Or(l.Gamma, 2))
	}
	return weights
}

// firstKnot returns the penalty at which the first column enters the Lasso's path.
func firstKnot(gram linalg.Matrix, weights []float64) float64 {
	return floats.Norm(floats.MulTo(make([]float64, len(weights)), weights, correlations(gram)), math.Inf(1))
}

// FixedLasso is the Lasso at one penalty in the data's own units, as scikit-learn
// defines it: it minimises ‖y - Xβ‖²/2n + Alpha·‖β‖₁. The first constant column,
// if there is one, is the intercept and costs nothing.
type FixedLasso struct {
	Stability
	Alpha float64
}

// Select implements [Estimator], and gives the shrunken coefficients too.
func (f FixedLasso) Select(ctx context.Context, x mat.Matrix, y mat.Vector, rng *rand.Rand) (Selection, error) {
	d, err := newDesign(x, y)
	if err != nil {
		return Selection{}, err
	}
	p := d.gram.Rows - 1
	// On unit columns, a coefficient's penalty is over its column's norm.
	weights, lambda := slices.Clone(d.norms[:p]), f.Alpha/d.norms[p]
	for j := range p {
		if column := d.columns.Row(j); column[0] != 0 && floats.Min(column) == floats.Max(column) {
			weights[j] = math.Inf(1)
			break
		}
	}
	solve := func(gram linalg.Matrix, rows float64) []float64 {
		return newLassoPath(gram, weights).solveAt(lambda * rows)
	}
	selection, err := f.resample(ctx, d, []float64{f.Alpha}, rng, trace(func(gram linalg.Matrix, rows float64, _ func(Support)) []Support {
		return []Support{above(solve(gram, rows), 0)}
	}).always)
	if err != nil {
		return Selection{}, err
	}
	coefficients := solve(d.gram, d.rows())
	selection.Support, selection.Probability = above(coefficients, 0), selection.Path[0].Frequency
	selection.Coefficients = make([]float64, len(selection.Support))
	for i, j := range selection.Support {
		selection.Coefficients[i] = coefficients[j] * d.norms[p] / d.norms[j]
	}
	return selection, nil
}
