package training

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/autodiff"
	"github.com/deepmod-go/deepmod/internal/kernel"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/nn"
)

// A lineariser turns a trained network into an ordinary least-squares problem
// over the library's terms, in which the network is free to fit again.
//
// To first order, a change δ of the weights adds Jδ to the loss's rows.
// Minimising over δ takes J's span out of each term's column and the target's.
type lineariser struct {
	// points are where the residual is taken.
	points [][]float64
	// free are the weights that may move. Each of those from sampled on stands
	// for several, and its derivative is scaled by boost.
	free    []autodiff.Parameter
	sampled int
	boost   float64
	seed    uint64 // of the probes, which are the same each time so that their error cancels
}

// A workspace is the large memory that one linearisation after another reuses.
type workspace struct {
	stack      linalg.Matrix // J's columns, the terms, the target, and the probes
	regression linalg.Regression
}

// A linearisation is the least-squares problem at one network.
type linearisation struct {
	// columns holds the terms and then the target, less what the network can take
	// up. Their first entries belong to the samples, and the rest to the equation.
	columns linalg.Matrix
	// raw holds the terms and the left side at the points, as the network has them.
	raw linalg.Matrix
	// freedom is the effective number of parameters that the samples pay for.
	freedom float64
	// Pure noise of unit variance would leave this much in the equation's entries,
	// and this much variance that neighbouring samples share.
	leak, shared float64
}

// probes is the number of random vectors that are fitted beside the terms.
const probes = 32

// newLineariser frees a number of weights: the outer layers, the biases, and a
// random share of the rest.
func newLineariser(sizes []int, count int, points [][]float64, rng *rand.Rand) *lineariser {
	l := &lineariser{points: points, seed: rng.Uint64()}
	var inner []autodiff.Parameter
	for layer := range len(sizes) - 1 {
		for row := range sizes[layer] + 1 {
			for column := range sizes[layer+1] {
				p := autodiff.Parameter{Layer: layer, Row: row, Column: column}
				if layer == 0 || layer == len(sizes)-2 || row == sizes[layer] {
					l.free = append(l.free, p)
				} else {
					inner = append(inner, p)
				}
			}
		}
	}
	l.sampled = len(l.free)
	count = min(count-l.sampled, len(inner))
	l.boost = math.Sqrt(float64(len(inner)) / float64(count))
	for i, p := range inner { // selection sampling keeps them in order, which suits the cache
		if rng.IntN(len(inner)-i) < count {
			l.free = append(l.free, p)
			count--
		}
	}
	return l
}

// linearise works at a network and at a law over the whole library. The
// residual's mean square has the given weight.
func (l *lineariser) linearise(
	ctx context.Context, w *window, scratch *workspace, network nn.Network, at law, weight float64,
) (*linearisation, error) {
	r := newRows(w.problem, network.Sizes, at, layout{points: len(l.points[0])}, w.pool)
	r.tape.SetPoints(pointBatch, l.points)
	n, free, terms := len(w.values), len(l.free), len(w.terms)
	jets, dJets := make([]float64, r.tape.Size()), make([]float64, r.tape.Size())
	values, scales := make([]float64, r.Size()), make([]float64, r.Size())
	sampleScales, pointScales, _ := r.split(scales)
	for i, weight := range w.weights {
		sampleScales[i] = math.Sqrt(weight / float64(n))
	}
	fill(pointScales, math.Sqrt(weight/float64(r.points)))
	r.tape.Forward(jets, network.Flat)
	r.Forward(values, jets)
	r.Adjoint(dJets, scales)

	first := kernel.Padded[float32](n) // the first point's column
	scratch.stack = scratch.stack.Reshaped(free+terms+1+probes, first+kernel.Padded[float32](r.points))
	jacobian, targets := scratch.stack.RowRange(0, free), scratch.stack.RowRange(free, scratch.stack.Rows)
	r.tape.Jacobian([]linalg.Matrix{jacobian, jacobian.ColumnRange(first, jacobian.Columns)}, dJets, l.free)
	w.pool.Run(free-l.sampled, func(_, i int) { floats.Scale(l.boost, jacobian.Row(l.sampled+i)) })

	r.evaluateTerms(jets, false)
	targets.Clear()
	for j := range terms + 1 {
		floats.MulTo(targets.Row(j)[first:][:r.points], pointScales, r.columns.Row(j))
	}
	floats.Mul(floats.SubTo(targets.Row(terms)[:n], w.values, values[:n]), sampleScales)
	signs := l.signs(n)
	for i := range probes {
		copy(targets.Row(terms+1+i), signs.Row(i))
	}

	moves, damping, err := scratch.regression.Fit(ctx, scratch.stack, free, 1e-9, w.pool)
	if err != nil {
		return nil, err
	}
	linalg.Subtract(targets, moves, jacobian, w.pool)

	result := &linearisation{columns: linalg.NewMatrix(terms+1, n+r.points+free), raw: r.columns}
	for j := range terms + 1 {
		column := result.columns.Row(j)
		copy(column, targets.Row(j)[:n])
		copy(column[n:], targets.Row(j)[first:][:r.points])
		// The ridge's penalty on the move is part of the misfit, so it gets rows too.
		floats.ScaleTo(column[n+r.points:], math.Sqrt(damping), moves.Row(j))
	}
	// The probes are white noise, so they show what the fit makes of noise.
	for i := range probes {
		left, move := targets.Row(terms+1+i), moves.Row(terms+1+i)
		common, _ := shared(left[:n], w.neighbours)
		result.freedom += (float64(n) - floats.Dot(left[:n], signs.Row(i))) / probes
		result.leak += (floats.Dot(left[n:], left[n:]) + damping*floats.Dot(move, move)) / float64(n) / probes
		result.shared += common / probes
	}
	return result, nil
}

// signs returns the probes for n samples.
func (l *lineariser) signs(n int) linalg.Matrix {
	signs, rng := linalg.NewMatrix(probes, n), rand.New(rand.NewPCG(l.seed, 0))
	for i := range probes {
		for j := range signs.Row(i) {
			signs.Row(i)[j] = float64(2*rng.IntN(2) - 1)
		}
	}
	return signs
}
