package library

import (
	"maps"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
)

const (
	// MaxOrder is the largest degree and the largest order of a library.
	MaxOrder = 8
	// MaxTerms is the most terms that an equation may choose from.
	MaxTerms = 1000
	// MaxColumns is the most for all of them together.
	MaxColumns = 4000
)

// A Spec describes a library. The zero value is the default for each shape of data.
type Spec struct {
	// Degree is the highest power of the fields, and Order the highest derivative in space.
	// With either one set, the library has every such power times every such derivative.
	Degree, Order *int
	// Left has the left sides that are known, each a first or a second derivative in time.
	// With none, first order is tried, and then second.
	Left []equation.Derivative
	// Functions, out of [equation.TermFunctions], add a term for each field.
	Functions []string
	// Knowledge holds for every equation, and an entry of Equations for one field's.
	Knowledge
	Equations map[string]Knowledge
	// NoGrowth keeps the library as it is when nothing in it explains the data.
	NoGrowth bool
	// Closed leaves only the terms that Knowledge and Equations bring, and does not grow.
	Closed bool
}

// Build returns the library to try first and, if the order in time is open, the one to try next.
func (s Spec) Build(shape Shape) ([]Library, error) {
	left, open, err := s.leftSides(shape)
	if err != nil {
		return nil, err
	}
	first, err := s.build(shape, left)
	if err != nil || !open {
		return []Library{first}, err
	}
	left = slices.Clone(left)
	for e, d := range left {
		left[e] = d.Further(equation.Time)
	}
	// Nobody asked for it, so it is no error if it is too large.
	if second, tooLarge := s.build(shape, left); tooLarge == nil {
		return []Library{first, second}, nil
	}
	return []Library{first}, nil
}

// leftSides reports whether the order in time is still open. A term with u_t in it settles that u has u_tt.
func (s Spec) leftSides(shape Shape) (left []equation.Derivative, open bool, err error) {
	known := slices.Clone(s.Left)
	for i, d := range known {
		order := len(d.Along)
		if !slices.Contains(shape.States, d.Field) || order < 1 || order > 2 || !d.Equal(equation.D(d.Field, equation.Time, order)) {
			return nil, false, fault.Input("the left side %v must be a first or second derivative in time of %s", d, strings.Join(shape.States, " or "))
		}
		if slices.ContainsFunc(known[:i], func(other equation.Derivative) bool { return other.Field == d.Field }) {
			return nil, false, fault.Input("%s has two left sides", d.Field)
		}
	}
	for _, k := range append(slices.Collect(maps.Values(s.Equations)), s.Knowledge) {
		for _, term := range k.brought() {
			for _, v := range term.Expression().Variables() {
				if d := v.Derivative; slices.Contains(d.Along, equation.Time) && slices.Contains(shape.States, d.Field) {
					known = append(known, equation.D(d.Field, equation.Time, 2))
				}
			}
		}
	}
	for _, field := range shape.States {
		choices := append(known, equation.D(field, equation.Time, 1)) //nolint:gocritic // Each round may reuse the last one's room.
		left = append(left, choices[slices.IndexFunc(choices, func(d equation.Derivative) bool { return d.Field == field })])
	}
	return left, len(known) == 0, nil
}

func (s Spec) build(shape Shape, left []equation.Derivative) (Library, error) {
	l := Library{Shape: shape, Left: left}
	if err := s.validate(l); err != nil {
		return Library{}, err
	}
	for e, d := range left {
		var columns []Column
		for _, term := range s.defaultTerms(l) {
			columns = append(columns, Column{Equation: e, Term: term})
		}
		columns, err := s.knowledgeOf(d.Field).apply(columns, e)
		switch l.Columns = append(l.Columns, columns...); {
		case err != nil:
			return Library{}, err
		case len(columns) == 0 && !s.Closed:
			return Library{}, fault.Input("the library has no terms for %v", d)
		case len(columns) > MaxTerms || len(l.Columns) > MaxColumns:
			return Library{}, tooLarge(float64(len(columns)), len(left))
		}
	}
	return l, l.validateOffers()
}

func (s Spec) knowledgeOf(field string) Knowledge { return s.and(s.Equations[field]) }
