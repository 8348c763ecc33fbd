package equation

import (
	"strings"

	"github.com/deepmod-go/deepmod/internal/fault"
)

// A Law sets a derivative equal to any expression. Unlike an [Equation], it
// is not multiplied out.
type Law struct {
	LHS Derivative
	RHS *Expression
}

// ParseDerivative reads u or u_xxt, and reports false for any other text.
func ParseDerivative(text string, fields, coordinates []string) (Derivative, bool) {
	return scope{fields: fields, coordinates: coordinates}.derivative(strings.TrimSpace(text))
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

// Equation multiplies the law out, and reports false if it is too large for that.
func (l Law) Equation() (Equation, bool) {
	terms, rest := l.RHS.Expand()
	if rest != nil {
		return Equation{}, false
	}
	return Equation{LHS: l.LHS, Terms: terms}, true
}

// Law returns the equation in the form that can be evaluated and integrated.
func (e Equation) Law() Law {
	return Law{LHS: e.LHS, RHS: Sum(e.Terms, nil)}
}
