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
	"github.com/deepmod-go/deepmod/sparsity"
)

const (
	// TypicalOccam stands in for a term's share of Occam's penalty, while masks are searched for.
	TypicalOccam = 6
	// UnrelatedCost is how much costlier than the best mask an unrelated one may be,
	// and still count as its rival. With enough terms, anything imitates anything.
	UnrelatedCost = 20
	// MaxMask is the most terms that an equation may have.
	MaxMask = 8
	// ShortMask is the most that it may have without raising doubt.
	ShortMask = 4
	// LongMask is the number from which an uncertain equation is more likely a
	// series for something that the library lacks.
	LongMask = 6
)

// SearchCosts returns -2 ln of each term's prior odds, plus [TypicalOccam]. Simple
// terms are likelier. offset gives a field's mean over its standard deviation.
func SearchCosts(terms []equation.Term, offset func(field string) float64) []float64 {
	costs := make([]float64, len(terms))
	for j, term := range terms {
		costs[j] = 2 + TypicalOccam
		for _, f := range term.Factors {
			switch order := len(f.Derivative.Along); {
			case order > 0:
				costs[j] += 2*float64(order*f.Power) + 3*float64(f.Power-1)
			case f.Function != "":
				costs[j] += 6 * float64(f.Power)
			default:
				// Laws seldom have a power above the cube, and a narrow range of u hardly tells them from it.
				costs[j] += 3 * float64(f.Power+max(f.Power-3, 0))
				// A field far from zero is nearly a constant factor, which only copies a simpler term.
				if math.Abs(offset(f.Derivative.Field)) > 20 {
					costs[j] += UnrelatedCost
				}
			}
		}
	}
	return costs
}

// Cost adds up the prior costs of a mask's terms, in a search with [SearchCosts].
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
