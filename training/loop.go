package training

import (
	"context"

	"github.com/deepmod-go/deepmod/autodiff"
	"github.com/deepmod-go/deepmod/internal/gpu"
	"github.com/deepmod-go/deepmod/nn"
)

// An optimiser moves the weights against their gradient, which it may destroy.
type optimiser interface {
	step(weights, gradient autodiff.Weights)
}

// A stage is one run of the training loop.
type stage struct {
	law
	layout
	optimiser optimiser
	// readingWeights has the weight of each reading's squared error, unless it is one of the rows.
	readingWeights []float64
	// weigh sees the errors before each step, and sets the rows' weights. It
	// returns false to end the stage. A resumed stage sees one step twice, to the same effect.
	weigh func(l *loss, step int) bool
	// state has all that weigh carries from step to step, as slices of numbers and pointers to numbers.
	state []any
	// isLong says that state has the optimiser's too, so that the stage can be saved before its end.
	isLong bool
}

// train is the loop of both recipes. It returns the loss, evaluated for the last batch on a
// trained copy of the network.
func (w *window) train(ctx context.Context, network nn.Network, s stage) (*loss, error) {
	if err := gpu.Default.Check(); err != nil {
		return nil, err
	}
	network = network.Clone()
	l, err := newLoss(network, newRows(w.problem, network.Sizes, s.law, s.layout, w.pool))
	if err != nil {
		return nil, err
	}
	defer l.fit.Close()
	batches := w.batches(s.readingWeights, l.shared())
	points := newPoints(len(w.at), s.points)
	d := diary{state: append([]any{network.Flat}, s.state...), round: len(batches)}
	for step := 0; ctx.Err() == nil; step++ {
		l.batch = batches[step%len(batches)]
		if !s.atSamples {
			l.setPoints(scatter(points, w.rng))
		}
		// The network gives u and its derivatives, and they give Θ, ξ and the residual.
		if err := d.evaluate(w, l, step); err != nil {
			return nil, err
		}
		if step < d.saved { // it is only counted, and draws its points
			w.step()
			w.work += l.cost()
			continue
		}
		if !s.weigh(l, step) || !w.step() {
			return l, d.write()
		}
		w.work += l.cost()
		gradient, err := l.gradient()
		if err != nil {
			return nil, err
		}
		s.optimiser.step(network.Weights, gradient)
		if err := d.stepped(s.isLong); err != nil {
			return nil, err
		}
	}
	return nil, ctx.Err()
}

// cost is the work of a step, in the trainer's units.
func (l *loss) cost() float64 {
	return max(float64(len(l.batch.At[0])+l.tape.Size()/len(l.problem.fields))/3000, 1)
}
