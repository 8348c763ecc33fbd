package bench

import (
	"math"
	"slices"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/equation"
)

// z95 is the half-width of a 95% interval, in standard errors.
const z95 = 1.959963984540054

// A Score compares a result with the truth.
type Score struct {
	Verdict deepmod.Verdict `json:"verdict"`
	// Exact is set if the terms are the true ones, whatever the verdict.
	Exact bool `json:"exact"`
	// WrongFound is the verdict "found" with other terms, or where another is expected.
	WrongFound bool `json:"wrong_found"`
	// Error is the mean relative error of the coefficients, if the terms are exact.
	Error *float64 `json:"error,omitzero"`
	// Covered counts the Intervals that hold the true value, if the terms are exact.
	Covered   int     `json:"covered"`
	Intervals int     `json:"intervals"`
	Seconds   float64 `json:"seconds"`
}

// Compare scores a result against the true equations, and the other verdicts than "found" that a case expects, if any.
func Compare(result *deepmod.Result, truth []equation.Equation, expect []string) Score {
	s := Score{Verdict: result.Verdict, Seconds: result.Seconds}
	var pairs []pair
	pairs, s.Exact = match(result.Equations, truth)
	s.WrongFound = result.Verdict == deepmod.Found && (!s.Exact || len(expect) > 0)
	if !s.Exact {
		return s
	}
	var mean float64
	for _, p := range pairs {
		miss := math.Abs(p.estimate.Coefficient - p.truth)
		mean += miss / math.Abs(p.truth) / float64(len(pairs))
		if miss <= z95*p.estimate.StdError {
			s.Covered++
		}
	}
	s.Intervals = len(pairs)
	if !math.IsNaN(mean) && !math.IsInf(mean, 0) {
		s.Error = &mean
	}
	return s
}

// A pair is an estimated term with its true coefficient.
type pair struct {
	estimate equation.Summand
	truth    float64
}

// match pairs terms in any order, and reports whether none is missing or extra.
func match(found, truth []equation.Equation) (pairs []pair, exact bool) {
	if len(truth) == 0 || len(found) != len(truth) {
		return nil, false
	}
	for _, want := range truth {
		e := slices.IndexFunc(found, func(e equation.Equation) bool { return e.LHS.Equal(want.LHS) })
		if e < 0 || len(found[e].Terms) != len(want.Terms) {
			return nil, false
		}
		for _, term := range want.Terms {
			i := slices.IndexFunc(found[e].Terms, func(s equation.Summand) bool { return s.Term.Equal(term.Term) })
			if i < 0 {
				return nil, false
			}
			pairs = append(pairs, pair{found[e].Terms[i], term.Coefficient})
		}
	}
	return pairs, true
}
