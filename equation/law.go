package equation

// A Law sets a derivative equal to any expression. Unlike an [Equation], it
// is not multiplied out.
type Law struct {
	LHS Derivative
	RHS *Expression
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
