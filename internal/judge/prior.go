// Package judge holds what every search needs to reach a verdict: the prior on
// equations, the odds against the best one, and the words for each doubt.
//
// A mask's score is -2 ln of its posterior probability: its χ², plus the costs
// of its terms, plus Occam's penalty for having fitted their coefficients.
package judge

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/sparsity"
)

const (
	// TypicalOccam stands in for a term's share of Occam's penalty, while masks are searched for.
	TypicalOccam = 6
	// UnrelatedCost is how much costlier than the best mask an unrelated one may be,
	// and still count as its rival. With enough terms, anything imitates anything.
	UnrelatedCost = 20
)

// NewSearch returns the search among all of a library's masks. A column's cost is -2 ln of
// its prior odds, plus [TypicalOccam].
func NewSearch(l library.Library) sparsity.Search {
	s := sparsity.Search{Variance: 1, Require: l.Required(), MaxColumns: LengthsOf(l).Max, Beam: 8, Groups: []int{}}
	for _, c := range l.Columns {
		const mostIfOffered = 6
		complexity := complexityOf(c.Term, l.Shape)
		if c.Offered {
			complexity = min(complexity, mostIfOffered)
		}
		s.Costs, s.Groups = append(s.Costs, 2+TypicalOccam+complexity+surcharge(c)), append(s.Groups, c.Equation)
	}
	return s
}

// surcharge is what a grown term pays for the size of the search that it came from.
func surcharge(c library.Column) float64 { return 2 * math.Log(float64(max(c.Among, 1))) }

// complexityOf makes simple terms likelier.
func complexityOf(term equation.Term, shape library.Shape) (cost float64) {
	for _, f := range term.Factors {
		switch order, power := len(f.Derivative.Along), float64(max(f.Power, -f.Power)); {
		case f.IsExplicit():
			cost += 4 * power
		case !f.IsPlain():
			cost += 6 * power
		case order > 0:
			cost += 2*float64(order)*power + 3*(power-1)
		default:
			// Laws seldom have a power above the cube, and a narrow range of u hardly tells them from it.
			cost += 3 * (power + max(power-3, 0))
			// A field far from zero is nearly a constant factor, which only copies a simpler term.
			if e := shape.Extents[f.Derivative.Field]; math.Abs(e.Mean) > 20*e.Spread {
				cost += UnrelatedCost
			}
		}
	}
	return cost
}

// Constraints returns what is known of each coefficient. units, if set, has the size of each one's unit in the data's.
func Constraints(l library.Library, units []float64) []sparsity.Constraint {
	constraints := make([]sparsity.Constraint, len(l.Columns))
	for j, c := range l.Columns {
		if constraints[j] = (sparsity.Constraint{Sign: c.Sign, Value: c.Value}); c.Value != nil && units != nil {
			constraints[j].Value = new(*c.Value / units[j])
		}
	}
	return constraints
}

// Cost adds up the prior costs of a mask's terms, in a search from [NewSearch].
func Cost(search sparsity.Search, support sparsity.Support) float64 {
	return search.Cost(support) - TypicalOccam*float64(len(support))
}

// Affordable reports whether a mask is within [UnrelatedCost] of the best one's cost.
func Affordable(search sparsity.Search, best, support sparsity.Support) bool {
	return Cost(search, support) <= Cost(search, best)+UnrelatedCost
}

// Occam returns Occam's penalty, ln det(I + G), where G is the information about
// the coefficients in units that make each term as large as the left side. The
// more finely the data pins a coefficient down, the more it has to earn its place.
// size gives a term's root mean square over the left side's.
func Occam(fit sparsity.Fit, size func(column int) float64) float64 {
	k := len(fit.Support)
	if k == 0 {
		return 0
	}
	// With Σ = RRᵀ the inverse of G, and R triangular: det(I + G) = det(I + Σ) / det(R)².
	root, penalty := mat.NewDense(k, k, nil), 0.0
	for i, j := range fit.Support {
		floats.ScaleTo(root.RawRowView(i), size(j), fit.Root[i])
		if pivot := root.At(i, i); pivot > 0 {
			penalty -= 2 * math.Log(pivot)
		}
	}
	var svd mat.SVD
	if sum := mat.Sum(root); !math.IsNaN(sum-sum) && svd.Factorize(root, mat.SVDNone) {
		for _, value := range svd.Values(nil) {
			penalty += math.Log1p(value * value)
		}
	}
	return penalty
}
