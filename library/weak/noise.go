package weak

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/library/spectrum"
	"github.com/deepmod-go/deepmod/library/stencil"
)

// smoothed stands in for a field's true values, at every step-th point along each axis.
func (p *patch) smoothed(field int, steps []int) []float64 {
	smoothers := make([]stencil.Stencil, len(steps))
	for axis, at := range p.grid.Axes {
		smoothers[axis] = spectrum.Smoother(p.features[axis], 4).Derivative(at, stencil.Every(0, len(at), steps[axis]), 0)
	}
	return stencil.Apply(p.grid.Fields[field], smoothers...)
}

// variancesOf asks for the field's values only if the noise depends on them.
func variancesOf(noise spectrum.Noise, values func() []float64) variances {
	if noise.Relative == nil {
		return variances{noise.Variance}
	}
	each := slices.Clone(values())
	for i, value := range each {
		each[i] = noise.Variance * noise.Relative(value)
	}
	return each
}

// thin picks the points at which the noise is followed, and returns their step along each axis.
func (p *patch) thin() (steps []int) {
	const pointsPerCell = 2.5
	p.gather, p.spread, p.points = make(weights, len(p.rulers)), make(weights, len(p.rulers)), 1
	for axis, at := range p.grid.Axes {
		steps = append(steps, max(int(p.rulers[axis].cell/pointsPerCell+0.3), 1))
		for _, bumps := range p.bumps[axis] {
			thin := thinned(bumps, at, steps[axis])
			p.gather[axis], p.spread[axis] = append(p.gather[axis], thin), append(p.spread[axis], thin.Transposed())
		}
		p.points *= p.gather[axis][0].Inputs
	}
	return steps
}

// traceNoise finds how strongly each channel of noise enters each form.
func (p *patch) traceNoise(forms []form, noises []spectrum.Noise, errors []float64) {
	steps := p.thin()
	smooth, sigmas := dataset.Grid{Fields: make([][]float64, len(noises))}, make([][]float64, len(noises))
	for axis, at := range p.grid.Axes {
		smooth.Axes = append(smooth.Axes, nil)
		for _, i := range stencil.Every(0, len(at), steps[axis]) {
			smooth.Axes[axis] = append(smooth.Axes[axis], at[i])
		}
	}
	for field, noise := range noises {
		smooth.Fields[field], sigmas[field] = p.smoothed(field, steps), make([]float64, p.points)
		each := variancesOf(noise, func() []float64 { return smooth.Fields[field] })
		for i := range sigmas[field] {
			sigmas[field][i] = math.Sqrt(each.at(i) + errors[field])
		}
	}
	p.amplitudes = make([][][]float64, len(forms))
	for j, f := range forms {
		if same := slices.IndexFunc(forms, func(other form) bool { return other.function.equal(f.function) }); same < j {
			p.amplitudes[j] = p.amplitudes[same]
		} else {
			p.amplitudes[j] = p.amplitudesOf(f.function, smooth, sigmas)
		}
	}
}

// A source names a channel of noise. It has degrees, or is the product of one field's noise and the slope of another's.
type source struct {
	degrees channel
	fields  [2]int
	axis    int
}

// channelOf returns a source's place among the patch's channels, which it adds if it is new, and makes room for its amplitude.
func (p *patch) channelOf(s source, amplitudes *[][]float64) int {
	c := slices.IndexFunc(p.channels, func(known source) bool {
		return slices.Equal(known.degrees, s.degrees) && known.fields == s.fields && known.axis == s.axis
	})
	if c < 0 {
		c, p.channels = len(p.channels), append(p.channels, s)
	}
	for len(*amplitudes) <= c {
		*amplitudes = append(*amplitudes, nil)
	}
	return c
}

// amplitudesOf has an entry for each channel up to the function's last, and adds any new ones to the patch's.
func (p *patch) amplitudesOf(f function, smooth dataset.Grid, sigmas [][]float64) (amplitudes [][]float64) {
	if f.slope != nil {
		return p.transportAmplitudes(f, smooth, sigmas)
	}
	f.channels(func(degrees channel, shape function) {
		if degrees.degree() == 0 {
			return
		}
		c := p.channelOf(source{degrees: degrees}, &amplitudes)
		amplitudes[c] = shape.at(nil, smooth, slices.Repeat([]variances{{0}}, len(sigmas)))
		for field, degree := range degrees {
			for range degree {
				floats.Mul(amplitudes[c], sigmas[field])
			}
		}
	})
	return amplitudes
}
