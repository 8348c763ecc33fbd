package sparsity

import (
	"cmp"
	"math"
	"slices"

	"github.com/deepmod-go/deepmod/internal/parallel"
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
	// Pool scores supports side by side, with the same result. Other modules leave it nil.
	Pool *parallel.Pool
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

// Run improves the starting supports by adding, dropping or swapping one column
// at a time. It returns every support that it scored, the best first.
func (s Search) Run(problem *LeastSquares, starts []Support) []Candidate {
	w := walk{Search: s, problem: problem, rest: problem.given(s.Require), scored: set{}, extended: set{}}
	w.extend([]Support{s.Require})
	w.start(starts)
	for opened := (set{}); ; {
		var bases []Support
		for _, c := range w.leaders {
			if opened.add(c.Support) {
				bases = append(bases, c.Support)
				for _, j := range c.Support.Without(s.Require...) {
					bases = append(bases, c.Support.Without(j))
				}
			}
		}
		if bases == nil {
			return w.ranked()
		}
		w.extend(bases)
	}
}

// A walk is a search under way.
type walk struct {
	Search
	// rest is what the required columns leave of the problem.
	problem, rest *LeastSquares
	// leaders are the best of the candidates, in order, as many as the beam.
	candidates, leaders []Candidate
	scored, extended    set
}

// ranked sorts the candidates, and keeps the order of equal ones. Sorting their places is far quicker than a stable sort.
func (w *walk) ranked() []Candidate {
	places := make([]int, len(w.candidates))
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, func(a, b int) int { return cmp.Or(cmp.Compare(w.candidates[a].Score, w.candidates[b].Score), a-b) })
	return pick(w.candidates, places)
}

// score appends a support to a list, if it is new and allowed. It leaves the walk as it is.
func (w *walk) score(list []Candidate, support Support, residual func() float64) []Candidate {
	if !w.Allows(support) || w.scored[support.key()] {
		return list
	}
	if w.problem.signed(support) {
		residual = func() float64 { return w.problem.residualOf(support, w.Require) }
	}
	if left := residual(); !math.IsInf(left, 1) {
		list = append(list, Candidate{support, left/w.Variance + w.Cost(support)})
	}
	return list
}

// take adds lists that were scored side by side, and so may overlap.
func (w *walk) take(lists [][]Candidate) {
	for _, c := range slices.Concat(lists...) {
		if !w.scored.add(c.Support) {
			continue
		}
		w.candidates = append(w.candidates, c)
		place := len(w.leaders)
		for place > 0 && cmp.Less(c.Score, w.leaders[place-1].Score) {
			place--
		}
		w.leaders = slices.Insert(w.leaders, place, c)
		w.leaders = w.leaders[:min(len(w.leaders), w.Beam)]
	}
}

// start scores some supports, within the search's limits. Many are the same once they are put there.
func (w *walk) start(starts []Support) {
	var supports []Support
	distinct := set{}
	for _, start := range starts {
		if support := start.Without(w.Forbid...).With(w.Require...); distinct.add(support) {
			supports = append(supports, support)
		}
	}
	w.take(parallel.Map(w.Pool, supports, func(support Support) []Candidate {
		return w.score(nil, support, func() float64 { return w.problem.Fit(support).Residual })
	}))
}

// extend scores some supports, as they are and with each column added.
func (w *walk) extend(bases []Support) {
	bases = slices.DeleteFunc(bases, func(base Support) bool { return !w.extended.add(base) })
	w.take(parallel.Map(w.Pool, bases, func(base Support) []Candidate {
		residual, with := w.rest.Additions(base.Without(w.Require...))
		list := w.score(nil, base, func() float64 { return residual })
		for j := range with {
			list = w.score(list, base.With(j), func() float64 { return with[j] })
		}
		return list
	}))
}
