package sparsity

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Delta measures how far x is from the Lasso's irrepresentability condition for
// a support (equation 3): the largest 1-norm of the coefficients that fit one
// other column from the support's. Above 1, no penalty need select that support.
//
// Columns are scaled to unit norm, then by their weights, which may be nil.
func Delta(x mat.Matrix, support Support, weights []float64) (float64, error) {
	projections, err := Projections(x, support, weights)
	if err != nil {
		return 0, err
	}
	return mat.Norm(projections, 1), nil
}

// Projections returns the coefficients that [Delta] adds up. It has a row for each
// column of the support, and a column for each of x's, with zeros for the support's own.
func Projections(x mat.Matrix, support Support, weights []float64) (*mat.Dense, error) {
	n, p := x.Dims()
	if len(support) == 0 || slices.Min(support) < 0 || slices.Max(support) >= p {
		return nil, fmt.Errorf("sparsity: %v is not a support among %d columns", support, p)
	}
	columns, _, err := unitColumns(x, mat.NewVecDense(n, nil))
	if err != nil {
		return nil, err
	}
	inside := mat.NewDense(n, len(support), nil)
	for i, j := range support {
		inside.SetCol(i, columns.Row(j))
	}
	var projections mat.Dense
	if err := projections.Solve(inside, mat.NewDense(p+1, columns.Stride, columns.Data).Slice(0, p, 0, n).T()); err != nil {
		return nil, fmt.Errorf("sparsity: the support's columns are dependent: %w", err)
	}
	projections.Apply(func(i, j int, coefficient float64) float64 {
		switch {
		case slices.Contains(support, j):
			return 0
		case weights == nil:
			return coefficient
		}
		return coefficient * weights[j] / weights[support[i]]
	}, &projections)
	return &projections, nil
}
