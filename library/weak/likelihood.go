package weak

import (
	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/library/stencil"
)

// A Linearisation is the likelihood of all the equations, near some coefficients.
type Linearisation struct {
	// Regression has a row for each coefficient, and then the target. Its errors
	// are independent, with a variance of 1.
	Regression linalg.Matrix
	// Chi2 is the misfit at those coefficients, and Nonlinear the part of
	// it that is put down to squares and higher powers of the noise.
	Chi2, Nonlinear float64
}

// Linearise takes a coefficient for each column.
func (l *Library) Linearise(coefficients []float64) (sum Linearisation) {
	sides := make([][]float64, len(l.lefts))
	for e, left := range l.lefts {
		sides[e] = make([]float64, len(l.forms))
		left.addTo(sides[e], 1)
	}
	for j, c := range l.columns {
		c.addTo(sides[c.equation], -coefficients[j])
	}
	parts, regressions := make([]Linearisation, len(l.patches)), make([]linalg.Matrix, len(l.patches))
	l.eachPatch(func(i int, pool *parallel.Pool) { parts[i] = l.patches[i].linearise(l, sides, coefficients, pool) })
	for i, part := range parts {
		regressions[i], sum.Chi2, sum.Nonlinear = part.Regression, sum.Chi2+part.Chi2, sum.Nonlinear+part.Nonlinear
	}
	sum.Regression = linalg.Join(regressions)
	return sum
}

// linearise is [Library.Linearise] on one patch. Each equation says that the
// forms, times its row of sides, add up to zero.
//
// The noise in a term goes with the noise in the residual, and that would bias a plain
// fit. So the terms are taken on the readings less their likeliest noise.
func (p *patch) linearise(library *Library, sides [][]float64, coefficients []float64, pool *parallel.Pool) Linearisation {
	fields, forms := len(sides), library.forms
	routes := p.routes(forms, sides)
	p.assemble(routes, fields, pool)

	// The equations take turns along a row, which keeps the band narrow.
	residual := linalg.NewMatrix(1, fields*p.tests)
	for e, side := range sides {
		for j, factor := range side {
			linalg.AddEvery(residual.Row(0)[e:], fields, factor, p.integrals[j])
		}
	}
	regression := linalg.NewMatrix(len(coefficients)+1, residual.Columns)
	target := regression.Row(len(coefficients))
	copy(target, residual.Row(0))
	p.covariance.Whiten(residual)
	l := Linearisation{Regression: regression, Chi2: floats.Dot(residual.Row(0), residual.Row(0))}
	p.covariance.Substitute(residual)
	noise := p.likeliestNoise(routes, residual.Row(0), fields)
	for c, values := range noise {
		if p.channels[c].degrees.degree() > 1 {
			l.Nonlinear += floats.Dot(values, values)
		}
	}

	inTerm, cleaned := make([]float64, p.points), make([][]float64, len(forms))
	for j, f := range forms {
		clear(inTerm)
		for c, amplitude := range p.amplitudes[j] {
			addProducts(inTerm, amplitude, noise[c])
		}
		column := stencil.Apply(inTerm, p.gather.of(f.orders)...)
		cleaned[j] = floats.SubTo(column, p.integrals[j], column)
	}
	for j, c := range library.columns {
		column := c.of(cleaned)
		linalg.AddEvery(regression.Row(j)[c.equation:], fields, 1, column)
		linalg.AddEvery(target[c.equation:], fields, coefficients[j], column)
	}
	p.covariance.Whiten(regression)
	return l
}
