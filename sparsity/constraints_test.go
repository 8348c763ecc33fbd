package sparsity

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestConstraints(t *testing.T) {
	// The columns are orthogonal, so each coefficient is plain to see: 2, -3 and 1, with 0.5 left.
	x, y := mat.NewDense(4, 3, []float64{1, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0}), mat.NewVecDense(4, []float64{2, -3, 2, 0.5})
	free, err := NewLeastSquares(x, y)
	if err != nil {
		t.Fatal(err)
	}
	problem := free.Constrained([]Constraint{{Value: new(1.5)}, {Sign: 1}, {Sign: 1}})
	fit := problem.Fit(Support{0, 1, 2})
	if !slices.Equal(fit.Clipped, Support{1}) || fit.Coefficients[0] != 1.5 || fit.Coefficients[1] != 0 || math.Abs(fit.Coefficients[2]-1) > 1e-12 ||
		math.Abs(fit.Residual-9.5) > 1e-12 || fit.StdErrors()[0] != 0 {
		t.Errorf("got %+v", fit)
	}
	for _, k := range (Search{Variance: 1, Costs: []float64{1, 1, 1}, Require: Support{0}, MaxColumns: 3, Beam: 4}).Run(problem, nil) {
		if slices.Contains(k.Support, 1) {
			t.Errorf("%v has a column of the wrong sign", k.Support)
		}
	}
	if got := free.Fit(Support{0, 1}).Coefficients; math.Abs(got[1]+3) > 1e-12 {
		t.Errorf("the free problem has changed: %v", got)
	}
}

func TestGroupsBoundEachPartOfASupport(t *testing.T) {
	s := Search{Groups: []int{0, 0, 0, 1, 1}, Require: Support{0}, MaxColumns: 1}
	if !s.Allows(Support{0, 1, 4}) || s.Allows(Support{0, 3, 4}) || s.Longest(Support{0, 1, 2, 3}) != 2 {
		t.Error("the bound is not for each group, or counts the required column")
	}
}
