package autodiff

import (
	"github.com/deepmod-go/deepmod/internal/kernel"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// JetsOn evaluates the network where at[i][p] is input i of point p, and keeps no tape. The result
// is indexed by output, then by channel as in [Batch], then by point. The pool may be nil.
func (w Weights) JetsOn(pool *parallel.Pool, at [][]float64, series ...Series) [][][]float64 {
	b := Batch{len(at[0]), series}
	jets := make([][][]float64, w.Sizes[w.Layers()])
	for output := range jets {
		for range b.Channels() {
			jets[output] = append(jets[output], make([]float64, b.Points))
		}
	}
	own := make(rovingTiles, pool.Workers())
	pool.Run(b.tiles(), func(worker, i int) {
		tile := own.load(worker, w.Sizes, b, i, at)
		tile.writeAll(tile.forward(w), func(output, channel int) []float64 { return jets[output][channel] })
	})
	return jets
}

// rovingTiles has a tile for each worker, which serves for any of a batch's in turn.
type rovingTiles []*tile

// load returns a worker's tile as the i-th of a batch, with its inputs. Only the batch's points may change between calls.
func (r rovingTiles) load(worker int, sizes []int, b Batch, i int, at [][]float64) *tile {
	if r[worker] == nil || r[worker].room < min(b.Points, b.tilePoints()) {
		r[worker] = newTile(b, 0)
		r[worker].settle(kernel.Aligned[float32](r[worker].size(sizes)), sizes, b)
	}
	t := r[worker]
	t.first, t.points = i*b.tilePoints(), min(b.tilePoints(), b.Points-i*b.tilePoints())
	for l := range t.inputs {
		t.inputs[l].Columns, t.cosines[l].Columns = t.columns(), t.columns()
	}
	t.setPoints(at)
	return t
}
