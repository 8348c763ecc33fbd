package training

import (
	"context"

	"github.com/deepmod-go/deepmod/autodiff"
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
	// weigh sees the errors before each step, and sets the rows' weights. It
	// returns false to end the stage. A resumed stage sees one step twice, to the same effect.
	weigh func(l *loss, step int) bool
	// state has all that weigh carries from step to step, as slices of numbers and pointers to numbers.
	state []any
	// isLong says that state has the optimiser's too, so that the stage can be saved before its end.
	isLong bool
}

// batchPlaces is about the most places in one step. More are taken in batches, in turn. The
// optimiser's momentum spans several rounds of those, so their noise cancels as in one large batch.
// Batches of 500 are quicker, but miss faint patterns and leave the coefficients further off.
const batchPlaces = 2500

// batches deals the places out, and returns the readings of each batch too.
func (p *problem) batches(whole bool) (batches []*problem, readings [][]int) {
	count := (len(p.at[0])-1)/batchPlaces + 1
	if whole {
		count = 1
	}
	readings = make([][]int, count)
	for i, place := range p.places {
		readings[place%count] = append(readings[place%count], i)
	}
	places := make([][]int, count)
	for place := range p.at[0] {
		places[place%count] = append(places[place%count], place)
	}
	for _, own := range places {
		batch := *p
		batch.record = p.pick(own, nil)
		batches = append(batches, &batch)
	}
	return batches, readings
}

// train is the loop of both recipes. It returns the last batch's loss, evaluated on a
// trained copy of the network.
func (w *window) train(ctx context.Context, network nn.Network, s stage) (*loss, error) {
	network = network.Clone()
	batches, readings := w.batches(s.atSamples)
	losses := make([]*loss, len(batches))
	largest := newRows(batches[0], network.Sizes, s.law, s.layout, w.pool)
	for b, batch := range batches {
		var err error
		if losses[b], err = newLoss(network, largest.forBatch(batch)); err != nil {
			return nil, err
		}
		losses[b].readings = readings[b]
	}
	points := newPoints(len(w.at), s.points)
	d := diary{state: append([]any{network.Flat}, s.state...), round: len(losses)}
	for step := 0; ctx.Err() == nil; step++ {
		l := losses[step%len(losses)]
		if len(losses) > 1 {
			l.setSamples()
		}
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
func (l *loss) cost() float64 { return max(float64(l.tape.Size()/len(l.problem.fields))/3000, 1) }
