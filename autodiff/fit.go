package autodiff

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Samples are points at which a network's outputs have targets.
type Samples struct {
	// At[i][p] is input i of point p.
	At [][]float64
	// These have a row for each output, with an entry for each point. Weights are those of the squared errors.
	Targets, Weights [][]float64
	// Errors gets the outputs less their targets.
	Errors [][]float64
}

// A Fit is the [Function] from a network's weights to a tape's jets, followed by
// the root of the weighted sum of squared errors at some samples.
//
// The gradient of that sum needs nothing from later steps. So each tile of samples goes there
// and back at once, in the cache, and takes no room on the tape.
type Fit struct {
	// Samples may change between passes.
	Samples
	tape *Tape
	own  rovingTiles
	// gradient has a part for each tile of the tape and then of the samples, and squares a sum for each of the latter.
	gradient partialSums
	squares  []float64
	norm     float64
}

// NewFit returns one that has no samples yet.
func NewFit(tape *Tape) *Fit { return &Fit{tape: tape, own: make(rovingTiles, tape.pool.Workers())} }

// Size is the length of the tape's jets, and one.
func (f *Fit) Size() int { return f.tape.Size() + 1 }

// Forward is [Tape.Forward], and also sets the errors, and their norm in y's last entry.
func (f *Fit) Forward(y []float64, weights []float32) {
	t, b := f.tape, Batch{Points: len(f.At[0])}
	t.weights = Weights{t.sizes, weights}
	tiles := b.tiles()
	f.squares = slices.Grow(f.squares[:0], tiles)[:tiles]
	f.gradient.resize(len(t.tiles)+tiles, len(weights))
	t.forwardAfter(tiles, y, func(worker, i int) {
		f.squares[i] = f.thereAndBack(f.own.load(worker, t.sizes, b, i, f.At), Weights{t.sizes, f.gradient.cleared(len(t.tiles) + i)})
	})
	f.norm = math.Sqrt(floats.Sum(f.squares))
	y[t.Size()] = f.norm
}

// thereAndBack returns the weighted sum of squares over a tile, and adds half its gradient to another.
func (f *Fit) thereAndBack(tile *tile, gradient Weights) (squares float64) {
	out := tile.forward(f.tape.weights)
	for output := range out.Rows {
		row := out.Row(output)
		errors, targets, weights := f.Errors[output][tile.first:][:tile.points], f.Targets[output][tile.first:], f.Weights[output][tile.first:]
		for p := range errors {
			e := float64(row[p]) - targets[p]
			errors[p], row[p], squares = e, float32(weights[p]*e), squares+weights[p]*e*e
		}
		clear(row[tile.points:])
	}
	if squares != 0 { // samples that are held out have no weight
		tile.backward(f.tape.weights, out, nil, gradient.addDots)
	}
	return squares
}

// Adjoint sets gradient to that of dy·y, at the last forward pass.
func (f *Fit) Adjoint(gradient []float32, dy []float64) {
	factors := f.gradient.factors.Row(0)[len(f.tape.tiles):]
	if clear(factors); f.norm != 0 {
		for i := range factors {
			factors[i] = float32(dy[f.tape.Size()] / f.norm)
		}
	}
	f.tape.adjoint(gradient, &f.gradient, dy)
}
