package sparsity

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/deepmod-go/deepmod/internal/linalg"
)

// LassoCV is the estimator of the original DeepMod: the Lasso at the penalty that
// predicts best over five folds, without its small coefficients.
type LassoCV struct {
	Stability
	// Cutoff is the least coefficient that is kept, when every column and the
	// target have unit norm. Zero means 0.1.
	Cutoff float64
}

// Select implements [Estimator]. Its folds and penalties are scikit-learn's.
func (l LassoCV) Select(ctx context.Context, x mat.Matrix, y mat.Vector, rng *rand.Rand) (Selection, error) {
	const folds = 5
	d, err := newDesign(x, y)
	if err != nil {
		return Selection{}, err
	}
	weights := slices.Repeat([]float64{1}, d.gram.Rows-1)
	lambdas := falling(firstKnot(d.gram, weights)/d.rows(), 100, 3)
	errors := make([]float64, len(lambdas))
	for _, fold := range d.parts(folds, nil, l.Pool) {
		path := newLassoPath(d.without(fold), weights)
		for i, lambda := range lambdas {
			errors[i] += misfit(fold, path.solveAt(lambda*d.rows()*(folds-1)/folds))
		}
	}
	return l.chosenAt(ctx, d, lambdas, floats.MinIdx(errors), rng, func(gram linalg.Matrix, rows float64, _ func(Support)) (supports []Support) {
		path := newLassoPath(gram, weights)
		for _, lambda := range lambdas {
			supports = append(supports, above(path.solveAt(lambda*rows), cmp.Or(l.Cutoff, 0.1)))
		}
		return supports
	})
}
