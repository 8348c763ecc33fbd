package equation

import (
	"cmp"
	"math"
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

// Further returns the derivative of d along one more coordinate.
func (d Derivative) Further(coordinate string) Derivative {
	along := append(slices.Clone(d.Along), coordinate)
	slices.Sort(along)
	return Derivative{d.Field, along}
}

// Orders returns the order of d along each of some coordinates.
func (d Derivative) Orders(coordinates []string) []int {
	orders := make([]int, len(coordinates))
	for _, coordinate := range d.Along {
		orders[slices.Index(coordinates, coordinate)]++
	}
	return orders
}

// Term returns the term that is d alone.
func (d Derivative) Term() Term { return Product(Factor{Derivative: d, Power: 1}) }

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

// A Factor is a derivative raised to a positive power, or a formula raised to any whole one.
type Factor struct {
	Derivative Derivative
	Power      int
	// Function, if set, is one of [TermFunctions]. It is applied before the power,
	// and only to a field itself.
	Function string
	// Formula, if set, takes the derivative's place: x, sign(q_t) or 1+u.
	Formula *Expression
}

// TermFunctions lists the values of [Factor.Function].
func TermFunctions() []string { return []string{"sin", "cos", "exp"} }

// IsPlain reports whether the factor is a power of a derivative, and so has a unit that follows the data's.
func (f Factor) IsPlain() bool { return f.Function == "" && f.Formula == nil }

// Base returns the factor without its power.
func (f Factor) Base() *Expression {
	if f.Formula != nil {
		return f.Formula
	}
	base := variable(Variable{Derivative: f.Derivative})
	if f.Function != "" {
		base = call(f.Function, base)
	}
	return &Expression{base}
}

// IsExplicit reports whether the factor depends on the coordinates alone.
func (f Factor) IsExplicit() bool {
	return f.Formula != nil && !slices.ContainsFunc(f.Formula.Variables(), func(v Variable) bool { return v.Coordinate == "" })
}

// A Term is a product of factors. The zero value is the constant 1.
// Build one with [Product], which puts the factors in their canonical order.
type Term struct {
	Factors []Factor
}

// Product multiplies factors: equal ones merge, and zero powers vanish. Formulas of the
// coordinates come first, then derivatives by order and name, and then other formulas.
func Product(factors ...Factor) Term {
	var term Term
	for _, f := range factors {
		if at, found := slices.BinarySearchFunc(term.Factors, f, compareFactors); found {
			term.Factors[at].Power += f.Power
		} else {
			term.Factors = slices.Insert(term.Factors, at, f)
		}
	}
	term.Factors = slices.DeleteFunc(term.Factors, func(f Factor) bool { return f.Power == 0 })
	return term
}

// Times returns the product of two terms.
func (t Term) Times(other Term) Term { return Product(slices.Concat(t.Factors, other.Factors)...) }

func (f Factor) rank() int {
	switch {
	case f.Formula == nil:
		return len(f.Derivative.Along)
	case !f.IsExplicit():
		return math.MaxInt32
	case slices.ContainsFunc(f.Formula.Variables(), Variable{Coordinate: Time}.Equal):
		return -1
	}
	return -2
}

func compareFactors(a, b Factor) int {
	if byRank := a.rank() - b.rank(); byRank != 0 {
		return byRank
	}
	if a.Formula != nil {
		return strings.Compare(a.Formula.String(), b.Formula.String())
	}
	return cmp.Or(strings.Compare(a.Function, b.Function), strings.Compare(a.Derivative.Field, b.Derivative.Field), slices.Compare(a.Derivative.Along, b.Derivative.Along))
}

// Equal reports whether t and other are the same product.
func (t Term) Equal(other Term) bool {
	return slices.EqualFunc(t.Factors, other.Factors, func(a, b Factor) bool { return a.Power == b.Power && compareFactors(a, b) == 0 })
}

// Expression returns the term in the form that can be evaluated and differentiated.
func (t Term) Expression() *Expression { return Sum([]Summand{{Term: t, Coefficient: 1}}, nil) }

// Parts multiplies out a term that is a sum, such as u_xx+u_yy. Any other is its own only part.
func (t Term) Parts() []Summand {
	if parts, rest := t.Expression().Expand(); rest == nil {
		return parts
	}
	return []Summand{{Term: t, Coefficient: 1}}
}

// Order adds up the orders of the factors' derivatives. A formula counts for its highest.
func (t Term) Order() int {
	order := 0
	for _, f := range t.Factors {
		highest := 0
		for _, v := range f.Base().Variables() {
			highest = max(highest, len(v.Derivative.Along))
		}
		order += highest
	}
	return order
}

// String spells the term as 1, u^2*v, sin(u), u*u_xx or u/(1+u).
func (t Term) String() string {
	var above, below []string
	for _, f := range t.Factors {
		text := f.Base().root.spelling(bindsAsPower)
		if power := max(f.Power, -f.Power); power != 1 {
			text = f.Base().root.spelling(bindsAsName) + "^" + strconv.Itoa(power)
		}
		if f.Power < 0 {
			below = append(below, text)
		} else {
			above = append(above, text)
		}
	}
	return strings.Join(append([]string{cmp.Or(strings.Join(above, "*"), "1")}, below...), "/")
}

// MarshalText spells the term as String does.
func (t Term) MarshalText() ([]byte, error) { return []byte(t.String()), nil }
