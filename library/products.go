package library

import (
	"cmp"
	"slices"

	"github.com/deepmod-go/deepmod/equation"
)

// Products lists each power of one field, alone and times each of its derivatives
// along a coordinate. Term (order+1)·p + k is u^p times the k-th derivative.
func Products(field, coordinate string, degree, order int) []equation.Term {
	l := Library{Coordinates: []string{equation.Time, coordinate}, States: []string{field}}
	return Spec{Degree: &degree, Order: &order}.defaultTerms(l)
}

// defaultTerms lists the terms of every equation, before the user has a say.
func (s Spec) defaultTerms(l Library) (terms []equation.Term) {
	if s.Closed {
		return nil
	}
	degree, order := s.limits(l)
	whole := s.Degree != nil || s.Order != nil || l.IsLine() && !l.FewSnapshots
	derivatives := append([]equation.Derivative{{}}, l.slopes(l.States, order)...)
	if len(l.Space()) > 0 {
		derivatives = append(derivatives, l.velocities()...)
	}
	for _, powers := range monomials(l.bases(), degree) {
		for _, d := range derivatives {
			switch {
			case !whole && !l.isUsual(powers, d), slices.Contains(d.Along, equation.Time) && degreeOf(powers) > 2:
			case d.Field == "":
				terms = append(terms, powers)
			default:
				terms = append(terms, powers.Times(d.Term()))
			}
		}
	}
	for _, function := range slices.Compact(slices.Sorted(slices.Values(s.Functions))) {
		for _, of := range l.fields() {
			terms = append(terms, equation.Product(equation.Factor{Derivative: equation.Derivative{Field: of}, Power: 1, Function: function}))
		}
	}
	return terms
}

// isUsual reports whether laws often have some powers times a derivative, which may be none.
// The higher the derivative, the lower the powers, and an input drives in proportion to itself.
func (l Library) isUsual(powers equation.Term, d equation.Derivative) bool {
	switch order := len(d.Along); {
	case l.inInputs(powers) > 1:
		return false
	case order <= 2:
		return order == 0 || degreeOf(powers) <= 3-order
	default:
		return degreeOf(powers) <= max(4-order, 0)
	}
}

// inInputs adds up the powers of a term's inputs and their derivatives.
func (l Library) inInputs(term equation.Term) (degree int) {
	for _, f := range term.Factors {
		if slices.Contains(l.Inputs, f.Derivative.Field) {
			degree += f.Power
		}
	}
	return degree
}

// bases lists what monomials are made of: the fields and, for an ODE of second order, their velocities.
func (l Library) bases() (bases []equation.Derivative) {
	for _, field := range l.fields() {
		bases = append(bases, equation.Derivative{Field: field})
	}
	if len(l.Space()) == 0 {
		bases = append(bases, l.velocities()...)
	}
	return bases
}

// velocities lists the first derivatives in time that may stand on a right side.
func (l Library) velocities() (velocities []equation.Derivative) {
	for _, d := range l.Left {
		if len(d.Along) > 1 {
			velocities = append(velocities, equation.D(d.Field, equation.Time, 1))
		}
	}
	return velocities
}

// slopes lists some fields' derivatives in space, mixed ones too, by order.
func (s Shape) slopes(fields []string, order int) (all []equation.Derivative) {
	var last []equation.Derivative
	for _, field := range fields {
		last = append(last, equation.Derivative{Field: field})
	}
	for range order {
		var next []equation.Derivative
		for _, d := range last {
			for _, coordinate := range s.Space() {
				if further := d.Further(coordinate); !slices.ContainsFunc(next, further.Equal) {
					next = append(next, further)
				}
			}
		}
		all, last = append(all, next...), next
	}
	return all
}

// monomials lists the products of some bases whose powers add up to at most degree.
func monomials(bases []equation.Derivative, degree int) []equation.Term {
	if len(bases) == 0 {
		return []equation.Term{{}}
	}
	var products []equation.Term
	for power := range degree + 1 {
		for _, rest := range monomials(bases[1:], degree-power) {
			products = append(products, rest.Times(equation.Product(equation.Factor{Derivative: bases[0], Power: power})))
		}
	}
	return products
}

// degreeOf adds up the powers of a term's factors.
func degreeOf(term equation.Term) (degree int) {
	for _, f := range term.Factors {
		degree += max(f.Power, -f.Power)
	}
	return degree
}

// limits returns the degree and the order. The defaults fall as the products multiply.
func (s Spec) limits(l Library) (degree, order int) {
	switch bases := len(l.bases()); {
	case bases > 5:
		degree = 2
	case bases > 1 || len(l.Space()) == 0:
		degree = 3
	default:
		degree = 5
	}
	if order = 5; len(l.Space()) > 1 {
		order = 2
	}
	if l.FewSnapshots && s.Degree == nil && s.Order == nil {
		degree, order = min(degree, 3), min(order, 3)
	}
	return *cmp.Or(s.Degree, &degree), *cmp.Or(s.Order, &order)
}
