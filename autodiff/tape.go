package autodiff

import (
	"github.com/deepmod-go/deepmod/internal/kernel"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// A Tape runs a network over batches of points, and keeps what the adjoint
// needs. Its results do not depend on the number of workers.
//
// The jets of all the batches form one vector; [Tape.Channel] finds its parts.
type Tape struct {
	sizes    []int
	batches  []Batch
	starts   []int // of each batch in the vector of jets, and its end
	tiles    []*tile
	homes    []int // has the worker that ran each tile forward
	pool     *parallel.Pool
	weights  Weights     // those of the last forward pass
	scratch  [][2]matrix // for each worker
	gradient partialSums
}

// NewTape prepares for a network of the given [Weights.Sizes]. The pool may be nil.
func NewTape(sizes []int, pool *parallel.Pool, batches ...Batch) *Tape {
	t := &Tape{sizes: sizes, batches: batches, pool: pool, starts: []int{0}, scratch: make([][2]matrix, pool.Workers())}
	ends := []int{0}
	for i, b := range batches {
		t.starts = append(t.starts, t.starts[i]+sizes[len(sizes)-1]*b.Channels()*b.Points)
		for first := 0; first < b.Points; first += b.tilePoints() {
			next := newTile(b, first)
			next.batch = i
			t.tiles, ends = append(t.tiles, next), append(ends, ends[len(t.tiles)]+next.size(sizes))
		}
	}
	t.homes = make([]int, len(t.tiles))
	// One array for all gets huge pages, and a prefetch past a matrix finds no hole, which would be slow.
	all := kernel.Aligned[float32](ends[len(t.tiles)])
	pool.Run(len(t.tiles), func(_, i int) { t.tiles[i].settle(all[ends[i]:ends[i+1]], sizes, batches[t.tiles[i].batch]) })
	return t
}

// Size is the length of the vector of jets.
func (t *Tape) Size() int { return t.starts[len(t.batches)] }

// Channel returns the part of a vector of jets that holds one channel of one
// output, with an entry for each point of the batch.
func (t *Tape) Channel(jets []float64, batch, output, channel int) []float64 {
	return jets[t.Offset(batch, output, channel):][:t.batches[batch].Points]
}

func (t *Tape) channelsOf(jets []float64, batch int) func(output, channel int) []float64 {
	return func(output, channel int) []float64 { return t.Channel(jets, batch, output, channel) }
}

// Offset returns where that part starts.
func (t *Tape) Offset(batch, output, channel int) int {
	b := t.batches[batch]
	return t.starts[batch] + (output*b.Channels()+channel)*b.Points
}

// SetPoints places a batch's points: at[i][p] is input i of point p. Any beyond those stay where they are.
func (t *Tape) SetPoints(batch int, at [][]float64) {
	for _, tile := range t.tiles {
		if tile.batch == batch {
			tile.setPoints(at)
		}
	}
}

// Forward fills jets with the values and derivatives of the network whose
// [Weights.Flat] is given. The weights must not change before the adjoint is taken.
func (t *Tape) Forward(jets []float64, weights []float32) {
	t.weights = Weights{t.sizes, weights}
	t.forwardAfter(0, jets, nil)
}

// forwardAfter runs some other tasks in the same batch as the tape's tiles. Those go first, so as not to push these out of the cache.
func (t *Tape) forwardAfter(others int, jets []float64, other func(worker, task int)) {
	t.pool.Run(others+len(t.tiles), func(worker, task int) {
		if task < others {
			other(worker, task)
			return
		}
		tile := t.tiles[task-others]
		tile.writeAll(tile.forward(t.weights), t.channelsOf(jets, tile.batch))
		t.homes[task-others] = worker
	})
}

// Adjoint sets gradient to that of dJets·jets with respect to the weights of
// the last forward pass.
func (t *Tape) Adjoint(gradient []float32, dJets []float64) {
	t.gradient.resize(len(t.tiles), len(gradient))
	t.adjoint(gradient, &t.gradient, dJets)
}

// adjoint fills the first of some parts, and adds them all up.
func (t *Tape) adjoint(gradient []float32, parts *partialSums, dJets []float64) {
	t.eachTile(func(worker, i int) {
		t.backward(worker, t.tiles[i], dJets, Weights{t.sizes, parts.cleared(i)}.addDots)
	})
	parts.sum(kernel.Active(), gradient)
}

// Jacobian is [Tape.Adjoint] before the sum over the points, for some of the
// weights. jacobians[b] gets a row for each parameter and a column for each
// point of batch b, and zeros up to the end of the last block of 16 columns.
func (t *Tape) Jacobian(jacobians []kernel.Matrix[float64], dJets []float64, parameters []Parameter) {
	t.eachTile(func(worker, i int) {
		tile := t.tiles[i]
		out := jacobians[tile.batch].ColumnRange(tile.first, tile.first+kernel.Padded[float32](tile.points))
		t.backward(worker, tile, dJets, func(layer int, in, d matrix) {
			for row, p := range parameters {
				if p.Layer == layer {
					kernel.Contract(out.Row(row), in.Row(p.Row), d.Row(p.Column), len(tile.factorials))
				}
			}
		})
	})
}

// eachTile gives each worker the tiles that it ran last, from the latest on, which may still be in its cache.
func (t *Tape) eachTile(run func(worker, i int)) {
	t.pool.RunBack(t.homes, run)
}

func (t *Tape) backward(worker int, tile *tile, dJets []float64, visit func(layer int, in, d matrix)) {
	scratch := &t.scratch[worker]
	scratch[0] = scratch[0].Reshaped(t.sizes[len(t.sizes)-1], tile.columns())
	tile.readAll(scratch[0], t.channelsOf(dJets, tile.batch))
	tile.backward(t.weights, scratch[0], scratch, visit)
}
