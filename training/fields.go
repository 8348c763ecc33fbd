package training

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/patchwork"
)

// slacken trains the winner's networks again, held far less to the equation, wherever
// that hold costs a misfit which shows above the noise. It is for after the verdict.
func (c *contest) slacken(ctx context.Context) error {
	const slack = 0.03 // of the residual's weight
	const faint = 0.02 // noise under this share of the field's standard deviation may be the network's own error
	// Each round is for a misfit above some such share.
	rounds := []struct {
		pace   int
		misfit float64
	}{{2, 0.0015}, {6, 0.004}}
	if c.settings.Recipe == Paper || c.leeway() != strict {
		return nil
	}
	c.best.surrogates = slices.Clone(c.best.surrogates)
	return c.each(c.windows, func(i int, w *window) error {
		held, a, e := &c.best.surrogates[i], c.best.accounts[i], c.effort
		for _, round := range rounds {
			n, ok := held.surrogate.(network)
			if !ok || !c.allows(1) || !a.fits() {
				return nil
			}
			before := meanSquare(n.misfit(w))
			if noise := a.total - a.smooth(); before < round.misfit*round.misfit || before < 1.2*noise && noise > faint*faint {
				return nil
			}
			e.pace = round.pace
			looser, err := n.fitLaw(ctx, w, held.law, e, slack*c.strength)
			if err != nil || meanSquare(looser.surrogate.(network).misfit(w)) >= before {
				return err
			}
			*held = looser
		}
		return nil
	})
}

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
