package sparsity

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/deepmod-go/deepmod/internal/linalg"
)

// Sequential fits, drops the small coefficients, and fits again until none is
// small. With no ridge it is STLSQ (Brunton, Proctor and Kutz 2016), and with
// one it is STRidge (Rudy et al. 2017).
type Sequential struct {
	Stability
	// Ridge is the penalty on the coefficients' squares, when every column has unit norm.
	Ridge float64
	// Cutoff is the least coefficient that is kept, in the data's own units. With
	// zero, cutoffs on unit columns are swept, and [Parsimony] picks among them.
	Cutoff float64
}

// Parsimony scores a fit whose errors need not be noise, from the share of the
// target's sum of squares that it leaves. Lower is better. A column has to take
// away a seventh of what is left, and a misfit of under 3% of the target is hardly worth one.
func Parsimony(share float64, columns int) float64 {
	return math.Log(share+1e-3) + 0.15*float64(columns)
}

// Select implements [Estimator].
func (s Sequential) Select(ctx context.Context, x mat.Matrix, y mat.Vector, rng *rand.Rand) (Selection, error) {
	d, err := newDesign(x, y)
	if err != nil {
		return Selection{}, err
	}
	p := d.gram.Rows - 1
	cutoffs, units := falling(10, 41, 4), slices.Repeat([]float64{1}, p)
	if s.Cutoff > 0 {
		cutoffs = []float64{s.Cutoff}
		for j, norm := range d.norms[:p] {
			units[j] = d.norms[p] / max(norm, math.SmallestNonzeroFloat64)
		}
	}
	follow := func(gram linalg.Matrix, _ float64, _ func(Support)) (supports []Support) {
		// The cutoffs pass through many of the same supports.
		fits := map[string][]float64{}
		for _, cutoff := range cutoffs {
			supports = append(supports, prune(above(d.norms[:p], 0), cutoff, func(support Support) []float64 {
				key := support.key()
				if fits[key] == nil {
					fits[key] = ridgeOn(gram, support, func(int) float64 { return s.Ridge })
					for _, j := range support {
						fits[key][j] *= units[j]
					}
				}
				return fits[key]
			}))
		}
		return supports
	}
	var scores []float64
	for _, support := range follow(d.gram, 0, nil) {
		scores = append(scores, Parsimony(misfit(d.gram, ridgeOn(d.gram, support, noRidge)), len(support)))
	}
	// Many cutoffs give the same support, and the middle one is the most stable.
	first, last := floats.MinIdx(scores), floats.MinIdx(scores)
	for last+1 < len(scores) && scores[last+1] == scores[first] {
		last++
	}
	return s.chosenAt(ctx, d, cutoffs, (first+last)/2, rng, follow)
}

// prune drops the columns whose fitted coefficients are under the cutoff, until none is.
func prune(support Support, cutoff float64, fit func(Support) []float64) Support {
	for {
		kept := above(fit(support), cutoff)
		if len(kept) == len(support) {
			return kept
		}
		support = kept
	}
}
