package library

import (
	"slices"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// Knowledge is what the user knows of an equation. Every list but Forbid adds its terms to the library.
type Knowledge struct {
	// Terms may be in the equation, Require must, and Forbid must not.
	Terms, Require, Forbid []equation.Term
	// Shared has sums, such as u_xx+u_yy, whose parts may only appear together, with one coefficient.
	Shared []equation.Term
	// Positive and Negative have terms whose coefficients, if they appear, have that sign.
	Positive, Negative []equation.Term
	// Fixed has terms that are in the equation with a known coefficient.
	Fixed []equation.Summand
}

func (k Knowledge) and(more Knowledge) Knowledge {
	return Knowledge{
		slices.Concat(k.Terms, more.Terms), slices.Concat(k.Require, more.Require), slices.Concat(k.Forbid, more.Forbid),
		slices.Concat(k.Shared, more.Shared), slices.Concat(k.Positive, more.Positive), slices.Concat(k.Negative, more.Negative),
		slices.Concat(k.Fixed, more.Fixed),
	}
}

// brought lists the terms that join the library.
func (k Knowledge) brought() []equation.Term {
	terms := slices.Concat(k.Terms, k.Require, k.Shared, k.Positive, k.Negative)
	for _, s := range k.Fixed {
		terms = append(terms, s.Term)
	}
	return terms
}

// banned lists the terms that leave it.
func (k Knowledge) banned() []equation.Term {
	terms := slices.Clone(k.Forbid)
	for _, sum := range k.Shared {
		for _, part := range sum.Parts() {
			terms = append(terms, part.Term)
		}
	}
	return terms
}

// apply changes the columns of equation e.
func (k Knowledge) apply(columns []Column, e int) ([]Column, error) {
	for _, sum := range k.Shared {
		if len(sum.Parts()) < 2 {
			return nil, fault.Input("%v is one term; write those that share a coefficient as a sum, such as u_xx + u_yy", sum)
		}
	}
	banned := k.banned()
	columns = slices.DeleteFunc(columns, func(c Column) bool { return slices.ContainsFunc(banned, c.Term.Equal) })
	for _, term := range k.brought() {
		if slices.ContainsFunc(banned, term.Equal) {
			return nil, fault.Input("the term %v is asked for, but is also forbidden or part of a shared sum", term)
		}
		if !slices.ContainsFunc(columns, func(c Column) bool { return c.Term.Equal(term) }) {
			columns = append(columns, Column{Equation: e, Term: term, Offered: true})
		}
	}
	for j := range columns {
		if err := k.mark(&columns[j]); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

func (k Knowledge) mark(c *Column) error {
	positive, negative := slices.ContainsFunc(k.Positive, c.Term.Equal), slices.ContainsFunc(k.Negative, c.Term.Equal)
	for _, s := range k.Fixed {
		if s.Term.Equal(c.Term) {
			if notFinite(s.Coefficient) || c.Value != nil && *c.Value != s.Coefficient {
				return fault.Input("the term %v must be fixed at one finite value", c.Term)
			}
			c.Value, positive, negative = new(s.Coefficient), positive || s.Coefficient > 0, negative || s.Coefficient < 0
		}
	}
	switch c.Required = c.Value != nil || slices.ContainsFunc(k.Require, c.Term.Equal); {
	case positive && negative:
		return fault.Input("the coefficient of %v cannot be both positive and negative", c.Term)
	case positive:
		c.Sign = 1
	case negative:
		c.Sign = -1
	}
	return nil
}
