package training

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/nn"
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

func (e effort) leniently() effort {
	e.lenient = true
	return e
}

// cosine lowers the learning rate to a twentieth.
func cosine(steps int) func(step int) float64 {
	return func(step int) float64 {
		end := 0.05
		return learningRate * (end + (1-end)/2*(1+math.Cos(math.Pi*float64(step)/float64(steps))))
	}
}

// A dataFit is a network that has seen the data and no equation.
type dataFit struct {
	network nn.Network
	// heldOut is the mean square of its misfit at the samples that it has not seen.
	heldOut float64
	misfit  []float64
}

// heldOut is the number of leading samples that a fit to the data alone does not see.
func (p *problem) heldOut() int { return len(p.values) / 5 }

// fitData trains on the data alone, and keeps the network with the least held-out error.
func (w *window) fitData(ctx context.Context, network nn.Network, maxSteps int) (dataFit, error) {
	const wait = 150
	n, held := len(w.values), w.heldOut()
	best := dataFit{heldOut: math.Inf(1)}
	lastGain, lastGainStep := math.Inf(1), 0
	_, err := w.train(ctx, network, stage{
		optimiser: newSOAP(network.Weights, w.pool, func(int) float64 { return learningRate }),
		weigh: func(l *loss, step int) bool {
			fill(l.weights[held:n], 1/float64(n-held))
			if heldOut := meanSquare(l.errors[:held]); step%10 == 0 && heldOut < best.heldOut {
				best = dataFit{l.network.Clone(), heldOut, append(best.misfit[:0], l.errors[:n]...)}
				if heldOut < 0.99*lastGain {
					lastGain, lastGainStep = heldOut, step
				}
			}
			return step < min(maxSteps, lastGainStep+wait)
		},
	})
	return best, err
}

// A ramp raises the residual's weight geometrically, but keeps the weighted
// residual within a budget. Without one, a field that the network cannot yet
// follow would be flattened until any equation holds.
type ramp struct {
	from, to, budget float64
	steps            int
}

// weigh sets the weights of the samples and the residual, and returns the latter's.
func (r ramp) weigh(l *loss, samples []float64, step int) float64 {
	_, residuals, _ := l.split(l.errors)
	sampleWeights, residualWeights, _ := l.split(l.weights)
	weight := min(r.from*math.Pow(r.to/r.from, float64(step)/float64(r.steps)), r.budget/meanSquare(residuals))
	floats.ScaleTo(sampleWeights, 1/float64(len(samples)), samples)
	fill(residualWeights, weight/float64(len(residuals)))
	return weight
}

// fitLibrary trains on the data and on the whole library. It returns the loss,
// and the weight that the residual reached.
func (w *window) fitLibrary(ctx context.Context, network nn.Network, e effort, budget float64) (*loss, float64, error) {
	r := ramp{0.1, fullStrength, budget, 400 * e.pace}
	strength := 0.0
	l, err := w.train(ctx, network, stage{
		terms: w.terms, centred: true, points: e.points, roughness: true,
		optimiser: newSOAP(network.Weights, w.pool, cosine(r.steps)),
		weigh: func(l *loss, step int) bool {
			strength = r.weigh(l, w.weights, step)
			misfit, residuals, roughness := l.split(l.errors)
			_, residualWeights, weights := l.split(l.weights)
			if e.lenient {
				scale := meanSquare(residuals)
				for i, residual := range residuals {
					residualWeights[i] *= scale / (scale + residual*residual)
				}
			}
			// The gradient of the prior (30/n)·MSE·ln mean(u_xxxxx²), which tames the high derivatives.
			fill(weights, 30/float64(len(misfit))*meanSquare(misfit)/(floats.Dot(roughness, roughness)+1e-12))
			return step < r.steps
		},
	})
	return l, strength, err
}

// fitLaw trains on the data and on one equation, whose coefficients are held.
func (w *window) fitLaw(ctx context.Context, network nn.Network, held law, e effort, strength float64) (*loss, error) {
	r := ramp{strength / 10, strength, math.Inf(1), 300 * e.pace}
	return w.train(ctx, network, stage{
		law: held, points: e.points,
		optimiser: newSOAP(network.Weights, w.pool, cosine(r.steps)),
		weigh: func(l *loss, step int) bool {
			r.weigh(l, w.weights, step)
			return step < r.steps
		},
	})
}
