// Package library lists the candidate terms, and builds their matrix Θ from a
// field's derivatives.
package library

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// The default library has the powers and derivatives up to these: 36 terms for
// one field on a line.
const (
	DefaultDegree = 5
	DefaultOrder  = 5
)

// DefaultSystemDegree is the highest power by default, for an ODE or for several fields.
const DefaultSystemDegree = 3

// MostFieldsForCubes is the most fields that get that degree. With more, the cubes are too many, and are left out.
const MostFieldsForCubes = 5

// MaxOrder is the largest degree and the largest order of a library.
const MaxOrder = 8

// A Spec describes a library.
type Spec struct {
	// Degree is the highest power of a field, and Order the highest derivative.
	Degree, Order int
	// Functions, out of [equation.TermFunctions], add a term for each field.
	Functions []string
	// Terms and Require join the library, and Forbid leaves it.
	Terms, Require, Forbid []equation.Term
}

// Build lists the candidates: each product of the fields' powers, alone and
// times each derivative of a field along one space coordinate. For one field on
// a line, term (Order+1)·p + k is u^p times the k-th derivative.
func (s Spec) Build(fields, space []string) ([]equation.Term, error) {
	if err := s.validate(fields, space); err != nil {
		return nil, err
	}
	derivatives := []equation.Factor{{}}
	for order := 1; order <= s.Order; order++ {
		for _, field := range fields {
			for _, coordinate := range space {
				derivatives = append(derivatives, equation.Factor{Derivative: equation.D(field, coordinate, order), Power: 1})
			}
		}
	}
	var terms []equation.Term
	for _, powers := range monomials(fields, s.Degree) {
		for _, derivative := range derivatives {
			terms = append(terms, equation.Product(append(slices.Clip(powers), derivative)...))
		}
	}
	for _, function := range slices.Compact(slices.Sorted(slices.Values(s.Functions))) {
		for _, field := range fields {
			terms = append(terms, equation.Product(equation.Factor{Derivative: equation.Derivative{Field: field}, Power: 1, Function: function}))
		}
	}
	for _, term := range slices.Concat(s.Terms, s.Require) {
		if slices.ContainsFunc(s.Forbid, term.Equal) {
			return nil, fault.Input("the term %v is both asked for and forbidden", term)
		}
		if !slices.ContainsFunc(terms, term.Equal) {
			terms = append(terms, term)
		}
	}
	terms = slices.DeleteFunc(terms, func(t equation.Term) bool { return slices.ContainsFunc(s.Forbid, t.Equal) })
	if len(terms) == 0 {
		return nil, fault.Input("the library has no terms")
	}
	return terms, nil
}

func (s Spec) validate(fields, space []string) error {
	const maxProducts = 100_000 // far past what any search takes, and quick to list
	if s.Degree < 0 || s.Degree > MaxOrder || s.Order < 0 || s.Order > MaxOrder {
		return fault.Input("the library's degree and order must be from 0 to %d", MaxOrder)
	}
	if size := combin.GeneralizedBinomial(float64(len(fields)+s.Degree), float64(s.Degree)) * float64(1+s.Order*len(fields)*len(space)); size > maxProducts {
		return fault.Input("the library would have %.3g terms; lower library.degree, or choose fewer data.fields", size)
	}
	for _, function := range s.Functions {
		if !slices.Contains(equation.TermFunctions(), function) {
			return fault.Input("unknown function %q; use %s", function, strings.Join(equation.TermFunctions(), ", "))
		}
	}
	for _, term := range slices.Concat(s.Terms, s.Require) {
		for _, f := range term.Factors {
			d := f.Derivative
			inSpace := !slices.ContainsFunc(d.Along, func(coordinate string) bool { return !slices.Contains(space, coordinate) })
			plain := f.Function == "" || len(d.Along) == 0 && slices.Contains(equation.TermFunctions(), f.Function)
			if !slices.Contains(fields, d.Field) || !inSpace || !plain || len(d.Along) > MaxOrder || f.Power < 1 || f.Power > 2*MaxOrder {
				return fault.Input("the term %v must be a product of %s and their first %d derivatives in space, with powers up to %d",
					term, strings.Join(fields, ", "), MaxOrder, 2*MaxOrder)
			}
		}
	}
	return nil
}

// Required returns the places of the required terms in a list that holds them, in order.
func (s Spec) Required(terms []equation.Term) (places []int) {
	for j, term := range terms {
		if slices.ContainsFunc(s.Require, term.Equal) {
			places = append(places, j)
		}
	}
	return places
}

// monomials lists the products of the fields whose powers add up to at most degree.
func monomials(fields []string, degree int) [][]equation.Factor {
	if len(fields) == 0 {
		return [][]equation.Factor{nil}
	}
	var products [][]equation.Factor
	for power := range degree + 1 {
		for _, rest := range monomials(fields[1:], degree-power) {
			products = append(products, append(rest, equation.Factor{Derivative: equation.Derivative{Field: fields[0]}, Power: power}))
		}
	}
	return products
}
