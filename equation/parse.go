package equation

import (
	"fmt"
	"strings"

	"github.com/deepmod-go/deepmod/internal/fault"
)

// ParseExpression reads a formula made of numbers, pi, the given coordinates
// and fields, derivatives such as u_xx, the operators + - * / ^ (or **), and
// the functions abs, atan, cos, cosh, erf, erfc, exp, log, sech, sign, sin, sinh,
// sqrt, tan and tanh. It may differentiate a bracket, as in (u^2)_xx, and name its parts
// first: let s = x - t; s*exp(s).
func ParseExpression(text string, fields, coordinates []string) (*Expression, error) {
	return reader{fields: fields, coordinates: coordinates}.expression(text)
}

func (r reader) expression(text string) (*Expression, error) {
	root, err := r.parse(text)
	if err != nil {
		return nil, fault.Input("%s: %w", quote(text), err)
	}
	return &Expression{root}, nil
}

// ParseTerm reads a formula as one term: u^2*u_x, sin(x)*u or 1. A sum, such as
// u_xx + u_yy, is one term too, whose parts share a coefficient.
func ParseTerm(text string, fields, coordinates []string) (Term, error) {
	return reader{fields: fields, coordinates: coordinates}.term(text)
}

func (r reader) term(text string) (Term, error) {
	e, err := r.expression(text)
	if err != nil {
		return Term{}, err
	}
	terms, rest := e.Expand()
	switch {
	case rest != nil || len(e.String()) > maxSpelling:
		return Term{}, fault.Input("%s is too large for a term", quote(text))
	case len(terms) > 1:
		return Product(Factor{Formula: e, Power: 1}), nil
	case len(terms) == 0 || terms[0].Coefficient != 1:
		return Term{}, fault.Input("%s is not a term: write it with no coefficient, as in u^2*u_x or sin(u)", quote(text))
	}
	return terms[0].Term, nil
}

// Parse reads an equation whose right side multiplies out to a sum of terms,
// such as u_t = u_xx + u*(1 - u).
func Parse(text string, fields, coordinates []string) (Equation, error) {
	law, err := ParseLaw(text, fields, coordinates)
	if err != nil {
		return Equation{}, err
	}
	equation, ok := law.Equation()
	if !ok {
		return Equation{}, fault.Input("%s: the right side is too large to multiply out", quote(text))
	}
	return equation, nil
}

// quote shortens a formula to what fits in a one-line message.
func quote(text string) string {
	const limit = 60
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > limit {
		return fmt.Sprintf("%q", string(runes[:limit])+"...")
	}
	return fmt.Sprintf("%q", string(runes))
}

// ParseDerivative reads u or u_xxt, and reports false for any other text.
func ParseDerivative(text string, fields, coordinates []string) (Derivative, bool) {
	return reader{fields: fields, coordinates: coordinates}.derivative(strings.TrimSpace(text))
}

// ParseLaw reads a derivative, an equals sign and an expression.
func ParseLaw(text string, fields, coordinates []string) (Law, error) {
	left, right, found := strings.Cut(text, "=")
	if !found {
		return Law{}, fault.Input("%s: an equation needs two sides, as in u_t = u_xx", quote(text))
	}
	lhs, ok := ParseDerivative(left, fields, coordinates)
	if !ok || len(lhs.Along) == 0 {
		return Law{}, fault.Input("%s: the left side must be one derivative of %s", quote(text), strings.Join(fields, " or "))
	}
	rhs, err := ParseExpression(right, fields, coordinates)
	if err != nil {
		return Law{}, err
	}
	return Law{LHS: lhs, RHS: rhs}, nil
}
