package training

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/deepmod-go/deepmod/autodiff"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/nn"
)

// A dataFit is a surrogate that has seen the data and no equation.
type dataFit struct {
	surrogate
	// heldOut is the mean square of its misfit at samples that it has not seen.
	heldOut float64
	misfit  []float64
	// signal is by how much it beats the mean there, as a χ².
	signal float64
}

// hasSignal reports whether that is more than chance allows.
func (f dataFit) hasSignal() bool { return f.signal > 15 }

// survey fits the data alone, and reports whether any of it has a pattern.
func (t *trainer) survey(ctx context.Context, windows []*window) (v venue, signal bool, err error) {
	fits := make([]dataFit, len(windows))
	err = t.each(windows, func(i int, w *window) (err error) {
		if t.settings.Surrogate == Splines {
			fits[i] = w.smooth()
		} else {
			fits[i], err = w.survey(ctx)
		}
		return err
	})
	if err != nil {
		return venue{}, false, err
	}
	v.grounds = windows
	for i, fit := range fits {
		v.starts, v.heldOut = append(v.starts, fit.surrogate), v.heldOut+fit.heldOut*windows[i].level(fit.misfit)/float64(len(fits))
	}
	v.effort = effortFor(windows[0].problem, v.heldOut)
	return v, slices.ContainsFunc(fits, dataFit.hasSignal), nil
}

// frequencies are the ranges, along time and space, that a network's first layer
// may start with. Too high a start fits the noise, so the lowest comes first.
var frequencies = [][2]float64{{1, 2}, {3, 8}, {2, 24}, {12, 4}, {12, 24}}

func (w *window) newNetwork(frequencies [2]float64) network {
	ranges := append([]float64{frequencies[0]}, slices.Repeat(frequencies[1:], len(w.at)-1)...)
	return network{nn.NewSmooth(nn.Architecture{Inputs: len(w.at), Width: 32, Depth: 4, Outputs: len(w.fields)}, ranges, w.rng)}
}

// survey fits a network to the data alone. While it finds nothing, or leaves a clear
// pattern, it tries higher frequencies, and keeps the least held-out error.
func (w *window) survey(ctx context.Context) (dataFit, error) {
	best := dataFit{heldOut: math.Inf(1)}
	for _, start := range frequencies {
		fit, err := w.fitData(ctx, w.newNetwork(start), 500)
		if err != nil {
			return best, err
		}
		if fit.heldOut < 0.9*best.heldOut {
			best = fit
		}
		pattern, stdError := shared(best.misfit, w.neighbours)
		if best.hasSignal() && pattern < 3*stdError+0.02 {
			break
		}
	}
	w.tempo = max(best.surrogate.(network).wavenumber(w, 0, 1), 1)
	return best, nil
}

// wavenumber returns that of a wave with the same spread as a network's fastest field, and the
// same derivative of some order along a coordinate.
func (n network) wavenumber(w *window, c, order int) (most float64) {
	const enoughPlaces = 2000
	direction, at := make([]float64, len(w.at)), make([][]float64, len(w.at))
	direction[c] = 1
	for c, values := range w.at {
		at[c] = values[:min(len(values), enoughPlaces)]
	}
	for _, jets := range n.JetsOn(w.pool, at, autodiff.Series{Direction: direction, Order: order}) {
		most = max(most, math.Pow(meanSquare(jets[order])/max(stat.PopVariance(jets[0], nil), 0.1), 0.5/float64(order)))
	}
	return most
}

// checkFinite names a term of the user's that has no value somewhere on the fitted fields. One of
// a single field has been checked on the readings, and its fit may stray a little past them.
func (t *trainer) checkFinite(v venue) error {
	l := t.libraries[0]
	l = l.Only(l.Where(func(c library.Column) bool {
		return c.Offered && (c.Term.Order() > 0 || len(c.Term.Expression().Variables()) > 1)
	}))
	for i, w := range v.grounds {
		if len(l.Columns) == 0 {
			break
		}
		if err := v.starts[i].balance(w, newMenu(l, w.problem), &lineariser{points: w.at}).checkFinite(); err != nil {
			return err
		}
	}
	return nil
}
