// Package equation holds terms and equations as values: it parses and prints
// them, and knows nothing of how they were found.
package equation

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Time is the name of the time coordinate in every term.
const Time = "t"

// A Derivative is a field, differentiated once along each coordinate in Along.
// With no coordinates it is the field itself.
type Derivative struct {
	Field string
	Along []string // sorted, so that equal derivatives compare equal
}

// D returns the field's derivative of the given order along one coordinate.
func D(field, coordinate string, order int) Derivative {
	return Derivative{Field: field, Along: slices.Repeat([]string{coordinate}, order)}
}

// Equal reports whether d and other are the same derivative.
func (d Derivative) Equal(other Derivative) bool {
	return d.Field == other.Field && slices.Equal(d.Along, other.Along)
}

// String spells the derivative as u, u_t or u_xy.
func (d Derivative) String() string {
	if len(d.Along) == 0 {
		return d.Field
	}
	return d.Field + "_" + strings.Join(d.Along, "")
}

// MarshalText spells the derivative as String does.
func (d Derivative) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// A Factor is a derivative raised to a positive power.
type Factor struct {
	Derivative Derivative
	Power      int
	// Function, if set, is one of [TermFunctions]. It is applied before the power,
	// and only to a field itself.
	Function string
}

// TermFunctions lists the functions of a field that a term may hold.
func TermFunctions() []string { return []string{"sin", "cos", "exp"} }

// Apply returns the factor's value, given its derivative's.
func (f Factor) Apply(x float64) float64 {
	if f.Function != "" {
		x = functions[f.Function](x)
	}
	power := x
	for range f.Power - 1 {
		power *= x
	}
	return power
}

// A Term is a product of factors. The zero value is the constant 1.
// Build one with [Product], which puts the factors in their canonical order.
type Term struct {
	Factors []Factor
}

// Product multiplies factors: equal derivatives merge, zero powers vanish, and
// the rest are ordered by the derivative's order, then by name.
func Product(factors ...Factor) Term {
	var term Term
	for _, f := range factors {
		if f.Power == 0 {
			continue
		}
		at, found := slices.BinarySearchFunc(term.Factors, f, compareFactors)
		if found {
			term.Factors[at].Power += f.Power
		} else {
			term.Factors = slices.Insert(term.Factors, at, f)
		}
	}
	return term
}

func compareFactors(a, b Factor) int {
	if byOrder := len(a.Derivative.Along) - len(b.Derivative.Along); byOrder != 0 {
		return byOrder
	}
	return cmp.Or(strings.Compare(a.Function, b.Function), strings.Compare(a.Derivative.String(), b.Derivative.String()))
}

// Equal reports whether t and other are the same product.
func (t Term) Equal(other Term) bool {
	return slices.EqualFunc(t.Factors, other.Factors, func(a, b Factor) bool {
		return a.Power == b.Power && a.Function == b.Function && a.Derivative.Equal(b.Derivative)
	})
}

// Order adds up the orders of the factors' derivatives.
func (t Term) Order() int {
	order := 0
	for _, f := range t.Factors {
		order += len(f.Derivative.Along)
	}
	return order
}

// String spells the term as 1, u^2*v, sin(u) or u*u_xx.
func (t Term) String() string {
	if len(t.Factors) == 0 {
		return "1"
	}
	parts := make([]string, len(t.Factors))
	for i, f := range t.Factors {
		parts[i] = f.Derivative.String()
		if f.Function != "" {
			parts[i] = f.Function + "(" + parts[i] + ")"
		}
		if f.Power != 1 {
			parts[i] += "^" + strconv.Itoa(f.Power)
		}
	}
	return strings.Join(parts, "*")
}

// MarshalText spells the term as String does.
func (t Term) MarshalText() ([]byte, error) { return []byte(t.String()), nil }
