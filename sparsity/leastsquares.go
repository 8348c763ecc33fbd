package sparsity

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// LeastSquares fits a target on any subset of a matrix's columns, at a cost that
// does not grow with the number of rows. It works by orthogonalisation, so
// nearly dependent columns keep their accuracy.
type LeastSquares struct {
	// columns are those of R in [x y] = QR, which have the same inner products.
	columns linalg.Matrix
	norms   []float64
	// constraints has an entry for each column, or is nil.
	constraints []Constraint
}

// NewLeastSquares prepares to fit y on the columns of x.
func NewLeastSquares(x mat.Matrix, y mat.Vector) (*LeastSquares, error) {
	return NewLeastSquaresOn(nil, x, y)
}

// NewLeastSquaresOn is [NewLeastSquares] on a pool's cores, with the same result.
func NewLeastSquaresOn(pool *parallel.Pool, x mat.Matrix, y mat.Vector) (*LeastSquares, error) {
	unit, norms, err := unitColumns(x, y)
	if err != nil {
		return nil, err
	}
	return &LeastSquares{columns: linalg.Triangle(unit, pool), norms: norms}, nil
}

// Within returns the same problem with only some of its columns, numbered from 0.
func (l *LeastSquares) Within(columns Support) *LeastSquares {
	if len(columns) == l.columns.Rows-1 {
		return l
	}
	kept, norms := linalg.NewMatrix(len(columns)+1, l.columns.Columns), make([]float64, len(columns)+1)
	for i, j := range columns.With(l.columns.Rows - 1) {
		copy(kept.Row(i), l.columns.Row(j))
		norms[i] = l.norms[j]
	}
	return &LeastSquares{linalg.Triangle(kept, nil), norms, pick(l.constraints, columns)}
}

// LeastResidual returns the residual of the fit on all the columns.
func (l *LeastSquares) LeastResidual() float64 {
	last := l.columns.Rows - 1
	left := l.columns.Row(last)[last] * l.norms[last]
	return left * left
}

// reduce takes the support's columns out of copies of the columns from first on.
// It returns the support's orthonormal columns, those copies, and the rows of the triangular factor. Idle columns count as zeros.
func (l *LeastSquares) reduce(support, idle Support, first int) (basis, left, triangle linalg.Matrix) {
	k := len(support)
	left = linalg.NewMatrix(k+l.columns.Rows-first, l.columns.Columns)
	for i, j := range support {
		if !slices.Contains(idle, j) {
			copy(left.Row(i), l.columns.Row(j))
		}
	}
	copy(left.RowRange(k, left.Rows).Data, l.columns.RowRange(first, l.columns.Rows).Data)
	triangle = linalg.NewMatrix(k, left.Rows)
	for i := range k {
		linalg.Eliminate(left, i, triangle.Row(i))
	}
	return left.RowRange(0, k), left.RowRange(k, left.Rows), triangle
}

// given returns the problem that is left once some columns are taken out of all. It has no constraints.
func (l *LeastSquares) given(columns Support) *LeastSquares {
	_, left, _ := l.reduce(columns, nil, 0)
	return &LeastSquares{columns: left, norms: l.norms}
}

// A Fit is the least-squares solution on one support.
type Fit struct {
	Support Support
	// Coefficients has an entry for each column of the support. That of a column
	// which the earlier ones span is zero.
	Coefficients []float64
	// Residual is the sum of the squared residuals.
	Residual float64
	// Root times its own transpose is (XᵀX)⁻¹. It has a row for each coefficient.
	Root [][]float64
	// Clipped lists the columns that their known signs hold at zero.
	Clipped Support
}

// StdErrors returns the coefficients' standard errors, where each row's error has unit variance.
func (f Fit) StdErrors() []float64 {
	errors := make([]float64, len(f.Root))
	for i, root := range f.Root {
		errors[i] = floats.Norm(root, 2)
	}
	return errors
}

// solve fits a support with some of its coefficients held at zero, and no other constraint.
func (l *LeastSquares) solve(support, clipped Support) Fit {
	k, target := len(support), l.columns.Rows-1
	_, left, triangle := l.reduce(support, clipped, target)
	fit := Fit{support, make([]float64, k), floats.Dot(left.Row(0), left.Row(0)) * l.norms[target] * l.norms[target], make([][]float64, k), clipped}
	projection := make([]float64, k)
	for i := k - 1; i >= 0; i-- {
		row := triangle.Row(i)
		projection[i], fit.Root[i] = row[k]*l.norms[target], make([]float64, k)
		if row[i] > 0 {
			fit.Root[i][i] = 1
			for j := i + 1; j < k; j++ {
				floats.AddScaled(fit.Root[i], -row[j]*l.norms[support[j]], fit.Root[j])
			}
			floats.Scale(1/(row[i]*l.norms[support[i]]), fit.Root[i])
		}
		fit.Coefficients[i] = floats.Dot(fit.Root[i], projection)
	}
	return fit
}

// Additions returns the support's residual, and its residual with each column added. It ignores known signs.
func (l *LeastSquares) Additions(support Support) (residual float64, with []float64) {
	last := l.columns.Rows - 1
	basis, left, triangle := l.reduce(support, nil, last)
	target, scale := left.Row(0), l.norms[last]*l.norms[last]
	residual = floats.Dot(target, target)
	with = make([]float64, last)
	column := make([]float64, len(target)) // one at a time stays in the cache
	for j := range with {
		copy(column, l.columns.Row(j))
		for i := range basis.Rows {
			if triangle.Row(i)[i] > 0 {
				linalg.TakeOut(basis.Row(i), column)
			}
		}
		with[j] = residual * scale
		if square := floats.Dot(column, column); square > linalg.Negligible*linalg.Negligible {
			share := floats.Dot(column, target)
			with[j] = max(residual-share*share/square, 0) * scale
		}
	}
	return residual * scale, with
}
