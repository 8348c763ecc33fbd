package weak

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/library/spectrum"
	"github.com/deepmod-go/deepmod/library/stencil"
)

// A transport term, such as v·u_x, is h·U_x, where U is a function of one field and h one of the others. No test function
// can take over that derivative, so it is taken on the grid. The two factors have independent noise, which adds no bias.
//
// The term's noise is δh·U_x - h_x·δU + δh·δU_x + (h·δU)_x. So it is two forms: one has the integral and the first three
// parts of the noise, and its echo has the last part and no integral.

// A slope is the factor U_x of a function.
type slope struct {
	field, axis int
	curve       curve
	echo        bool
}

func (s *slope) equal(t *slope) bool {
	return s == t || s != nil && t != nil && s.field == t.field && s.axis == t.axis && s.echo == t.echo && slices.Equal(s.curve, t.curve)
}

// IsTransport reports whether a term is a first derivative in space times functions of the fields, as v*u_x is, and
// has no weak form. [New] takes it all the same, but differentiates the readings for it.
func IsTransport(term equation.Term, fields, coordinates []string) bool {
	return !Has(term, fields, coordinates) && names{fields, coordinates}.transport(term) != nil
}

// transport returns nil for a term of another kind.
func (n names) transport(term equation.Term) []share {
	if term.Order() != 1 || slices.ContainsFunc(term.Factors, func(f equation.Factor) bool { return f.Formula != nil }) {
		return nil
	}
	last := len(term.Factors) - 1 // where a derivative is
	factor, others := term.Factors[last], equation.Term{Factors: term.Factors[:last]}
	if others.Order() > 0 || factor.Power != 1 || !factor.IsPlain() || factor.Derivative.Along[0] == equation.Time {
		return nil
	}
	h, field, axis := n.functionOf(others), slices.Index(n.fields, factor.Derivative.Field), slices.Index(n.coordinates, factor.Derivative.Along[0])
	inner := h.curves[field].integral()
	h.curves[field] = curve{{c: 1}}
	main, echo := form{h, make([]int, len(n.coordinates))}, form{h, make([]int, len(n.coordinates))}
	main.function.slope, echo.function.slope, echo.orders[axis] = &slope{field, axis, inner, false}, &slope{field, axis, inner, true}, 1
	return []share{{main, 1}, {echo, 1}}
}

// factors returns h and U.
func (f function) factors() (outer, inner function) {
	outer, inner = f, f.functionOf(equation.Term{})
	outer.slope, inner.curves[f.slope.field] = nil, f.slope.curve
	return outer, inner
}

// slopeWindow keeps waves of half the length that stands out, since a product feeds on those too faint to see.
func (p *patch) slopeWindow(axis int) stencil.Window { return spectrum.Smoother(p.features[axis]/2, 8) }

// integrand returns what evaluates a function on slabs of the patch, as [function.at] does.
func (p *patch) integrand(f function) func(spare []float64, g dataset.Grid, noise []variances) []float64 {
	if f.slope == nil {
		return f.at
	}
	outer, inner := f.factors()
	derivative := firstDerivative(p.slopeWindow(f.slope.axis), p.grid.Axes[f.slope.axis])
	return func(spare []float64, g dataset.Grid, noise []variances) []float64 {
		spare = inner.at(spare, g, noise)
		slopes := alongAxis(derivative, spare, g.Stride(f.slope.axis))
		values := outer.at(spare, g, noise)
		floats.Mul(values, slopes)
		return values
	}
}

// transportAmplitudes is [patch.amplitudesOf] for a function with a slope.
func (p *patch) transportAmplitudes(f function, smooth dataset.Grid, sigmas [][]float64) [][]float64 {
	outer, inner := f.factors()
	exact := slices.Repeat([]variances{{0}}, len(sigmas))
	derivative := firstDerivative(stencil.Window{Before: 2, After: 2, Degree: 4}, smooth.Axes[f.slope.axis])
	slopeOf := func(g function) []float64 {
		return alongAxis(derivative, g.at(nil, smooth, exact), smooth.Stride(f.slope.axis))
	}
	ofOuter, ofInner := p.amplitudesOf(outer, smooth, sigmas), p.amplitudesOf(inner, smooth, sigmas)
	amplitudes := make([][]float64, len(p.channels))
	add := func(own [][]float64, factor []float64) {
		for c, amplitude := range own {
			if amplitude != nil { // the factors have no channel in common
				amplitudes[c] = floats.MulTo(make([]float64, p.points), amplitude, factor)
			}
		}
	}
	if f.slope.echo {
		add(ofInner, outer.at(nil, smooth, exact))
		return amplitudes
	}
	falls := slopeOf(outer)
	floats.Scale(-1, falls)
	add(ofInner, falls)
	add(ofOuter, slopeOf(inner))

	// δh·δU_x is white, as far as a test function can tell, and the opposite of δU·δh_x.
	at := p.grid.Axes[f.slope.axis]
	gain := floats.Norm(p.slopeWindow(f.slope.axis).Derivative(at, []int{len(at) / 2}, 1).Rows[0].Weights, 2)
	own := p.linear(ofInner, f.slope.field)
	for field := range sigmas {
		if other := p.linear(ofOuter, field); other != nil {
			c := p.channelOf(source{fields: [2]int{min(field, f.slope.field), max(field, f.slope.field)}, axis: f.slope.axis}, &amplitudes)
			amplitudes[c] = floats.MulTo(make([]float64, p.points), own, other)
			floats.Scale(math.Copysign(gain, float64(field-f.slope.field)), amplitudes[c])
		}
	}
	return amplitudes
}

// linear returns, of some amplitudes, that of a field's noise itself. It may be nil.
func (p *patch) linear(amplitudes [][]float64, field int) []float64 {
	for c, amplitude := range amplitudes {
		if degrees := p.channels[c].degrees; degrees.degree() == 1 && degrees[field] == 1 {
			return amplitude
		}
	}
	return nil
}

func firstDerivative(w stencil.Window, axis []float64) stencil.Stencil {
	return w.Derivative(axis, stencil.Every(0, len(axis), 1), 1)
}

// alongAxis applies a square stencil to values whose neighbours along its axis are a stride apart.
func alongAxis(s stencil.Stencil, values []float64, stride int) []float64 {
	result, size := make([]float64, len(values)), s.Inputs*stride
	for from := 0; from < len(values); from += size {
		stencil.ApplyTo(result[from:][:size], values[from:][:size], s)
	}
	return result
}
