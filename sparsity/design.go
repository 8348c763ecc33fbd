package sparsity

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// A design is a regression as every estimator sees it: the columns and then the
// target, each scaled to unit norm, with both triangles of their Gram matrix.
type design struct {
	columns, gram linalg.Matrix
	norms         []float64
}

func newDesign(x mat.Matrix, y mat.Vector) (design, error) {
	columns, norms, err := unitColumns(x, y)
	if err != nil {
		return design{}, err
	}
	return design{columns, gramOf(linalg.Matrix{}, columns), norms}, nil
}

func (d design) rows() float64 { return float64(d.columns.Columns) }

// gramOf returns both triangles of the Gram matrix of m's rows, in spare's memory if it has room.
func gramOf(spare, m linalg.Matrix) linalg.Matrix {
	gram := spare.Reshaped(m.Rows, m.Rows)
	linalg.Gram(gram, m)
	for i := range gram.Rows {
		for j, product := range gram.Row(i)[:i] {
			gram.Row(j)[i] = product
		}
	}
	return gram
}

// parts cuts the rows into runs of about equal length, and returns the Gram matrix of each.
// order, unless nil, lists the rows to cut in the place of their own order.
func (d design) parts(count int, order []int, pool *parallel.Pool) []linalg.Matrix {
	grams, scratch, n := make([]linalg.Matrix, count), make([]linalg.Matrix, pool.Workers()), d.columns.Columns
	pool.Run(count, func(worker, i int) {
		from, to := i*n/count, (i+1)*n/count
		part := scratch[worker].Reshaped(d.columns.Rows, to-from)
		part.Clear()
		for j := range part.Rows {
			if order == nil {
				copy(part.Row(j), d.columns.Row(j)[from:to])
			} else {
				gather(part.Row(j), d.columns.Row(j), order[from:])
			}
		}
		grams[i], scratch[worker] = gramOf(linalg.Matrix{}, part), part
	})
	return grams
}

// gather fills to with the first of some rows of a column.
func gather(to, column []float64, rows []int) {
	for i, row := range rows[:len(to)] {
		to[i] = column[row]
	}
}

// without returns the Gram matrix of all the rows but those of some parts.
func (d design) without(parts ...linalg.Matrix) linalg.Matrix {
	rest := linalg.NewMatrix(d.gram.Rows, d.gram.Rows)
	for i := range rest.Rows {
		copy(rest.Row(i), d.gram.Row(i))
		for _, part := range parts {
			floats.Sub(rest.Row(i), part.Row(i))
		}
	}
	return rest
}

// correlations returns the product of each column with the target.
func correlations(gram linalg.Matrix) []float64 { return gram.Row(gram.Rows - 1)[:gram.Rows-1] }

// misfit returns ‖y - Xβ‖².
func misfit(gram linalg.Matrix, coefficients []float64) float64 {
	p := len(coefficients)
	sum := gram.Row(p)[p]
	for j, coefficient := range coefficients {
		if coefficient != 0 {
			sum += coefficient * (floats.Dot(gram.Row(j)[:p], coefficients) - 2*gram.Row(j)[p])
		}
	}
	return max(sum, 0)
}

// ridgeOn fits the columns of a support, and gives the others a coefficient of zero.
func ridgeOn(gram linalg.Matrix, support Support, penalty func(j int) float64) []float64 {
	rows := support.With(gram.Rows - 1)
	part := linalg.NewMatrix(len(rows), len(rows))
	for a, i := range rows {
		for b, j := range rows[:a+1] {
			part.Row(a)[b] = gram.Row(i)[j]
		}
	}
	coefficients := make([]float64, gram.Rows-1)
	// The least ridge lets the factorisation through when two columns are the same.
	for i, coefficient := range linalg.Ridge(part, func(i int) float64 { return max(penalty(support[i]), 1e-13) }) {
		coefficients[support[i]] = coefficient
	}
	return coefficients
}

func noRidge(int) float64 { return 0 }

// above lists the coefficients that are not zero, and are at least as large as a threshold.
func above(coefficients []float64, threshold float64) Support {
	var support Support
	for j, coefficient := range coefficients {
		if coefficient != 0 && math.Abs(coefficient) >= threshold {
			support = append(support, j)
		}
	}
	return support
}

// falling returns values that fall evenly in their logarithm, from top over some decades.
func falling(top float64, count int, decades float64) []float64 {
	values := make([]float64, count)
	for i := range values {
		values[i] = top * math.Pow(10, -decades*float64(i)/float64(max(count-1, 1)))
	}
	return values
}

// unitColumns returns the columns of x and then y, with unit norm, as the rows
// of a matrix, and the norms that they had. A column of zeros stays as it is.
func unitColumns(x mat.Matrix, y mat.Vector) (columns linalg.Matrix, norms []float64, err error) {
	n, p := x.Dims()
	if y.Len() != n {
		return columns, nil, fmt.Errorf("sparsity: the matrix has %d rows and the target %d", n, y.Len())
	}
	columns, norms = linalg.NewMatrix(p+1, n), make([]float64, p+1)
	for j := range norms {
		if j < p {
			mat.Col(columns.Row(j), j, x)
		} else {
			mat.Col(columns.Row(j), 0, y)
		}
		norms[j] = floats.Norm(columns.Row(j), 2)
		if math.IsNaN(norms[j]) || math.IsInf(norms[j], 0) {
			return columns, nil, fmt.Errorf("sparsity: column %d is not finite", j)
		}
		if norms[j] > 0 {
			floats.Scale(1/norms[j], columns.Row(j))
		}
	}
	return columns, norms, nil
}
