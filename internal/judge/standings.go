package judge

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A Candidate is a mask whose χ² and score are relative to another's.
type Candidate struct {
	sparsity.Fit
	Chi2, Score float64
}

// ByScore orders candidates, the likeliest first.
func ByScore(a, b Candidate) int { return cmp.Compare(a.Score, b.Score) }

// Standings are the best mask and the others, the likeliest first.
type Standings struct {
	Best    sparsity.Support
	Others  []Candidate
	Search  sparsity.Search
	Library library.Library
}

// Close returns the others that are worth listing: the first few that score nearly as well, and any that always picks.
// Where the evidence is weak, the prior decides most of the order, so the list goes further.
func (s Standings) Close(weak bool, always func(Candidate) bool) (listed []Candidate) {
	within, first, most := 10.0, 5, 5
	if weak {
		within, first, most = 25, 8, 15
	}
	for rank, k := range s.Others {
		padded := len(s.Best.Without(k.Support...)) == 0 && k.Chi2 > -2 // it only adds idle terms to the best
		if always(k) || k.Score <= within && len(listed) < most && (rank < first || !padded) {
			listed = append(listed, k)
		}
	}
	return listed
}

// maxDoubt is the most doubt that a found equation may have.
const maxDoubt = 0.4

// doubt returns the odds against the best mask, for a sceptic who hardly prefers
// simple terms to others. So a term that the data could not have seen counts against it.
func (s Standings) doubt() float64 {
	const costShare, termCost = 0.3, 4
	odds := 0.0
	for _, k := range s.Others {
		cost, terms := s.complexity(k.Support)-s.complexity(s.Best), len(k.Support)-len(s.Best)
		odds += math.Exp(-(k.Score + min(termCost*float64(terms)-(1-costShare)*cost, 0)) / 2)
	}
	return odds
}

// complexity is a mask's cost, less the part for the size of a search, which a sceptic grants too.
func (s Standings) complexity(support sparsity.Support) float64 {
	cost := Cost(s.Search, support)
	for _, j := range support {
		cost -= surcharge(s.Library.Columns[j])
	}
	return cost
}

// Doubtful reports whether the odds against the best mask are too high to claim it.
func (s Standings) Doubtful() bool { return s.doubt() > maxDoubt }

// Rule gives the verdict on a best mask that fits. noise is a share of the
// signal's standard deviation.
func (s Standings) Rule(noise float64, samples int) Ruling {
	// Above this variance of the mean of the noise, equations far from the best one fit
	// too, and the search does not meet them all. It is that of 2000 samples at 55% noise.
	const faint = 1.5e-4
	switch {
	case s.Doubtful() || len(s.Others) > 0 && s.Others[0].Score < 0:
		return s.dispute()
	case s.doubt()*math.Pow(noise*noise/float64(samples)/faint, 1.5) > maxDoubt:
		return Ruling{finding.Ambiguous, "The noise is strong enough to hide a term.", MeasureMore}
	}
	return Ruling{Verdict: finding.Found}
}

// dispute names the terms on which the likeliest masks disagree with the best one,
// and says what data would tell them apart.
func (s Standings) dispute() Ruling {
	var columns sparsity.Support
	for _, k := range s.Others[:min(len(s.Others), 3)] {
		if k.Score < s.Others[0].Score+3 {
			columns = columns.With(k.Support.Without(s.Best...)...).With(s.Best.Without(k.Support...)...)
		}
	}
	terms := s.Library.Only(columns).Terms()
	names, orders := distinctNames(terms), map[int]bool{}
	for _, term := range terms {
		orders[term.Order()] = true
	}
	noun, advice := "terms", MeasureMore+" So would a state with both fine and broad features."
	switch {
	case len(names) == 1:
		noun, advice = "term", MeasureMore
	case len(orders) == 1:
		advice = MeasureMore + " So would a wider range of values."
	}
	return Ruling{finding.Ambiguous, fmt.Sprintf("Other equations fit about as well: the data cannot settle the %s %s.", noun, strings.Join(names, ", ")), advice}
}
