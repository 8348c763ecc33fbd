// Package weak builds the library in its weak form: each term is integrated against
// smooth test functions, which take over its derivatives. No data is differentiated.
//
// It also follows the noise from the readings into those integrals. That gives the
// likelihood of a set of equations, by which they can be compared.
package weak

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// A Problem is data on grids, and the terms to integrate.
type Problem struct {
	Grids               []dataset.Grid
	Fields, Coordinates []string
	// Terms all have a weak form. Each field has an equation for its derivative in time.
	Terms []equation.Term
	// Noise has the variance of each field's readings. Error adds to it what
	// else may be wrong with them, and is positive.
	Noise, Error []float64
}

// A Library is a problem's integrals. One goroutine uses it at a time.
type Library struct {
	// Samples counts the points of the grids that it uses.
	Samples int
	// forms has those of the terms, and then each field's left side.
	forms   []form
	terms   int
	patches []*patch
	pool    *parallel.Pool
}

// New integrates the terms. It fails if a grid is too small.
func New(p Problem, pool *parallel.Pool) (*Library, error) {
	l := &Library{terms: len(p.Terms), pool: pool}
	terms, orders := slices.Clone(p.Terms), make([]int, len(p.Coordinates))
	for _, field := range p.Fields {
		terms = append(terms, equation.Product(equation.Factor{Derivative: equation.D(field, equation.Time, 1), Power: 1}))
	}
	for _, term := range terms {
		f, ok := formOf(term, p.Fields, p.Coordinates)
		if !ok {
			return nil, fault.Input("the term %v has no weak form", term)
		}
		l.forms = append(l.forms, f)
		for c, order := range f.orders {
			orders[c] = max(orders[c], order)
		}
	}
	share := 1 / float64(len(p.Grids))
	for _, g := range p.Grids {
		for c, axis := range g.Axes {
			if needed := (ruler{order: orders[c]}).minPoints(); len(axis) < needed {
				return nil, fault.Input("the weak form needs %d values of %s, and there are %d", needed, p.Coordinates[c], len(axis))
			}
		}
		layout := newLayout(g, orders, p.Noise, share)
		for _, part := range layout.patches(g, share) {
			l.patches, l.Samples = append(l.patches, &patch{grid: part, layout: layout}), l.Samples+part.Size()
		}
	}
	pool.Run(len(l.patches), func(_, i int) {
		l.patches[i].integrate(l.forms, p.Noise)
		l.patches[i].traceNoise(l.forms, p.Noise, p.Error)
	})
	return l, nil
}

// Tests counts the test functions.
func (l *Library) Tests() int {
	count := 0
	for _, p := range l.patches {
		count += p.tests
	}
	return count
}

// Integrals returns the plain regression for one field: a row for each term and then
// for the left side, and a column for each test function. Near ones share their noise.
func (l *Library) Integrals(field int) linalg.Matrix {
	m := linalg.NewMatrix(l.terms+1, l.Tests())
	for j := range m.Rows {
		f, row := j, m.Row(j)
		if j == l.terms {
			f += field
		}
		for _, p := range l.patches {
			row = row[copy(row, p.integrals[f]):]
		}
	}
	return m
}

// Linearise returns the regression that the likelihood of all the equations comes to,
// near some coefficients, and their χ². Both list the terms of each field's equation in
// turn, and the regression ends with its target. Its errors are independent, of variance 1.
func (l *Library) Linearise(coefficients []float64) (regression linalg.Matrix, chi2 float64) {
	fields := len(l.forms) - l.terms
	sides := make([][]float64, fields)
	for e := range sides {
		sides[e] = make([]float64, len(l.forms))
		for j, coefficient := range coefficients[e*l.terms:][:l.terms] {
			sides[e][j] = -coefficient
		}
		sides[e][l.terms+e] = 1
	}
	parts, chi2s := make([]linalg.Matrix, len(l.patches)), make([]float64, len(l.patches))
	l.pool.Run(len(l.patches), func(_, i int) { parts[i], chi2s[i] = l.patches[i].linearise(l.forms, sides) })
	return linalg.Join(parts), floats.Sum(chi2s)
}
