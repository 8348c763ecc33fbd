// Package equation holds terms and equations as values: it parses and prints
// them, and knows nothing of how they were found.
package equation

import (
	"fmt"
	"math"
	"strings"
)

// An Equation sets a derivative equal to a sum of terms.
type Equation struct {
	LHS   Derivative `json:"lhs"`
	Terms []Summand  `json:"terms"`
}

// A Summand is a term with its coefficient. StdError and Probability are zero
// in an equation that was written down and not estimated.
type Summand struct {
	Term        Term    `json:"term"`
	Coefficient float64 `json:"coefficient"`
	StdError    float64 `json:"std_error"`
	// Probability is how often stability selection chose the term.
	Probability float64 `json:"probability"`
}

// String prints the equation with four significant digits:
// u_t = 0.1*u_xx - 0.9987*u*u_x.
func (e Equation) String() string {
	var text strings.Builder
	text.WriteString(e.LHS.String() + " =")
	if len(e.Terms) == 0 {
		text.WriteString(" 0")
	}
	for i, s := range e.Terms {
		switch {
		case i == 0:
			fmt.Fprintf(&text, " %.4g", s.Coefficient)
		case s.Coefficient < 0:
			fmt.Fprintf(&text, " - %.4g", math.Abs(s.Coefficient))
		default:
			fmt.Fprintf(&text, " + %.4g", s.Coefficient)
		}
		if len(s.Term.Factors) > 0 {
			text.WriteString(strings.Replace("*"+s.Term.String(), "*1/", "/", 1))
		}
	}
	return text.String()
}
