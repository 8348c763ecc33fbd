package training

import (
	"context"
	"math/rand/v2"

	"github.com/deepmod-go/deepmod/autodiff"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/nn"
)

// A window is a part of the data that one network fits. Usually it is all of it.
type window struct {
	*problem
	// weights says how much each sample counts. Their mean is 1.
	weights []float64
	// unweighted turns the noise's weighted variance into its mean variance.
	unweighted float64
	// neighbours lists the samples nearest to each.
	neighbours [][]int
	rng        *rand.Rand
	// pool is nil where the windows run side by side.
	pool *parallel.Pool
	// step is called before each step, and returns false at the cap on steps.
	step func() bool
}

// An optimiser moves the weights against their gradient, which it may destroy.
type optimiser interface {
	step(weights, gradient autodiff.Weights) error
}

// A stage is one run of the training loop.
type stage struct {
	law
	layout
	optimiser optimiser
	// weigh sees the errors before each step, and sets the rows' weights. It
	// returns false to end the stage.
	weigh func(l *loss, step int) bool
}

// train is the loop of both recipes. It returns the loss, evaluated on a
// trained copy of the network.
func (w *window) train(ctx context.Context, network nn.Network, s stage) (*loss, error) {
	l, err := newLoss(network, newRows(w.problem, network.Sizes, s.law, s.layout, w.pool))
	if err != nil {
		return nil, err
	}
	points := newPoints(len(w.at), s.points)
	for step := 0; ctx.Err() == nil; step++ {
		if !s.atSamples {
			l.tape.SetPoints(pointBatch, scatter(points, w.rng))
		}
		// The network gives u and its derivatives, and they give Θ, ξ and the residual.
		if err := l.evaluate(); err != nil {
			return nil, err
		}
		if !s.weigh(l, step) || !w.step() {
			return l, nil
		}
		gradient, err := l.gradient()
		if err != nil {
			return nil, err
		}
		if err := s.optimiser.step(l.network.Weights, gradient); err != nil {
			return nil, err
		}
	}
	return nil, ctx.Err()
}
