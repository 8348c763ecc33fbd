package training

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/patchwork"
)

// fittedFields returns the winner's surrogates in the data's own units, up to the last experiment that has one.
func (c *contest) fittedFields() []finding.Fields {
	patches := make([][]patchwork.Patch, slices.Max(c.windows[len(c.windows)-1].experiments)+1)
	for i, w := range c.windows {
		switch s := c.best.surrogates[i].surrogate.(type) {
		case network:
			patches[w.experiments[0]] = append(patches[w.experiments[0]], s.patch(w.problem))
		case interface { // curves, frozen or not
			patch(*problem, int) patchwork.Patch
		}:
			for stretch, e := range w.experiments {
				patches[e] = append(patches[e], s.patch(w.problem, stretch))
			}
		}
	}
	var fitted []finding.Fields
	for _, own := range patches {
		fitted = append(fitted, patchwork.New(c.windows[0].coordinates, c.windows[0].fields, func() []patchwork.Patch { return own }))
	}
	return fitted
}

func (n network) patch(p *problem) patchwork.Patch {
	var box finding.Box
	for _, axis := range p.axes {
		box.Low, box.High = append(box.Low, (axis.Offset-1)*axis.Unit), append(box.High, (axis.Offset+1)*axis.Unit)
	}
	var means, units []float64
	for _, level := range p.levels {
		means, units = append(means, level.Offset*level.Unit), append(units, level.Unit)
	}
	return patchwork.Network(n.Network, box, means, units)
}

func (c curves) patch(p *problem, stretch int) patchwork.Patch {
	restore := func(stored []float64, scale library.Scale) []float64 {
		values := slices.Clone(stored)
		floats.AddConst(scale.Offset, values)
		floats.Scale(scale.Unit, values)
		return values
	}
	var coefficients [][]float64
	for f, own := range c.splines { // B-splines add up to 1, so they pass an offset on
		coefficients = append(coefficients, restore(own[c.firsts[stretch]:c.firsts[stretch+1]], p.levels[f]))
	}
	return patchwork.Splines([][]float64{restore(c.knots[stretch], p.axes[0])}, coefficients)
}

// experimentsOf returns the experiments behind one of the records that a kind of surrogate makes of the data.
func (s Surrogate) experimentsOf(data *dataset.Dataset, record int) (experiments []int) {
	if s != Splines {
		return []int{record}
	}
	for e := range data.Experiments {
		if numbers := stretchesOf(data.Experiments[e : e+1])[0].At[1]; len(numbers) > 0 {
			experiments = append(experiments, slices.Repeat([]int{e}, int(floats.Max(numbers)/stretchGap)+1)...)
		}
	}
	return experiments
}
