// Package sparsity picks the few columns of a matrix that explain a target.
// Equation numbers are those of Tod, Both and Kusters, Sparsistent Model Discovery.
package sparsity

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/deepmod-go/deepmod/internal/linalg"
)

// An Estimator picks the columns of x that explain y. Their scales do not matter.
type Estimator interface {
	Select(ctx context.Context, x mat.Matrix, y mat.Vector, rng *rand.Rand) (Selection, error)
}

// A Support lists columns, in ascending order.
type Support []int

// A Selection is what an estimator chose, and the evidence for it.
type Selection struct {
	// Support is the stable set (equation 8).
	Support Support
	// Probability is each column's highest frequency among the penalties that
	// keep within the error bound (equation 9).
	Probability []float64
	// Path has the frequencies at each penalty, from the largest penalty down.
	Path []PathPoint
	// Visited lists each support that some resample had at some penalty.
	Visited []Support
}

// A PathPoint is the outcome of stability selection at one penalty.
type PathPoint struct {
	Lambda float64
	// Frequency is the share of the resamples that chose each column (equation 13).
	Frequency []float64
	// FalsePositives bounds the expected number of wrongly chosen columns (equation 9).
	FalsePositives float64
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
