package training

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/deepmod-go/deepmod/nn"
)

// frequencies are the ranges, along time and space, that a network's first layer
// may start with. Too high a start fits the noise, so the lowest comes first.
var frequencies = [][]float64{{1, 2}, {3, 8}, {2, 24}, {12, 4}, {12, 24}}

func (w *window) newNetwork(frequencies []float64) nn.Network {
	return nn.NewSmooth(nn.Architecture{Inputs: len(w.at), Width: 32, Depth: 4, Outputs: 1}, frequencies, w.rng)
}

// survey fits the data alone. While the network finds nothing, or leaves a clear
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
		if w.hasSignal(best) && pattern < 3*stdError+0.02 {
			break
		}
	}
	return best, nil
}

// hasSignal reports whether a network predicts the held-out samples better than
// their mean does, by more than chance allows.
func (w *window) hasSignal(fit dataFit) bool {
	held := w.values[:w.heldOut()]
	return float64(len(held))*math.Log(stat.PopVariance(held, nil)/fit.heldOut) > 15
}
