// Package library lists the candidate terms, grows new ones, and builds their
// matrix Θ from the fields' derivatives.
package library

import (
	"fmt"
	"slices"

	"github.com/deepmod-go/deepmod/equation"
)

// A Library is the left sides of some equations, and the terms that each may have.
type Library struct {
	Shape
	Left []equation.Derivative
	// Columns has the first equation's terms, then the second's, and so on.
	Columns []Column
}

// A Column is one term in one equation, and what is known of its coefficient.
type Column struct {
	Equation int
	Term     equation.Term
	// Offered marks a term that the user brought, and Required one that the equation must have.
	Offered, Required bool
	// Sign is 1 or -1, or 0 if it is unknown.
	Sign int
	// Value, if set, is the coefficient.
	Value *float64
	// Among is the number of candidates that a grown term came from. It is 0 for any other.
	Among int
}

// Span returns the range of an equation's columns.
func (l Library) Span(e int) (from, to int) {
	start := func(e int) int {
		at, _ := slices.BinarySearchFunc(l.Columns, e, func(c Column, e int) int { return c.Equation - e })
		return at
	}
	return start(e), start(e + 1)
}

// Own returns those of some columns that belong to an equation.
func (l Library) Own(e int, columns []int) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(j int) bool { return l.Columns[j].Equation != e })
}

// Where lists the columns that pass a test.
func (l Library) Where(test func(Column) bool) (columns []int) {
	for j, c := range l.Columns {
		if test(c) {
			columns = append(columns, j)
		}
	}
	return columns
}

// All lists every column.
func (l Library) All() []int { return l.Where(func(Column) bool { return true }) }

// Required lists the columns that every mask has.
func (l Library) Required() []int { return l.Where(func(c Column) bool { return c.Required }) }

// Terms returns the term of each column.
func (l Library) Terms() []equation.Term {
	terms := make([]equation.Term, len(l.Columns))
	for j, c := range l.Columns {
		terms[j] = c.Term
	}
	return terms
}

// Find returns the column that has c's term in c's equation, or -1.
func (l Library) Find(c Column) int {
	return slices.IndexFunc(l.Columns, func(other Column) bool { return other.Equation == c.Equation && other.Term.Equal(c.Term) })
}

// key tells columns apart.
func (c Column) key() string { return fmt.Sprint(c.Equation, " ", c.Term) }

func (l Library) index() map[string]int {
	index := make(map[string]int, len(l.Columns))
	for j, c := range l.Columns {
		index[c.key()] = j
	}
	return index
}

// Places returns where the columns of a part of this library are.
func (l Library) Places(part Library) []int {
	places, index := make([]int, len(part.Columns)), l.index()
	for i, c := range part.Columns {
		places[i] = index[c.key()]
	}
	return places
}

// Only returns the library with some of its columns, which are in order.
func (l Library) Only(columns []int) Library {
	all := l.Columns
	l.Columns = make([]Column, len(columns))
	for i, j := range columns {
		l.Columns[i] = all[j]
	}
	return l
}

// With adds the columns that the library lacks, each at the end of its equation's.
func (l Library) With(columns ...Column) Library {
	index := l.index()
	l.Columns = slices.Clone(l.Columns)
	for _, c := range columns {
		if _, known := index[c.key()]; !known {
			index[c.key()], l.Columns = 0, append(l.Columns, c)
		}
	}
	slices.SortStableFunc(l.Columns, func(a, b Column) int { return a.Equation - b.Equation })
	return l
}

// SecondOrder reports whether some left side is a second derivative.
func (l Library) SecondOrder() bool {
	return slices.ContainsFunc(l.Left, func(d equation.Derivative) bool { return len(d.Along) > 1 })
}

// Equations puts a summand for each of some columns in its equation.
func (l Library) Equations(columns []int, summand func(i int) equation.Summand) []equation.Equation {
	equations := make([]equation.Equation, len(l.Left))
	for e, left := range l.Left {
		equations[e] = equation.Equation{LHS: left, Terms: []equation.Summand{}}
	}
	for i, j := range columns {
		s, c := summand(i), l.Columns[j]
		if s.Term = c.Term; c.Value != nil {
			s.Coefficient, s.StdError = *c.Value, 0
		}
		equations[c.Equation].Terms = append(equations[c.Equation].Terms, s)
	}
	return equations
}
