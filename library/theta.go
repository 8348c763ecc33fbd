package library

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/equation"
)

// Theta evaluates a list of terms at many points, and differentiates them. It
// keeps the last values that it was given, so one goroutine uses it at a time.
type Theta struct {
	// Variables lists the derivatives that the terms are made of.
	Variables []equation.Derivative
	terms     [][]factor
	// powers[v][p] is variable v to the power p at each point, for p ≥ 1.
	powers  [][][]float64
	product []float64
}

type factor struct{ variable, power int }

// NewTheta prepares to evaluate the terms at a number of points.
func NewTheta(terms []equation.Term, points int) *Theta {
	t := &Theta{terms: make([][]factor, len(terms)), product: make([]float64, points)}
	for i, term := range terms {
		for _, f := range term.Factors {
			v := slices.IndexFunc(t.Variables, f.Derivative.Equal)
			if v < 0 {
				v = len(t.Variables)
				t.Variables, t.powers = append(t.Variables, f.Derivative), append(t.powers, [][]float64{nil})
			}
			for len(t.powers[v]) <= f.Power {
				t.powers[v] = append(t.powers[v], make([]float64, points))
			}
			t.terms[i] = append(t.terms[i], factor{v, f.Power})
		}
	}
	return t
}

// Set gives a variable its value at each point: values plus offset. The offset
// lets a field far from zero be stored without its mean.
func (t *Theta) Set(variable int, values []float64, offset float64) {
	powers := t.powers[variable]
	for i, x := range values {
		powers[1][i] = x + offset
	}
	for p := 2; p < len(powers); p++ {
		floats.MulTo(powers[p], powers[p-1], powers[1])
	}
}

// Column writes a term's value at each point into column.
func (t *Theta) Column(column []float64, term int) {
	for i := range column {
		column[i] = 1
	}
	for _, f := range t.terms[term] {
		floats.Mul(column, t.powers[f.variable][f.power])
	}
}

// AddAdjoint adds to dVariables[v] the derivative of a term with respect to
// variable v, times scale·dColumn, at each point.
func (t *Theta) AddAdjoint(dVariables [][]float64, term int, scale float64, dColumn []float64) {
	for i, f := range t.terms[term] {
		product := dColumn
		for k, other := range t.terms[term] {
			if k == i {
				other.power--
			}
			if other.power > 0 {
				product = floats.MulTo(t.product, product, t.powers[other.variable][other.power])
			}
		}
		floats.AddScaled(dVariables[f.variable], scale*float64(f.power), product)
	}
}
