package weak

import (
	"slices"

	"github.com/deepmod-go/deepmod/equation"
)

// A form is a term written as a derivative of a function of the fields, which
// integration by parts moves onto the test functions: u²·u_x is (u³/3)_x.
type form struct {
	function function
	// orders has the derivative's order along each coordinate.
	orders []int
}

// formOf reports false for a term that is no such derivative, as u·u_xx is not.
func formOf(term equation.Term, fields, coordinates []string) (form, bool) {
	f := form{slices.Repeat(function{{{c: 1}}}, len(fields)), make([]int, len(coordinates))}
	for i, factor := range term.Factors {
		field, along := slices.Index(fields, factor.Derivative.Field), factor.Derivative.Along
		if len(along) == 0 {
			for range factor.Power {
				f.function[field] = f.function[field].times(curveOf(factor.Function))
			}
			continue
		}
		// Derivatives are a term's last factors.
		ofOthers := slices.ContainsFunc(term.Factors, func(other equation.Factor) bool { return other.Derivative.Field != fields[field] })
		if i < len(term.Factors)-1 || factor.Power > 1 || ofOthers || i > 0 && len(along) > 1 {
			return form{}, false
		}
		f.function[field] = f.function[field].integral()
		for _, coordinate := range along {
			f.orders[slices.Index(coordinates, coordinate)]++
		}
	}
	return f, true
}

// Has reports whether a term, in the names of some data, has a weak form.
func Has(term equation.Term, fields, coordinates []string) bool {
	_, ok := formOf(term, fields, coordinates)
	return ok
}
