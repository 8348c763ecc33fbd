// Package sparsity picks the few columns of a matrix that explain a target.
// Equation numbers are those of Tod, Both and Kusters, Sparsistent Model Discovery.
package sparsity

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// An Estimator picks the columns of x that explain y. Their scales do not
// matter, unless it is given a penalty in the data's own units.
type Estimator interface {
	Select(ctx context.Context, x mat.Matrix, y mat.Vector, rng *rand.Rand) (Selection, error)
}

// A Selection is what an estimator chose, and the evidence for it.
type Selection struct {
	// Support is the stable set (equation 8) or, for an estimator that has its own
	// rule for the penalty, what it chose on all the rows.
	Support Support
	// Coefficients go with Support, if the estimator's own are part of its answer.
	// Otherwise they are nil, and [LeastSquares] gives them.
	Coefficients []float64
	// Probability is each column's highest frequency among the penalties that keep
	// within the error bound (equation 9), or else its frequency at the chosen one.
	Probability []float64
	// Path has the frequencies at each penalty, from the largest penalty down.
	Path []PathPoint
	// Bound is the most false columns that the stable set may be expected to have, and Threshold the
	// frequency that its columns exceed. Both are zero for an estimator with its own rule for the penalty.
	Bound, Threshold float64
	// Visited lists each support that some resample had at some penalty.
	Visited []Support
}

// A PathPoint is the outcome of stability selection at one penalty.
type PathPoint struct {
	// Lambda is the penalty, or the threshold.
	Lambda float64 `json:"lambda"`
	// Frequency is the share of the resamples that chose each column (equation 13).
	Frequency []float64 `json:"frequency"`
	// FalsePositives bounds the expected number of wrongly chosen columns (equation 9).
	FalsePositives float64 `json:"false_positives"`
}
