package sindy

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/library/weak"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A plain is each field's regression with no regard to the noise, on test functions
// of one width. It is biased, but quick, and has no false minima.
type plain struct {
	problems []*sparsity.LeastSquares
	// grams has the lower triangle of each regression's Gram matrix.
	grams []linalg.Matrix
}

// The widths of the plain fits, as blurs of [weak.Library.Integrals].
const (
	sharpBlur = 0
	usualBlur = 4
	wideBlur  = 20
)

func (p *problem) integrals(library *weak.Library, blur int) []linalg.Matrix {
	regressions := make([]linalg.Matrix, len(p.fields))
	for f := range regressions {
		regressions[f] = library.Integrals(f, blur)
	}
	return regressions
}

func newPlain(regressions []linalg.Matrix) (p plain, err error) {
	for _, regression := range regressions {
		problem, err := sparsity.NewLeastSquares(linalg.Design(regression))
		if err != nil {
			return plain{}, fault.Input("some term is too large to compute; use other units, or lower library.degree")
		}
		gram := linalg.NewMatrix(regression.Rows, regression.Rows)
		linalg.Gram(gram, regression)
		p.problems, p.grams = append(p.problems, problem), append(p.grams, gram)
	}
	return p, nil
}

// guess picks each equation's terms by itself, within a league of masks. A unit
// of a term's cost has to be paid with a share of what the whole library leaves.
func (p plain) guess(league sparsity.Search, worth float64) (joint sparsity.Fit) {
	width := p.grams[0].Rows - 1
	for f, problem := range p.problems {
		own := func(columns sparsity.Support) (terms sparsity.Support) {
			for _, j := range columns {
				if j/width == f {
					terms = append(terms, j%width)
				}
			}
			return terms
		}
		left := problem.LeastResidual() + 1e-6*problem.Fit(nil).Residual
		search := sparsity.Search{
			Variance: max(worth*left, 1e-300), Costs: league.Costs[:width], Require: own(league.Require), Forbid: own(league.Forbid),
			MaxColumns: min(league.MaxColumns, judge.MaxMask), Beam: 4,
		}
		fit := problem.Fit(search.Run(problem, nil)[0].Support)
		for i, j := range fit.Support {
			joint.Support, joint.Coefficients = append(joint.Support, f*width+j), append(joint.Coefficients, fit.Coefficients[i])
		}
	}
	return joint
}

// size returns a term's root mean square over its left side's.
func (p plain) size(column int) float64 {
	width := p.grams[0].Rows - 1
	gram, j := p.grams[column/width], column%width
	return math.Sqrt(gram.Row(j)[j] / max(gram.Row(width)[width], 1e-300))
}

// unexplained returns the largest share of a left side's mean square that some coefficients leave.
func (p plain) unexplained(coefficients []float64) (worst float64) {
	for f, gram := range p.grams {
		width := gram.Rows - 1
		own := coefficients[f*width:][:width]
		left := gram.Row(width)[width] - 2*floats.Dot(gram.Row(width)[:width], own)
		for j, coefficient := range own {
			if coefficient != 0 {
				left += coefficient * (2*floats.Dot(gram.Row(j)[:j], own[:j]) + coefficient*gram.Row(j)[j])
			}
		}
		worst = max(worst, left/max(gram.Row(width)[width], 1e-300))
	}
	return worst
}
