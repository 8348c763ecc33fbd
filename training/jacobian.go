package training

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/autodiff"
	"github.com/deepmod-go/deepmod/internal/kernel"
	"github.com/deepmod-go/deepmod/internal/linalg"
)

// freeWeights are the weights of a network that a linearisation lets move. Each of
// those from sampled on stands for several, and its derivative is scaled by boost.
type freeWeights struct {
	free    []autodiff.Parameter
	sampled int
	boost   float64
}

// chooseFree frees a number of weights: the outer layers, the biases, and a random share of the rest.
func chooseFree(sizes []int, count int, rng *rand.Rand) (f freeWeights) {
	var inner []autodiff.Parameter
	for layer := range len(sizes) - 1 {
		for row := range sizes[layer] + 1 {
			for column := range sizes[layer+1] {
				p := autodiff.Parameter{Layer: layer, Row: row, Column: column}
				if layer == 0 || layer == len(sizes)-2 || row == sizes[layer] {
					f.free = append(f.free, p)
				} else {
					inner = append(inner, p)
				}
			}
		}
	}
	f.sampled = len(f.free)
	count = min(max(count-f.sampled, count/2), len(inner))
	f.boost = math.Sqrt(float64(len(inner)) / float64(count))
	for i, p := range inner { // selection sampling keeps them in order, which suits the cache
		if rng.IntN(len(inner)-i) < count {
			f.free = append(f.free, p)
			count--
		}
	}
	return f
}

// A workspace is the large memory that one linearisation after another reuses.
type workspace struct {
	stack      linalg.Matrix // J's columns, and then those of the projection
	regression linalg.Regression
}

// A block is a run of the loss's rows: some readings of one field, or one equation at the points.
type block struct {
	from, size int
	// differentiate writes J for these rows.
	differentiate func(jacobian linalg.Matrix)
}

// passRows is about the most rows of J that are in memory at a time.
const passRows = 8192

func (n network) balance(w *window, m menu, at *lineariser) *balance {
	r := n.rowsAt(w, law{menu: m}, at.points)
	jets := make([]float64, r.tape.Size())
	r.tape.Forward(jets, n.Flat)
	r.evaluateTerms(jets)
	return r.balance
}

// rowsAt returns the rows of a law at some points.
func (n network) rowsAt(w *window, l law, points [][]float64) *rows {
	r := newRows(w.problem, n.Sizes, l, layout{points: len(points[0])}, w.pool)
	r.setPoints(points)
	return r
}

func (n network) project(ctx context.Context, w *window, near law, b *balance, at *lineariser, weight float64) (projection, error) {
	free, points := len(at.free), len(at.points[0])
	scales := slices.Repeat([]float64{math.Sqrt(weight / float64(len(b.sides)*points))}, points)
	result := at.targets(w, b, n.fieldsAt(w.record, w.pool), scales, free)
	passes := inPasses(slices.Concat(n.readingBlocks(w, at), n.equationBlocks(w, near, at, scales)))

	w.work += float64((free+result.Rows)*(free+3*result.Rows)) * float64(result.Columns) / 1.2e7
	w.scratch.regression.Reset(free + result.Rows)
	for _, pass := range passes {
		if err := w.scratch.regression.Add(ctx, at.load(w, pass, result), w.pool); err != nil {
			return projection{}, err
		}
	}
	moves, damping := w.scratch.regression.Fit(free, 1e-9, w.pool)
	for i, pass := range slices.Backward(passes) {
		if i < len(passes)-1 {
			at.load(w, pass, result)
		}
		stack := w.scratch.stack
		left := stack.RowRange(free, stack.Rows)
		linalg.Subtract(left, moves, stack.RowRange(0, free), w.pool)
		eachBlock(pass, func(b block, first int) {
			for j := range left.Rows {
				copy(result.Row(j)[b.from:][:b.size], left.Row(j)[first:])
			}
		})
	}
	// The ridge's penalty on the move is part of the misfit, so it gets rows too.
	for j := range result.Rows {
		floats.ScaleTo(result.Row(j)[result.Columns-free:], math.Sqrt(damping), moves.Row(j))
	}
	return result, ctx.Err()
}

func (n network) readingBlocks(w *window, at *lineariser) (blocks []block) {
	for f := range w.fields {
		for from := w.starts[f]; from < w.starts[f+1]; from += passRows {
			size := min(passRows, w.starts[f+1]-from)
			blocks = append(blocks, block{from, size, func(jacobian linalg.Matrix) {
				tape := autodiff.NewTape(n.Sizes, w.pool, autodiff.Batch{Points: size})
				tape.SetPoints(0, pickPoints(w.at, w.places[from:][:size]))
				jets := make([]float64, tape.Size())
				tape.Forward(jets, n.Flat)
				clear(jets)
				for i := range size {
					tape.Channel(jets, 0, f, 0)[i] = w.scaleAt(from + i)
				}
				tape.Jacobian([]linalg.Matrix{jacobian}, jets, at.free)
			}})
		}
	}
	return blocks
}

func (n network) equationBlocks(w *window, near law, at *lineariser, scales []float64) (blocks []block) {
	r := n.rowsAt(w, near, at.points)
	jets := make([]float64, r.tape.Size())
	r.tape.Forward(jets, n.Flat)
	r.evaluateTerms(jets)
	for e := range r.sides {
		blocks = append(blocks, block{len(w.values) + e*r.points, r.points, func(jacobian linalg.Matrix) {
			only := make([]float64, r.Size())
			copy(r.part(only, e), scales)
			r.Adjoint(jets, only)
			r.tape.Jacobian([]linalg.Matrix{jacobian}, jets, at.free)
		}})
	}
	return blocks
}

// inPasses groups blocks, as many at a time as there is room for.
func inPasses(blocks []block) (passes [][]block) {
	size := 0
	for _, b := range blocks {
		if size += b.size; len(passes) == 0 || size > 3*passRows/2 {
			passes, size = append(passes, nil), b.size
		}
		passes[len(passes)-1] = append(passes[len(passes)-1], b)
	}
	return passes
}

// eachBlock shows visit where each block of a pass starts in the stack, and returns where they end.
func eachBlock(pass []block, visit func(b block, first int)) (end int) {
	for _, b := range pass {
		visit(b, end)
		end += kernel.Padded[float32](b.size)
	}
	return end
}

// load fills the window's stack with one pass's part of J and of the targets.
func (f freeWeights) load(w *window, pass []block, targets linalg.Matrix) linalg.Matrix {
	free := len(f.free)
	stack := w.scratch.stack.Reshaped(free+targets.Rows, eachBlock(pass, func(block, int) {}))
	stack.RowRange(free, stack.Rows).Clear()
	eachBlock(pass, func(b block, first int) {
		b.differentiate(stack.RowRange(0, free).ColumnRange(first, stack.Columns))
		for j := range targets.Rows {
			copy(stack.Row(free + j)[first:], targets.Row(j)[b.from:][:b.size])
		}
	})
	w.pool.Run(free-f.sampled, func(_, i int) { floats.Scale(f.boost, stack.Row(f.sampled+i)) })
	w.scratch.stack = stack
	return stack
}
