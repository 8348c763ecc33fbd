// Package library lists the candidate terms, and builds their matrix Θ from a
// field's derivatives.
package library

import (
	"slices"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// The default library has the powers and derivatives up to these: 36 terms for
// one field on a line.
const (
	DefaultDegree = 5
	DefaultOrder  = 5
)

// A Spec describes a library.
type Spec struct {
	// Degree is the highest power of a field, and Order the highest derivative.
	Degree, Order int
	// Terms and Require join the library, and Forbid leaves it.
	Terms, Require, Forbid []equation.Term
}

// Build lists the candidates: each product of the fields' powers, alone and
// times each derivative of a field along one space coordinate. For one field on
// a line, term (Order+1)·p + k is u^p times the k-th derivative.
func (s Spec) Build(fields, space []string) ([]equation.Term, error) {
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
