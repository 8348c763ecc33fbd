package library

import (
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
)

func (s Spec) validate(l Library) error {
	const maxProducts = 100_000 // far past the limit, and quick to list
	degree, order := s.limits(l)
	if degree < 0 || degree > MaxOrder || order < 0 || order > MaxOrder {
		return fault.Input("the library's degree and order must be from 0 to %d", MaxOrder)
	}
	choose := func(n, k int) float64 { return combin.GeneralizedBinomial(float64(n+k), float64(k)) }
	if size := choose(len(l.bases()), degree) * (1 + float64(len(l.States))*(choose(len(l.Space()), order)-1)); size > maxProducts && !s.Closed {
		return tooLarge(size, len(l.Left))
	}
	for _, function := range s.Functions {
		if !slices.Contains(equation.TermFunctions(), function) {
			return fault.Input("unknown function %q; use %s", function, strings.Join(equation.TermFunctions(), ", "))
		}
	}
	for _, field := range slices.Sorted(maps.Keys(s.Equations)) {
		if !slices.Contains(l.States, field) {
			return fault.Input("%q has no equation; the fields that have one are %s", field, strings.Join(l.States, ", "))
		}
	}
	return nil
}

func tooLarge(terms float64, equations int) error {
	return fault.Input("the library would have %.4g terms for each of %d equations, and the limit is %d each and %d in all; lower library.degree or library.order, or choose fewer data.fields",
		terms, equations, MaxTerms, MaxColumns)
}

// validateOffers checks the names, orders and powers in the user's own terms.
func (l Library) validateOffers() error {
	for _, c := range l.Columns {
		if !c.Offered {
			continue
		}
		for _, f := range c.Term.Factors {
			known := f.Function == "" || len(f.Derivative.Along) == 0 && slices.Contains(equation.TermFunctions(), f.Function)
			if !known || f.Formula == nil && (f.Power < 1 || f.Power > 2*MaxOrder) {
				return fault.Input("the term %v may have powers up to %d, and known functions", c.Term, 2*MaxOrder)
			}
		}
		for _, v := range c.Term.Expression().Variables() {
			if !slices.Contains(l.Coordinates, v.Coordinate) && !l.mayHold(v.Derivative) {
				return fault.Input("the term %v may hold %s, up to %d derivatives of the fields, and fewer in time than on the left side",
					c.Term, strings.Join(slices.Concat(l.fields(), l.Coordinates), ", "), MaxOrder)
			}
		}
	}
	return nil
}

// mayHold reports whether a derivative may stand on a right side.
func (l Library) mayHold(d equation.Derivative) bool {
	if !slices.Contains(l.fields(), d.Field) || len(d.Along) > MaxOrder ||
		slices.ContainsFunc(d.Along, func(coordinate string) bool { return !slices.Contains(l.Coordinates, coordinate) }) {
		return false
	}
	inTime := d.Orders(l.Coordinates)[0]
	if e := slices.Index(l.States, d.Field); e >= 0 {
		return inTime < len(l.Left[e].Along)
	}
	return inTime <= 2
}
