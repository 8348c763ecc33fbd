package sparsity

import (
	"math/rand/v2"
	"slices"

	"github.com/deepmod-go/deepmod/internal/linalg"
)

// A half is a half-sample that has been drawn. It returns both triangles of
// its Gram matrix, which is good until the same worker asks for another.
type half func(worker int) linalg.Matrix

// sampler returns a way to draw half-samples.
func (s Stability) sampler(d design, rng *rand.Rand) func(*rand.Rand) half {
	const manyRows, groups = 10_000, 128
	switch n := d.columns.Columns; {
	case s.Blocks > 0:
		return blockSampler(d, d.parts(min(s.Blocks, n), nil, s.Pool))
	case n >= max(manyRows, groups*d.gram.Rows/2):
		// Half of some random groups is a random half of the rows, and they are then read only once.
		return blockSampler(d, d.parts(groups, rng.Perm(n), s.Pool))
	}
	return rowSampler(d.columns, s.Pool.Workers())
}

// blockSampler draws half of some blocks at a time.
func blockSampler(d design, blocks []linalg.Matrix) func(*rand.Rand) half {
	count := len(blocks)
	return func(rng *rand.Rand) half {
		rng.Shuffle(count, func(i, j int) { blocks[i], blocks[j] = blocks[j], blocks[i] })
		omitted := slices.Clone(blocks[:count/2])
		return func(int) linalg.Matrix { return d.without(omitted...) }
	}
}

// rowSampler draws half of the rows at a time, without replacement.
func rowSampler(columns linalg.Matrix, workers int) func(*rand.Rand) half {
	n := columns.Columns
	gathered, grams := make([]linalg.Matrix, workers), make([]linalg.Matrix, workers)
	return func(rng *rand.Rand) half {
		// Selection sampling keeps the rows in order, which suits the cache.
		rows := make([]int, 0, n/2)
		for i := range n {
			if rng.IntN(n-i) < n/2-len(rows) {
				rows = append(rows, i)
			}
		}
		return func(worker int) linalg.Matrix {
			gathered[worker] = gathered[worker].Reshaped(columns.Rows, n/2)
			for j := range columns.Rows {
				gather(gathered[worker].Row(j), columns.Row(j), rows)
			}
			grams[worker] = gramOf(grams[worker], gathered[worker])
			return grams[worker]
		}
	}
}
