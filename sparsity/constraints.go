package sparsity

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/linalg"
)

// A Constraint is what is known of one coefficient. The zero value leaves it free.
type Constraint struct {
	// Sign is 1 or -1. A coefficient that would have the other sign is held at zero.
	Sign int
	// Value, if set, is the coefficient. Its column has to be in every support.
	Value *float64
}

// Constrained returns the problem with a constraint on each column's coefficient.
func (l *LeastSquares) Constrained(constraints []Constraint) *LeastSquares {
	if !slices.ContainsFunc(constraints, func(c Constraint) bool { return c != Constraint{} }) {
		return l
	}
	c := &LeastSquares{linalg.Join([]linalg.Matrix{l.columns}), slices.Clone(l.norms), constraints}
	last := len(constraints)
	target := c.columns.Row(last)
	floats.Scale(c.norms[last], target)
	for j, constraint := range constraints {
		if constraint.Value != nil {
			floats.AddScaled(target, -*constraint.Value*c.norms[j], c.columns.Row(j))
			clear(c.columns.Row(j))
		}
	}
	if c.norms[last] = floats.Norm(target, 2); c.norms[last] > 0 {
		floats.Scale(1/c.norms[last], target)
	}
	return c
}

// Fit solves for the columns of one support.
func (l *LeastSquares) Fit(support Support) Fit {
	fit := l.solve(support, nil)
	if l.constraints == nil {
		return fit
	}
	// The coefficient that is furthest on the wrong side goes to zero, until none is.
	for {
		worst, furthest, errors := -1, 0.0, fit.StdErrors()
		for i, j := range support {
			if distance := -float64(l.constraints[j].Sign) * fit.Coefficients[i] / errors[i]; distance > furthest {
				worst, furthest = j, distance
			}
		}
		if worst < 0 {
			break
		}
		fit = l.solve(support, fit.Clipped.With(worst))
	}
	for i, j := range support {
		if value := l.constraints[j].Value; value != nil {
			fit.Coefficients[i] = *value
		}
	}
	return fit
}

// signed reports whether some column of a support has a known sign.
func (l *LeastSquares) signed(support Support) bool {
	return l.constraints != nil && slices.ContainsFunc(support, func(j int) bool { return l.constraints[j].Sign != 0 })
}

// residualOf is infinite for a support with a column that its sign holds at zero,
// and that is not required. That is only a shorter support in disguise.
func (l *LeastSquares) residualOf(support, required Support) float64 {
	fit := l.Fit(support)
	if len(fit.Clipped.Without(required...)) > 0 {
		return math.Inf(1)
	}
	return fit.Residual
}
