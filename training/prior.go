package training

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/deepmod-go/deepmod/sparsity"
)

// A mask's score is -2 ln of its posterior probability: its χ², plus the costs
// of its terms, plus Occam's penalty for having fitted their coefficients.

// costs returns -2 ln of each term's prior odds. Simple terms are likelier.
func (p *problem) costs() []float64 {
	costs := make([]float64, len(p.terms))
	for j, term := range p.terms {
		costs[j] = 2
		for _, f := range term.Factors {
			if order := len(f.Derivative.Along); order > 0 {
				costs[j] += 2*float64(order*f.Power) + 3*float64(f.Power-1)
				continue
			}
			// Laws seldom have a power above the cube, and a narrow range of u hardly tells them from it.
			costs[j] += 3 * float64(f.Power+max(f.Power-3, 0))
			// A field far from zero is nearly a constant factor, which only copies a simpler term.
			if math.Abs(p.offset) > 20 {
				costs[j] += unrelatedCost
			}
		}
	}
	return costs
}

// typicalOccam stands in for a term's share of Occam's penalty, while masks are searched for.
const typicalOccam = 6

// occam returns Occam's penalty, ln det(I + G), where G is the information about
// the coefficients in units that make each term as large as the left side. The
// more finely the data pins a coefficient down, the more it has to earn its place.
func (t *trial) occam(fit sparsity.Fit) float64 {
	k := len(fit.Support)
	if k == 0 {
		return 0
	}
	// With Σ = RRᵀ the inverse of G, and R triangular: det(I + G) = det(I + Σ) / det(R)².
	left, penalty := t.sizes[t.parts[0].raw.Rows-1], 0.0
	root := mat.NewDense(k, k, nil)
	for i, j := range fit.Support {
		floats.ScaleTo(root.RawRowView(i), t.sizes[j]/left, fit.Root[i])
		if pivot := root.At(i, i); pivot > 0 {
			penalty -= 2 * math.Log(pivot)
		}
	}
	var svd mat.SVD
	if svd.Factorize(root, mat.SVDNone) {
		for _, value := range svd.Values(nil) {
			penalty += math.Log1p(value * value)
		}
	}
	return penalty
}
