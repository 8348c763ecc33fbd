package training

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A problem is the data in the network's units and in a random order, with the
// terms that may explain it.
type problem struct {
	coordinates []string
	left        equation.Derivative
	terms       []equation.Term
	required    sparsity.Support

	at     [][]float64 // at[c][i] is coordinate c of sample i
	values []float64
	// In the data, the field is (values + offset)·fieldUnit, and coordinate c is
	// origins[c] + at[c]·units[c].
	offset, fieldUnit float64
	origins, units    []float64
	// quantum is the step in which the values were read, and next to 0 if there is none.
	quantum float64
}

// A scaling returns the origin and the unit in which to measure some values.
type scaling func(values []float64) (origin, unit float64)

// toUnitRange maps the values to [-1, 1].
func toUnitRange(values []float64) (origin, unit float64) {
	low, high := floats.Min(values), floats.Max(values)
	return low/2 + high/2, high/2 - low/2
}

// byLargest divides by the largest value, as the paper does.
func byLargest(values []float64) (origin, unit float64) { return 0, floats.Norm(values, math.Inf(1)) }

// standardise gives the values a mean of 0 and a standard deviation of 1.
func standardise(values []float64) (origin, unit float64) {
	_, largest := byLargest(values) // so that no square overflows
	mean, deviation := stat.PopMeanStdDev(floats.ScaleTo(make([]float64, len(values)), 1/largest, values), nil)
	return mean * largest, deviation * largest
}

// snap rounds to what the network can resolve. It removes the rounding errors of
// scaling, so that data in other units takes the very same path through training.
func snap(x float64) float64 { return math.Round(x*(1<<24)) / (1 << 24) }

// withSamples returns the problem for some samples, which it scales.
func (p problem) withSamples(s dataset.Samples, coordinate, field scaling) *problem {
	scaled := func(values []float64, origin, unit float64) []float64 {
		result := make([]float64, len(values))
		for i, x := range values {
			result[i] = snap((x - origin) / unit)
		}
		return result
	}
	p.at, p.origins, p.units = nil, nil, nil
	for _, values := range s.At {
		origin, unit := coordinate(values)
		p.at, p.origins, p.units = append(p.at, scaled(values, origin, unit)), append(p.origins, origin), append(p.units, unit)
	}
	origin, unit := field(s.Values)
	p.values, p.offset, p.fieldUnit = scaled(s.Values, origin, unit), snap(origin/unit), unit
	p.quantum = quantumOf(p.values)
	return &p
}

// pick returns the samples with the given indices, in that order.
func pick(s dataset.Samples, indices []int) dataset.Samples {
	picked := dataset.Samples{At: newPoints(len(s.At), len(indices)), Values: make([]float64, len(indices))}
	for i, from := range indices {
		picked.Values[i] = s.Values[from]
		for c := range s.At {
			picked.At[c][i] = s.At[c][from]
		}
	}
	return picked
}

// A cell is one box of an even grid over [-1, 1] along each coordinate.
type cell struct{ centre, half []float64 }

// cells cuts each coordinate into a number of equal parts.
func cells(parts []int) []cell {
	if len(parts) == 0 {
		return []cell{{}}
	}
	var all []cell
	half := 1 / float64(parts[0])
	for i := range parts[0] {
		for _, rest := range cells(parts[1:]) {
			all = append(all, cell{append([]float64{float64(2*i+1)*half - 1}, rest.centre...), append([]float64{half}, rest.half...)})
		}
	}
	return all
}

// within returns the problem for the samples in one cell, which it stretches to [-1, 1].
func (p problem) within(box cell) *problem {
	var inside []int
	for i := range p.values {
		outside := false
		for c, coordinate := range p.at {
			// The top edge belongs to the next cell, if there is one.
			x := (min(coordinate[i], 1-1e-9) - box.centre[c]) / box.half[c]
			outside = outside || x < -1-1e-12 || x >= 1-1e-12
		}
		if !outside {
			inside = append(inside, i)
		}
	}
	samples := pick(dataset.Samples{At: p.at, Values: p.values}, inside)
	p.at, p.values, p.origins, p.units = samples.At, samples.Values, slices.Clone(p.origins), slices.Clone(p.units)
	for c, coordinate := range p.at {
		floats.AddConst(-box.centre[c], coordinate)
		floats.Scale(1/box.half[c], coordinate)
		p.origins[c] += box.centre[c] * p.units[c]
		p.units[c] *= box.half[c]
	}
	return &p
}

// axis returns the coordinate along which d is taken. It is 0 for the field itself.
func (p *problem) axis(d equation.Derivative) int {
	if len(d.Along) == 0 {
		return 0
	}
	return slices.Index(p.coordinates, d.Along[0])
}

// termsOf returns the terms in a support.
func (p *problem) termsOf(support sparsity.Support) []equation.Term {
	terms := make([]equation.Term, len(support))
	for i, j := range support {
		terms[i] = p.terms[j]
	}
	return terms
}

// everyTerm returns the support of the whole library.
func (p *problem) everyTerm() sparsity.Support {
	support := make(sparsity.Support, len(p.terms))
	for j := range support {
		support[j] = j
	}
	return support
}

// lawOf writes a fit as a law over the whole library.
func (p *problem) lawOf(fit sparsity.Fit) law {
	l := law{terms: p.terms, coefficients: make([]float64, len(p.terms))}
	for i, j := range fit.Support {
		l.coefficients[j] = fit.Coefficients[i]
	}
	return l
}

// unitOf returns what takes a term's coefficient to the data's own units.
func (p *problem) unitOf(term int) float64 {
	size := func(d equation.Derivative) float64 {
		return p.fieldUnit / math.Pow(p.units[p.axis(d)], float64(len(d.Along)))
	}
	unit := size(p.left)
	for _, f := range p.terms[term].Factors {
		unit /= math.Pow(size(f.Derivative), float64(f.Power))
	}
	return unit
}

// equation returns a fit in the data's own units.
func (p *problem) equation(fit sparsity.Fit) equation.Equation {
	e := equation.Equation{LHS: p.left, Terms: make([]equation.Summand, len(fit.Support))}
	for i, j := range fit.Support {
		e.Terms[i] = equation.Summand{Term: p.terms[j], Coefficient: fit.Coefficients[i] * p.unitOf(j)}
	}
	return e
}
