package training

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// This file holds the three ways in which the auto recipe trains a network.

const (
	learningRate = 0.01
	// Training on the library ends with this weight on the residual's mean
	// square, unless the data cannot bear it.
	fullStrength = 3
)

// An effort says how much a network is given to work with.
type effort struct {
	// points is the number of collocation points in each step.
	points int
	// pace multiplies the number of steps.
	pace int
	// free is the number of weights that a linearisation lets move.
	free int
	// lenient lets the library fail in a few places, such as a collision that the
	// network has got wrong, so that the rest of the field decides the equation.
	lenient bool
}

// effortFor suits the effort to a problem, and to the held-out error of a fit to the data alone.
func effortFor(p *problem, heldOut float64) effort {
	further := max(len(p.coordinates)-2, 0)
	e := effort{points: 256 + 128*further, pace: 1, free: 1000}
	if heldOut > 0.01 { // the noise hides the finer moves of the network
		e.free = 640
	}
	e.free += 200 * (further + min(len(p.fields)-1, 2))
	return e
}

// cosine lowers the learning rate to a twentieth.
func cosine(steps int) func(step int) float64 {
	return func(step int) float64 {
		end := 0.05
		return learningRate * (end + (1-end)/2*(1+math.Cos(math.Pi*float64(step)/float64(steps))))
	}
}

// heldOut is the number of leading places that a fit to the data alone does not see.
func (p *problem) heldOut() int { return len(p.at[0]) / 5 }

// fitData trains on the data alone, and keeps the network with the least held-out error.
func (w *window) fitData(ctx context.Context, start network, maxSteps int) (dataFit, error) {
	const wait = 150
	var held []float64
	for i, place := range w.places {
		if place < w.heldOut() {
			held = append(held, w.values[i])
		}
	}
	// misfit has the held-out readings as their batches last saw them.
	misfit, share := make([]float64, len(w.values)), float64(len(w.values))/float64(len(w.values)-len(held))
	weights := make([]float64, len(w.values))
	for i, place := range w.places {
		if place >= w.heldOut() {
			weights[i] = share
		}
	}
	kept := network{start.Clone()}
	best := dataFit{surrogate: kept, heldOut: math.MaxFloat32}
	lastGain, lastGainStep := math.Inf(1), int64(0)
	_, err := w.train(ctx, start.Network, stage{
		optimiser:      newSOAP(start.Weights, w.pool, func(int) float64 { return learningRate }),
		readingWeights: weights,
		state:          []any{misfit, kept.Flat, &best.heldOut, &lastGain, &lastGainStep},
		weigh: func(l *loss, step int) bool {
			for k, i := range l.batch.readings {
				misfit[i] = l.misfit[k]
			}
			if step%10 != 0 || (step+1)*len(l.misfit) < len(misfit) {
				return true
			}
			heldOut := 0.0
			for i, place := range w.places {
				if place < w.heldOut() {
					heldOut += misfit[i] * misfit[i] / float64(len(held))
				}
			}
			if heldOut < best.heldOut {
				copy(kept.Flat, l.network.Flat)
				best.heldOut = heldOut
				if heldOut < 0.99*lastGain {
					lastGain, lastGainStep = heldOut, int64(step)
				}
			}
			return step < min(maxSteps, int(lastGainStep)+wait)
		},
	})
	best.misfit = kept.misfit(w)
	best.signal = float64(len(held)) * math.Log(stat.PopVariance(held, nil)/best.heldOut)
	return best, err
}

// A ramp raises the residual's weight geometrically, but keeps the weighted
// residual within a budget. Without one, a field that the network cannot yet
// follow would be flattened until any equation holds.
type ramp struct {
	from, to, budget float64
	steps            int
}

// weigh sets the residual's weight, and returns it.
func (r ramp) weigh(l *loss, step int) float64 {
	_, residuals, _ := l.split(l.errors)
	_, residualWeights, _ := l.split(l.weights)
	weight := min(r.from*math.Pow(r.to/r.from, float64(step)/float64(r.steps)), r.budget/meanSquare(residuals))
	fill(residualWeights, weight/float64(len(residuals)))
	return weight
}

func (n network) fitLibrary(ctx context.Context, w *window, m menu, e effort, budget float64) (libraryFit, error) {
	r := ramp{0.1, fullStrength, budget, 400 * e.pace}
	strength := 0.0
	l, err := w.train(ctx, n.Network, stage{
		menu: m, centred: true, points: e.points, roughness: true, readingWeights: w.weights,
		optimiser: newSOAP(n.Weights, w.pool, cosine(r.steps)),
		weigh: func(l *loss, step int) bool {
			strength = r.weigh(l, step)
			_, residuals, roughness := l.split(l.errors)
			_, residualWeights, weights := l.split(l.weights)
			if e.lenient {
				scale := meanSquare(residuals)
				for i, residual := range residuals {
					residualWeights[i] *= scale / (scale + residual*residual)
				}
			}
			// The gradient of the prior (30/n)·MSE·ln mean(u_xxxxx²), which tames the high derivatives.
			prior := 30 / float64(len(w.values)) * meanSquare(l.misfit)
			for k := range l.roughest {
				own := l.part(roughness, k)
				fill(l.part(weights, k), prior/(floats.Dot(own, own)+1e-12))
			}
			return step < r.steps
		},
	})
	if err != nil {
		return libraryFit{}, err
	}
	return libraryFit{fitted{network{l.network}, l.law}, network{l.network}.misfit(w), strength}, nil
}

func (n network) fitLaw(ctx context.Context, w *window, held law, e effort, strength float64) (fitted, error) {
	r := ramp{strength / 10, strength, math.Inf(1), 300 * e.pace}
	l, err := w.train(ctx, n.Network, stage{
		law: held, points: e.points, readingWeights: w.weights,
		optimiser: newSOAP(n.Weights, w.pool, cosine(r.steps)),
		weigh: func(l *loss, step int) bool {
			r.weigh(l, step)
			return step < r.steps
		},
	})
	if err != nil {
		return fitted{}, err
	}
	return fitted{network{l.network}, held}, nil
}
