package weak

import (
	"slices"

	"github.com/deepmod-go/deepmod/equation"
)

// A form is a derivative of a function of the fields and the coordinates, which
// integration by parts moves onto the test functions: u²·u_x is (u³/3)_x.
type form struct {
	function function
	// orders has the derivative's order along each coordinate.
	orders []int
}

func (f form) equal(g form) bool {
	return slices.Equal(f.orders, g.orders) && f.function.equal(g.function)
}

// A share is a form with a weight. A term is a sum of them: x·u_x is (x·u)_x - u.
type share struct {
	form
	weight float64
}

// names are those of the fields and the coordinates, in a grid's order.
type names struct{ fields, coordinates []string }

// sharesOf reports false for a term that has no weak form, as u·u_xx has not.
func (n names) sharesOf(term equation.Term) (shares []share, ok bool) {
	for _, part := range term.Parts() {
		var explicit, rest equation.Term
		for _, f := range part.Term.Factors {
			if f.IsExplicit() {
				explicit.Factors = append(explicit.Factors, f)
			} else {
				rest.Factors = append(rest.Factors, f)
			}
		}
		functions, weights, along, ok := n.antiderivative(rest)
		if !ok {
			return nil, false
		}
		for i, f := range functions {
			shares = append(shares, n.byParts(explicit.Expression(), f, along, part.Coefficient*weights[i])...)
		}
	}
	return shares, true
}

// antiderivative writes a product as a derivative, along some coordinates, of a weighted sum of functions.
func (n names) antiderivative(term equation.Term) (functions []function, weights []float64, along []string, ok bool) {
	if term.Order() == 0 {
		return []function{n.functionOf(term)}, []float64{1}, nil, true
	}
	last := len(term.Factors) - 1 // where a derivative is
	factor, others := term.Factors[last], equation.Term{Factors: term.Factors[:last]}
	if factor.Power != 1 {
		return nil, nil, nil, false
	}
	if factor.Formula != nil {
		inner, along := factor.Formula.Differentiated()
		if inner == nil || last > 0 {
			return nil, nil, nil, false
		}
		parts, rest := inner.Expand()
		for _, part := range parts {
			functions, weights = append(functions, n.functionOf(part.Term)), append(weights, part.Coefficient)
		}
		return functions, weights, along, rest == nil && !slices.ContainsFunc(parts, func(s equation.Summand) bool { return s.Term.Order() > 0 })
	}
	d := factor.Derivative
	if others.Order() > 0 || last > 0 && len(d.Along) > 1 || slices.ContainsFunc(others.Factors, func(f equation.Factor) bool { return f.Derivative.Field != d.Field }) {
		return nil, nil, nil, false
	}
	f, field := n.functionOf(others), slices.Index(n.fields, d.Field)
	f.curves[field] = f.curves[field].integral()
	return []function{f}, []float64{1}, d.Along, true
}

// functionOf takes a product with no derivative.
func (n names) functionOf(term equation.Term) function {
	f := function{names: n, curves: slices.Repeat([]curve{{{c: 1}}}, len(n.fields))}
	if slices.ContainsFunc(term.Factors, func(factor equation.Factor) bool { return factor.Formula != nil && !factor.IsExplicit() }) {
		return f.times(term.Expression())
	}
	for _, factor := range term.Factors {
		if factor.Formula != nil {
			f = f.times(equation.Product(factor).Expression())
			continue
		}
		for range factor.Power {
			field := slices.Index(n.fields, factor.Derivative.Field)
			f.curves[field] = f.curves[field].times(curveOf(factor.Function))
		}
	}
	return f
}

// byParts moves a formula of the coordinates inside a derivative of f: a·f_x is (a·f)_x - a_x·f.
func (n names) byParts(a *equation.Expression, f function, along []string, weight float64) []share {
	if value, constant := a.Constant(); constant && value == 0 {
		return nil
	} else if constant && value != 1 {
		return n.byParts(equation.Term{}.Expression(), f, along, weight*value)
	}
	if len(along) == 0 {
		return []share{{form{f.times(a), make([]int, len(n.coordinates))}, weight}}
	}
	shares := n.byParts(a, f, along[1:], weight)
	for _, s := range shares {
		s.orders[slices.Index(n.coordinates, along[0])]++
	}
	return append(shares, n.byParts(a.Along(along[0]), f, along[1:], -weight)...)
}

// Has reports whether a term, in the names of some data, has a weak form.
func Has(term equation.Term, fields, coordinates []string) bool {
	_, ok := names{fields, coordinates}.sharesOf(term)
	return ok
}
