package training

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/sparsity"
)

const (
	// closeScore is how far behind the best mask a listed rival may score.
	closeScore = 10
	maxRivals  = 5
)

// alternatives scores the masks other than the best one, the likeliest first: by
// their own trial where they had one, and otherwise on the best one's linearisation.
func (r *referee) alternatives(proposals []sparsity.Support) []candidate {
	others := slices.DeleteFunc(r.shortlist(r.best, r.search, proposals, 150), func(k candidate) bool { return r.trialOf(k.Support) != nil })
	for _, t := range r.trials {
		if t != r.best {
			others = append(others, r.measured(t))
		}
	}
	slices.SortStableFunc(others, byScore)
	return others
}

// doubt returns the odds against the best mask, for a sceptic who hardly prefers
// simple terms to others. So a term that the data could not have seen counts against it.
func (r *referee) doubt(others []candidate) float64 {
	const costShare, termCost = 0.3, 4
	odds := 0.0
	for _, k := range others {
		cost, terms := r.cost(k.Support)-r.cost(r.best.Support), len(k.Support)-len(r.best.Support)
		odds += math.Exp(-(k.score + min(termCost*float64(terms)-(1-costShare)*cost, 0)) / 2)
	}
	return odds
}

// rivals lists the masks that the data does not rule out.
func (c *contest) rivals(others []candidate) []Rival {
	var rivals []Rival
	for i, k := range others {
		t := c.trialOf(k.Support)
		if twin := t != nil && c.isUnrelatedRival(t); !twin && (i >= maxRivals || k.score > closeScore) {
			continue
		}
		stdErrors := make([]float64, len(k.Support))
		for i, root := range k.Root {
			stdErrors[i] = floats.Norm(root, 2)
		}
		rivals = append(rivals, Rival{[]equation.Equation{c.describe(k.Fit, stdErrors)}, k.chi2})
	}
	return rivals
}

// describe returns a fit in the data's own units, with its terms' probabilities.
func (c *contest) describe(fit sparsity.Fit, stdErrors []float64) equation.Equation {
	p := c.windows[0].problem
	e := p.equation(fit)
	for i, j := range fit.Support {
		e.Terms[i].StdError, e.Terms[i].Probability = stdErrors[i]*p.unitOf(j), c.selections[c.best].Probability[j]
	}
	return e
}

// inDoubt lists the terms on which the likeliest masks disagree with the best one.
func (r *referee) inDoubt(others []candidate) sparsity.Support {
	var terms sparsity.Support
	for _, k := range others[:min(len(others), 3)] {
		if k.score < others[0].score+3 {
			terms = terms.With(k.Support.Without(r.best.Support...)...).With(r.best.Support.Without(k.Support...)...)
		}
	}
	return terms
}

// disputed spells the terms in doubt.
func (r *referee) disputed(others []candidate) string {
	var names []string
	for _, term := range r.windows[0].termsOf(r.inDoubt(others)) {
		names = append(names, term.String())
	}
	if len(names) == 1 {
		return "the term " + names[0]
	}
	return "the terms " + strings.Join(names, ", ")
}

// adviceOn says what data would tell the terms in doubt apart.
func (r *referee) adviceOn(others []candidate) string {
	p, orders := r.windows[0].problem, map[int]bool{}
	terms := p.termsOf(r.inDoubt(others))
	for _, term := range terms {
		order := 0
		for _, f := range term.Factors {
			order += len(f.Derivative.Along)
		}
		orders[order] = true
	}
	switch {
	case len(terms) == 1:
		return measureMore
	case len(orders) == 1:
		return fmt.Sprintf("%s So would a wider range of %s.", measureMore, p.left.Field)
	}
	return fmt.Sprintf("%s So would a state with both fine and broad features along %s.", measureMore, p.coordinates[1])
}
