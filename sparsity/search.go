package sparsity

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// A Search looks for the supports with the lowest score: the residual over
// Variance, plus the Cost of each column.
type Search struct {
	Variance float64
	Costs    []float64
	// Require is in every support, and Forbid in none.
	Require, Forbid Support
	// MaxColumns bounds a support's size, and Beam is how many of the best
	// supports must have had their neighbours tried before the search ends.
	MaxColumns, Beam int
}

// A Candidate is a support with its score.
type Candidate struct {
	Support Support
	Score   float64
}

// Cost adds up the costs of a support's columns.
func (s Search) Cost(support Support) float64 {
	cost := 0.0
	for _, j := range support {
		cost += s.Costs[j]
	}
	return cost
}

// Allows reports whether a support that has the required columns is within the search's limits.
func (s Search) Allows(support Support) bool {
	return len(support) <= max(s.MaxColumns, len(s.Require)) &&
		!slices.ContainsFunc(support, func(j int) bool { return slices.Contains(s.Forbid, j) })
}

// With returns the union of s and some columns.
func (s Support) With(columns ...int) Support {
	union := slices.Concat(s, columns)
	slices.Sort(union)
	return slices.Compact(union)
}

// Without returns what is left of s after some columns are taken out.
func (s Support) Without(columns ...int) Support {
	return slices.DeleteFunc(slices.Clone(s), func(j int) bool { return slices.Contains(columns, j) })
}

func (s Support) key() string {
	var key []byte
	for _, j := range s {
		key = binary.AppendUvarint(key, uint64(j))
	}
	return string(key)
}

// Run improves the starting supports by adding, dropping or swapping one column
// at a time. It returns every support that it scored, the best first.
func (s Search) Run(problem *LeastSquares, starts []Support) []Candidate {
	var candidates []Candidate
	scored, extended, opened := map[string]bool{}, map[string]bool{}, map[string]bool{}
	first := func(seen map[string]bool, support Support) bool {
		key := support.key()
		was := seen[key]
		seen[key] = true
		return !was
	}
	add := func(support Support, residual func() float64) {
		if s.Allows(support) && first(scored, support) {
			candidates = append(candidates, Candidate{support, residual()/s.Variance + s.Cost(support)})
		}
	}
	extend := func(base Support) {
		if !first(extended, base) {
			return
		}
		residual, with := problem.Additions(base)
		add(base, func() float64 { return residual })
		for j := range with {
			add(base.With(j), func() float64 { return with[j] })
		}
	}

	extend(s.Require)
	for _, start := range starts {
		support := start.Without(s.Forbid...).With(s.Require...)
		add(support, func() float64 { return problem.Fit(support).Residual })
	}
	for fresh := true; fresh; {
		slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(a.Score, b.Score) })
		fresh = false
		for _, c := range candidates[:min(s.Beam, len(candidates))] {
			if first(opened, c.Support) {
				fresh = true
				extend(c.Support)
				for _, j := range c.Support.Without(s.Require...) {
					extend(c.Support.Without(j))
				}
			}
		}
	}
	return candidates
}
