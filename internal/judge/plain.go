package judge

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A Plain is each equation's regression with no regard to the noise. It is biased,
// but quick, fair to all masks alike, and has no false minima.
type Plain struct {
	library  library.Library
	problems []*sparsity.LeastSquares
	// triangles has rows with the same inner products as each regression's.
	triangles []linalg.Matrix
}

// TooLarge is the error for a term that overflows.
func TooLarge() error {
	return fault.Input("some term is too large to compute; use other units, or lower library.degree")
}

// NewPlain takes, for each equation, a row for each of its columns and then one for its left side.
func NewPlain(l library.Library, regressions []linalg.Matrix, constraints []sparsity.Constraint) (Plain, error) {
	p := Plain{library: l}
	for e, regression := range regressions {
		triangle := linalg.Compress(regression, nil)
		var problem *sparsity.LeastSquares // nil for an equation with no column
		if from, to := l.Span(e); from < to {
			free, err := sparsity.NewLeastSquares(linalg.Design(triangle))
			if err != nil {
				return Plain{}, TooLarge()
			}
			problem = free.Constrained(constraints[from:to])
		}
		p.problems, p.triangles = append(p.problems, problem), append(p.triangles, triangle)
	}
	return p, nil
}

// Least returns, for an equation, the sum of squares that the whole library leaves, and the left side's own.
func (p Plain) Least(e int) (left, whole float64) {
	side := p.triangles[e].Row(p.triangles[e].Rows - 1)
	if whole = floats.Dot(side, side); p.problems[e] == nil {
		return whole, whole
	}
	return p.problems[e].LeastResidual(), whole
}

// Guess picks each equation's terms by itself, within a league of masks. A unit of a
// term's cost has to be paid with a sum of squares, which price gets from [Plain.Least].
func (p Plain) Guess(league sparsity.Search, price func(left, whole float64) float64) (joint sparsity.Fit) {
	for e, problem := range p.problems {
		from, to := p.library.Span(e)
		search := league.Within(p.library.Own(e, p.library.All()))
		if search.Variance = max(price(p.Least(e)), 1e-300); from == to {
			continue
		}
		fit := problem.Fit(search.Run(problem, nil)[0].Support)
		for i, j := range fit.Support {
			joint.Support, joint.Coefficients = append(joint.Support, from+j), append(joint.Coefficients, fit.Coefficients[i])
		}
	}
	return joint
}

// Size returns a term's root mean square over its left side's.
func (p Plain) Size(column int) float64 {
	e := p.library.Columns[column].Equation
	from, _ := p.library.Span(e)
	_, whole := p.Least(e)
	return floats.Norm(p.triangles[e].Row(column-from), 2) / math.Sqrt(max(whole, 1e-300))
}

// Unexplained returns, for each equation, the sum of squares that a fit leaves, and the left side's own.
func (p Plain) Unexplained(fit sparsity.Fit) (left, whole []float64) {
	for e, triangle := range p.triangles {
		from, to := p.library.Span(e)
		residual := slices.Clone(triangle.Row(to - from))
		whole = append(whole, max(floats.Dot(residual, residual), 1e-300))
		for i, j := range fit.Support {
			if from <= j && j < to {
				floats.AddScaled(residual, -fit.Coefficients[i], triangle.Row(j-from))
			}
		}
		left = append(left, floats.Dot(residual, residual))
	}
	return left, whole
}
