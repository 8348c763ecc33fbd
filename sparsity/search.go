package sparsity

import (
	"cmp"
	"encoding/binary"
	"math"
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
	// Groups, if set, has each column's group. MaxColumns then bounds each
	// group's part of a support, and does not count the required columns.
	Groups []int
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
	short := len(support) <= max(s.MaxColumns, len(s.Require))
	if s.Groups != nil {
		short = short && len(s.Require) == 0 || s.Longest(support) <= s.MaxColumns
	}
	return short && !slices.ContainsFunc(support, func(j int) bool { return slices.Contains(s.Forbid, j) })
}

// Longest counts a support's columns in its fullest group, but for the required ones. The groups are runs of columns.
func (s Search) Longest(support Support) (longest int) {
	group, length := -1, 0
	for _, j := range support {
		if s.Groups[j] != group {
			group, length = s.Groups[j], 0
		}
		if !slices.Contains(s.Require, j) {
			length++
		}
		longest = max(longest, length)
	}
	return longest
}

// Within returns the same search among only some of the columns, numbered from 0.
func (s Search) Within(columns Support) Search {
	s.Costs, s.Groups = pick(s.Costs, columns), pick(s.Groups, columns)
	s.Require, s.Forbid = s.Require.Within(columns), s.Forbid.Within(columns)
	return s
}

// pick returns the entries for some columns, or nil if there are none for any.
func pick[T any](entries []T, columns Support) []T {
	if entries == nil {
		return nil
	}
	picked := make([]T, len(columns))
	for i, j := range columns {
		picked[i] = entries[j]
	}
	return picked
}

// Within returns the places of a support's columns among some, leaving out those that have none.
func (s Support) Within(columns Support) (places Support) {
	for _, j := range s {
		if place, ok := slices.BinarySearch(columns, j); ok {
			places = append(places, place)
		}
	}
	return places
}

// Among is the reverse of [Support.Within].
func (s Support) Among(columns Support) Support { return pick(columns, s) }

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
		if !s.Allows(support) || !first(scored, support) {
			return
		}
		if problem.signed(support) {
			residual = func() float64 { return problem.residualOf(support, s.Require) }
		}
		if left := residual(); !math.IsInf(left, 1) {
			candidates = append(candidates, Candidate{support, left/s.Variance + s.Cost(support)})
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
