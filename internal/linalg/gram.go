// Package linalg solves least-squares problems on the vector kernels, where
// Gonum's products are ten times too slow.
//
// A design matrix is stored transposed here: each of its columns is a row of a
// [Matrix], with zeros in the padding.
package linalg

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/deepmod-go/deepmod/internal/kernel"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// Matrix is a matrix of doubles, stored by rows.
type Matrix = kernel.Matrix[float64]

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, columns int) Matrix { return kernel.NewMatrix[float64](rows, columns) }

// Join sets matrices with the same number of rows side by side.
func Join(parts []Matrix) Matrix {
	columns := 0
	for _, part := range parts {
		columns += part.Columns
	}
	joined := NewMatrix(parts[0].Rows, columns)
	for i := range joined.Rows {
		row := joined.Row(i)
		for _, part := range parts {
			row = row[copy(row, part.Row(i)):]
		}
	}
	return joined
}

// Design views the rows of m as the columns of a design, and the last as its target.
func Design(m Matrix) (x mat.Matrix, y mat.Vector) {
	all := mat.NewDense(m.Rows, m.Stride, m.Data[:m.Rows*m.Stride])
	return all.Slice(0, m.Rows-1, 0, m.Columns).T(), mat.NewVecDense(m.Columns, m.Row(m.Rows-1))
}

// Gram sets the lower triangle of gram to a·aᵀ, and some of the rest.
func Gram(gram, a Matrix) {
	gram.Clear()
	addGramUnless(func() bool { return false }, gram, a, nil)
}

// addGramUnless adds that to gram, and gives up once stop returns true.
func addGramUnless(stop func() bool, gram, a Matrix, pool *parallel.Pool) {
	// Two bands of this depth fit in the second-level cache, and a strip in the first.
	const band, strip, depth = 96, 12, 384
	bands := (a.Rows + band - 1) / band
	pool.Run(bands*bands, func(_, task int) {
		top, left := task/bands*band, task%bands*band
		if left > top || stop() {
			return
		}
		bottom, right := min(top+band, a.Rows), min(left+band, a.Rows)
		for from := 0; from < a.Columns; from += depth {
			part := a.ColumnRange(from, min(from+depth, a.Columns))
			for row := top; row < bottom; row += strip {
				end := min(row+strip, bottom)
				kernel.AddDots(gram.RowRange(row, end).ColumnRange(left, min(right, end)),
					part.RowRange(row, end), part.RowRange(left, min(right, end)))
			}
		}
	})
}

// Ridge regresses the last column of a design on the others, given the lower
// triangle of their Gram matrix. Coefficient j costs penalty(j) times its
// square, as measured on columns of unit norm. A column of zeros gets zero.
func Ridge(gram Matrix, penalty func(j int) float64) []float64 {
	n := gram.Rows - 1
	normal := blas64.Symmetric{Uplo: blas.Upper, N: n, Stride: max(n, 1), Data: make([]float64, n*n)}
	scales, solution := make([]float64, n), make([]float64, n)
	for i := range n {
		if square := gram.Row(i)[i]; square > 0 {
			scales[i] = 1 / math.Sqrt(square)
		}
		for j, product := range gram.Row(i)[:i] {
			normal.Data[j*n+i] = product * scales[i] * scales[j]
		}
		normal.Data[i*n+i] = 1 + penalty(i)
		solution[i] = gram.Row(n)[i] * scales[i]
	}
	factor, ok := lapack64.Potrf(normal)
	if !ok { // only a design that is not finite gets here
		return make([]float64, n)
	}
	vector := blas64.Vector{N: n, Inc: 1, Data: solution}
	blas64.Trsv(blas.Trans, factor, vector)
	blas64.Trsv(blas.NoTrans, factor, vector)
	for i, scale := range scales {
		solution[i] *= scale
	}
	return solution
}
