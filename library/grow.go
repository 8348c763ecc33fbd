package library

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/equation"
)

const (
	// Generations is how often a library may grow.
	Generations = 3
	// Brood is the most candidates in a generation, over all the equations.
	Brood = 300
)

// Grows reports whether the library may grow.
func (s Spec) Grows() bool { return !s.NoGrowth && !s.Closed }

// Offspring returns candidates that a library lacks: terms that laws often have,
// and variations on some parent columns.
func (s Spec) Offspring(l Library, parents []int) (offspring []Column) {
	if !s.Grows() {
		return nil
	}
	var withheld []equation.Term
	if whole := l; l.FewSnapshots {
		whole.FewSnapshots = false
		withheld = s.defaultTerms(whole)
	}
	for e, left := range l.Left {
		seen := map[string]bool{}
		from, to := l.Span(e)
		for _, term := range slices.Concat(l.Terms()[from:to], s.knowledgeOf(left.Field).banned()) {
			seen[term.String()] = true
		}
		brood := slices.DeleteFunc(slices.Concat(withheld, l.stock(left.Field), l.variations(l.Only(l.Own(e, parents)).Terms()), l.rareStock()), func(term equation.Term) bool {
			known := seen[term.String()]
			seen[term.String()] = true
			return known || !s.permits(l, term)
		})
		brood = brood[:min(len(brood), Brood/len(l.Left))]
		for _, term := range brood {
			offspring = append(offspring, Column{Equation: e, Term: term, Among: len(brood)})
		}
	}
	return offspring
}

// Brackets returns candidates such as (u^2)_xx that a library lacks. They are
// for the weak form, which cannot take the products that they multiply out to.
func (s Spec) Brackets(l Library) (brackets []Column) {
	for e, left := range l.Left {
		slopes := slices.DeleteFunc(l.slopes([]string{left.Field}, 2), func(d equation.Derivative) bool { return len(d.Along) < 2 })
		for power := 2; power <= 3 && s.Grows() && power-1 <= *cmp.Or(s.Degree, &power) && *cmp.Or(s.Order, new(2)) >= 2; power++ {
			for _, d := range slopes {
				c := Column{Equation: e, Term: l.formula("(%s^%d)_%s", d.Field, power, strings.Join(d.Along, "")), Among: Brood / 10}
				if l.Find(c) < 0 && !slices.ContainsFunc(s.knowledgeOf(left.Field).banned(), c.Term.Equal) {
					brackets = append(brackets, c)
				}
			}
		}
	}
	return brackets
}

// IsSlopeProduct reports whether a column's term is two first derivatives, as in u_x*v_x.
func (c Column) IsSlopeProduct() bool {
	return degreeOf(c.Term) == 2 && !slices.ContainsFunc(c.Term.Factors, func(f equation.Factor) bool { return len(f.Derivative.Along) != 1 })
}

// permits keeps a candidate small, and within a degree and an order that the user set.
func (s Spec) permits(l Library, term equation.Term) bool {
	const mostFactors, mostOrder, mostExplicit = 5, 6, 2
	powers, explicit := 0, 0
	for _, f := range term.Factors {
		order := len(f.Derivative.Along)
		switch {
		case f.IsExplicit():
			explicit += max(f.Power, -f.Power)
		case f.Formula != nil:
		case !l.mayHold(f.Derivative), s.Order != nil && order > *s.Order && !slices.Contains(f.Derivative.Along, equation.Time):
			return false
		case order == 0 && f.IsPlain():
			powers += f.Power
		}
	}
	// On an input that switches between two levels, its powers are all the same.
	return l.inInputs(term) <= 1 && degreeOf(term) <= mostFactors && term.Order() <= mostOrder && explicit <= mostExplicit && (s.Degree == nil || powers <= *s.Degree)
}

// stock lists the likeliest terms outside a default library, for one field's equation.
func (l Library) stock(field string) (terms []equation.Term) {
	own, gradients := equation.Derivative{Field: field}, slices.Concat(l.slopes(l.fields(), 1), l.velocities())
	for i, a := range gradients {
		for _, b := range gradients[:i+1] {
			terms = append(terms, a.Term().Times(b.Term()))
		}
	}
	for _, name := range l.States {
		terms = append(terms, l.functionsOf(name)...)
	}
	for _, v := range l.velocities() {
		terms = append(terms, l.formula("sign(%v)", v), l.formula("%[1]v*abs(%[1]v)", v))
	}
	for _, coordinate := range l.Coordinates {
		explicit := l.formula("%s", coordinate)
		terms = append(terms, explicit, explicit.Times(own.Term()))
		for _, d := range l.slopes([]string{field}, 2) {
			terms = append(terms, explicit.Times(d.Term()))
		}
		if e := l.Extents[coordinate]; e.Spread > 0.5 && e.Spread < 100 {
			terms = append(terms, l.formula("sin(%s)", coordinate), l.formula("cos(%s)", coordinate))
		}
		// A radius.
		if e := l.Extents[coordinate]; coordinate != equation.Time && e.Low > 0.02*e.High {
			terms = append(terms, l.formula("%v/%s", own.Further(coordinate), coordinate))
		}
	}
	for _, d := range l.slopes(l.Inputs, 2) {
		terms = append(terms, d.Term(), own.Term().Times(d.Term()))
	}
	return terms
}

// functionsOf lists those that are smooth over a field's values, and are no polynomial there.
func (l Library) functionsOf(field string) (terms []equation.Term) {
	e := l.Extents[field]
	for _, choice := range []struct {
		formula string
		suits   bool
	}{
		{"sin(%[1]s)", e.Spread > 0.2 && e.Spread < 20},
		{"cos(%[1]s)", e.Spread > 0.2 && e.Spread < 20},
		{"exp(%[1]s)", e.Spread > 0.2 && max(e.High, -e.Low) < 10},
		{"exp(-%[1]s)", e.Spread > 0.2 && max(e.High, -e.Low) < 10},
		{"tanh(%[1]s)", e.Spread > 0.2 && e.Spread < 20 && math.Abs(e.Mean) < 2},
		{"%[1]s*abs(%[1]s)", math.Abs(e.Mean) < e.Spread},
		{"%[1]s/(1+%[1]s)", e.Low > -0.5 && e.Spread > 0.1 && e.Spread < 20},
		{"sqrt(%[1]s)", e.Low > 0 && e.Mean < 5*e.Spread},
		{"%[1]s*log(%[1]s)", e.Low > 0 && e.Mean < 5*e.Spread},
		{"1/%[1]s", e.Low > 0.05*e.High && e.Mean < 5*e.Spread},
	} {
		if choice.suits {
			terms = append(terms, l.formula(choice.formula, field))
		}
	}
	return terms
}

// rareStock fills what is left of a brood: higher derivatives, their products, and higher powers.
func (l Library) rareStock() (terms []equation.Term) {
	low := l.slopes(l.States, 2)
	for _, d := range l.slopes(l.States, 4) {
		terms = append(terms, d.Term())
	}
	for i, a := range low {
		for _, b := range low[:i+1] {
			terms = append(terms, a.Term().Times(b.Term()))
		}
	}
	for _, a := range l.slopes(l.States, 1) {
		for _, b := range slices.Concat(l.bases(), low) {
			terms = append(terms, a.Term().Times(a.Term()).Times(b.Term()))
		}
	}
	for _, base := range l.bases() {
		for power := range 6 {
			terms = append(terms, equation.Product(equation.Factor{Derivative: base, Power: power}))
		}
	}
	return terms
}

// variations multiplies each parent by one more factor, and moves a derivative from
// one of its factors to another, as the product rule does.
func (l Library) variations(parents []equation.Term) (terms []equation.Term) {
	for _, parent := range parents {
		// The frequency in sin(x) is a guess, and enough of its products would imitate any coefficient.
		if slices.ContainsFunc(parent.Factors, func(f equation.Factor) bool { return f.IsExplicit() && strings.Contains(f.Formula.String(), "(") }) {
			continue
		}
		for _, factor := range slices.Concat(l.bases(), l.slopes(l.States, 1)) {
			terms = append(terms, parent.Times(factor.Term()))
		}
		for _, coordinate := range l.Coordinates {
			terms = append(terms, parent.Times(l.formula("%s", coordinate)))
		}
		for i, f := range parent.Factors {
			if !f.IsPlain() || len(f.Derivative.Along) == 0 {
				continue
			}
			lower := slices.Clone(parent.Factors)
			lower[i].Power--
			lower = append(lower, equation.Factor{Derivative: equation.Derivative{Field: f.Derivative.Field, Along: f.Derivative.Along[1:]}, Power: 1})
			parts, _ := equation.Product(lower...).Expression().Along(f.Derivative.Along[0]).Expand()
			for _, part := range parts {
				terms = append(terms, part.Term)
			}
		}
	}
	return terms
}

// formula reads a term in the data's names. One that does not parse gives 1, which is no new candidate.
func (l Library) formula(format string, names ...any) equation.Term {
	term, _ := equation.ParseTerm(fmt.Sprintf(format, names...), l.fields(), l.Coordinates)
	return term
}
