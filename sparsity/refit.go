package sparsity

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// An Estimate is the final fit on a selection's columns.
type Estimate struct {
	Support Support
	// StdErrors take the rows' errors to be independent, and the columns to be
	// exact. They are infinite where no row is left to tell.
	Coefficients, StdErrors []float64
	// Unexplained is the share of the target's sum of squares that least squares leaves.
	Unexplained float64
}

// Refit fits the selected columns, and any required ones, by least squares. It
// keeps an estimator's own coefficients, where they are part of its answer.
func (s Selection) Refit(x mat.Matrix, y mat.Vector, required ...int) (Estimate, error) {
	return s.RefitConstrained(x, y, required, nil)
}

// RefitConstrained is [Selection.Refit] with a constraint on each column. It drops
// a column of the wrong sign, unless that is required.
func (s Selection) RefitConstrained(x mat.Matrix, y mat.Vector, required Support, constraints []Constraint) (Estimate, error) {
	support := s.Support.With(required...)
	problem, err := NewLeastSquares(columnsOf{x, support}, y)
	if err != nil {
		return Estimate{}, err
	}
	all := make(Support, len(support))
	for i := range all {
		all[i] = i
	}
	constrained := problem.Constrained(pick(constraints, support))
	fit := constrained.Fit(all)
	if wrong := fit.Clipped.Among(support).Without(required...); len(wrong) > 0 {
		return Selection{Support: s.Support.Without(wrong...)}.RefitConstrained(x, y, required, constraints)
	}
	e := Estimate{support, fit.Coefficients, fit.StdErrors(), fit.Residual / problem.Fit(nil).Residual}
	if freedom := y.Len() - len(support); freedom > 0 {
		floats.Scale(math.Sqrt(fit.Residual/float64(freedom)), e.StdErrors)
	} else {
		e.StdErrors = slices.Repeat([]float64{math.Inf(1)}, len(support))
	}
	if s.Coefficients != nil && len(support) == len(s.Support) && constrained == problem {
		e.Coefficients = s.Coefficients
	}
	return e, nil
}

// columnsOf is a view of some of a matrix's columns.
type columnsOf struct {
	mat.Matrix
	support Support
}

func (c columnsOf) Dims() (rows, columns int) {
	rows, _ = c.Matrix.Dims()
	return rows, len(c.support)
}

func (c columnsOf) At(i, j int) float64 { return c.Matrix.At(i, c.support[j]) }
func (c columnsOf) T() mat.Matrix       { return mat.Transpose{Matrix: c} }
