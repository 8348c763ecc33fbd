package training

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/spatial/kdtree"

	"github.com/deepmod-go/deepmod/internal/parallel"
)

// neighbourhood is how many neighbours a sample is compared with.
const neighbourhood = 8

// shared estimates the part of the errors' variance that neighbours have in
// common, which independent noise would not, and the standard error of that.
func shared(errors []float64, neighbours [][]int) (variance, stdError float64) {
	return sharedBy(neighbourhood, errors, neighbours)
}

// adjacent is how many neighbours lie next to a reading, along the axis that is read most densely.
const adjacent = 2

// sharedBy is [shared] for some of the nearest neighbours.
func sharedBy(nearest int, errors []float64, neighbours [][]int) (variance, stdError float64) {
	squares, pairs := 0.0, 0.0
	for i, e := range errors {
		for _, j := range neighbours[i][:min(nearest, len(neighbours[i]))] {
			product := e * errors[j]
			variance, squares, pairs = variance+product, squares+product*product, pairs+1
		}
	}
	// Nearly every pair is met from both ends.
	return variance / pairs, math.Sqrt(2*squares) / pairs
}

// nearest lists each point's k nearest neighbours, the nearest first.
func nearest(at [][]float64, k int, rng *rand.Rand, pool *parallel.Pool) [][]int {
	points, index := make(kdtree.Points, len(at[0])), map[*float64]int{}
	for i := range points {
		for _, coordinate := range at {
			// A grid is full of ties, which the tree would break by its own chance.
			points[i] = append(points[i], coordinate[i]+1e-6*rng.Float64())
		}
		index[&points[i][0]] = i
	}
	tree, neighbours := kdtree.New(points, false), make([][]int, len(points))
	pool.Run(len(points), func(_, task int) {
		keeper, i := kdtree.NewNKeeper(k+1), index[&points[task][0]]
		tree.NearestSet(keeper, points[task])
		for _, found := range keeper.Heap[1:] {
			neighbours[i] = append(neighbours[i], index[&found.Comparable.(kdtree.Point)[0]])
		}
	})
	return neighbours
}

// nearestReadings lists, for each reading, the nearest others of its field.
func (r record) nearestReadings(rng *rand.Rand, pool *parallel.Pool) (all [][]int) {
	var own [][]int
	for f := range r.fieldCount() {
		if f == 0 || !slices.Equal(r.of(f, r.places), r.of(f-1, r.places)) {
			own = nearest(r.placesOf(f), neighbourhood, rng, pool)
		}
		for _, neighbours := range own {
			shifted := make([]int, len(neighbours))
			for k, i := range neighbours {
				shifted[k] = r.starts[f] + i
			}
			all = append(all, shifted)
		}
	}
	return all
}
