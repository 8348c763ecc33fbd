package autodiff

import (
	"math"
	"slices"
	"time"

	"github.com/deepmod-go/deepmod/internal/gpu"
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
//
// The steps move to a GPU if one proves faster, which changes no bit of them.
type Fit struct {
	// Samples may change between passes.
	Samples
	choice
	tape *Tape
	own  rovingTiles
	// gradient has a part for each tile of the tape and then of the samples, and squares a sum for each of the latter.
	gradient partialSums
	squares  []float64
	// isTaped is set if the last forward pass ran on the processor.
	isTaped bool
	norm    float64
}

// NewFit returns one that has no samples yet. It must be closed.
func NewFit(tape *Tape) *Fit {
	return &Fit{offer: gpu.Default, tape: tape, own: make(rovingTiles, tape.pool.Workers())}
}

func (s Samples) count() int {
	if len(s.At) == 0 {
		return 0
	}
	return len(s.At[0])
}

// Size is the length of the tape's jets, and one.
func (f *Fit) Size() int { return f.tape.Size() + 1 }

// Forward is [Tape.Forward], and also sets the errors, and their norm in y's last entry.
// Only this fit can take the adjoint of that pass.
func (f *Fit) Forward(y []float64, weights []float32) {
	f.tape.weights = Weights{f.tape.sizes, weights}
	f.choose()
	defer f.addTime(time.Now())
	if f.isTaped = f.card == nil || f.withdraw(f.card.forward(y)); f.isTaped {
		f.forward(y)
	}
	f.setNorm(y)
}

// Adjoint sets gradient to that of dy·y, at the last forward pass.
func (f *Fit) Adjoint(gradient []float32, dy []float64) {
	defer f.addTime(time.Now())
	if f.card != nil && !f.withdraw(f.card.adjoint(gradient, dy)) {
		return
	}
	if !f.isTaped {
		f.forward(make([]float64, f.Size()))
	}
	f.adjoint(gradient, dy)
}

func (f *Fit) forward(y []float64) {
	t, b := f.tape, Batch{Points: f.count()}
	f.squares = slices.Grow(f.squares[:0], b.tiles())[:b.tiles()]
	f.gradient.resize(len(t.tiles)+b.tiles(), len(t.weights.Flat))
	t.forwardAfter(b.tiles(), y, func(worker, i int) {
		tile, gradient := f.own.load(worker, t.sizes, b, i, f.At), Weights{t.sizes, f.gradient.cleared(len(t.tiles) + i)}
		// Samples that are held out have no weight.
		if f.squares[i] = f.compare(tile.forward(t.weights), tile.first); f.squares[i] != 0 {
			tile.backward(t.weights, tile.outputs(), nil, gradient.addDots)
		}
	})
}

// compare takes the outputs at the samples from the first given on, and returns their
// weighted sum of squared errors. It replaces them with half the adjoint of that.
func (f *Fit) compare(out matrix, first int) (squares float64) {
	first = min(first, f.count())
	points := min(out.Columns, f.count()-first)
	for output := range out.Rows {
		row := out.Row(output)
		errors, targets, weights := f.Errors[output][first:][:points], f.Targets[output][first:], f.Weights[output][first:]
		for p := range errors {
			e := float64(row[p]) - targets[p]
			errors[p], row[p], squares = e, float32(weights[p]*e), squares+weights[p]*e*e
		}
		clear(row[points:])
	}
	return squares
}

// setNorm adds the tiles up in turn, so that any empty ones at the end change nothing.
func (f *Fit) setNorm(y []float64) {
	sum := 0.0
	for _, squares := range f.squares {
		sum += squares
	}
	f.norm = math.Sqrt(sum)
	y[f.tape.Size()] = f.norm
}

func (f *Fit) adjoint(gradient []float32, dy []float64) {
	f.weighSamples(&f.gradient, dy)
	f.tape.adjoint(gradient, &f.gradient, dy)
}

// weighSamples sets the factors of the samples' parts of a gradient.
func (f *Fit) weighSamples(sums *partialSums, dy []float64) {
	factors := sums.factors.Row(0)[len(f.tape.tiles):]
	if clear(factors); f.norm != 0 {
		for i := range factors {
			factors[i] = float32(dy[f.tape.Size()] / f.norm)
		}
	}
}
