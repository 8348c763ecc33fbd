package patchwork

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/internal/spline"
	"github.com/deepmod-go/deepmod/library/stencil"
)

// roughOrder is the derivative that smoothing keeps small. A wave of k radians
// to a point is multiplied by 1/(1 + (k/cutoff)^8).
const roughOrder = 4

// Smooth returns a patch of penalised splines through a grid, which has two points or more
// along each axis. Waves of cutoffs[c] radians to a point along axis c are halved, and
// shorter ones removed.
func Smooth(g dataset.Grid, cutoffs []float64) Patch { return SmoothOn(nil, g, cutoffs) }

// SmoothOn is [Smooth] on a pool's cores, with the same result.
func SmoothOn(pool *parallel.Pool, g dataset.Grid, cutoffs []float64) Patch {
	knots, values, outer := make([][]float64, len(g.Axes)), g.Fields, 1
	for c, axis := range g.Axes {
		var b bSplines
		b, values = smoothAlong(pool, axis, min(max(cutoffs[c], 4/float64(len(axis))), 5), values, outer)
		knots[c], outer = b.Knots, outer*b.Size()
	}
	return Splines(knots, values)
}

// smoothAlong turns each field's values along an axis into the coefficients of B-splines.
// outer counts the combinations of the axes before it.
func smoothAlong(pool *parallel.Pool, axis []float64, cutoff float64, fields [][]float64, outer int) (bSplines, [][]float64) {
	n := len(axis)
	pieces := min(int(math.Ceil(float64(n-1)*cutoff/2.5)), n-1)
	b := bSplines{make(spline.Knots, pieces+1)}
	for i := range b.Knots {
		point, part := i*(n-1)/pieces, float64(i*(n-1)%pieces)/float64(pieces)
		b.Knots[i] = axis[point] + part*(axis[min(point+1, n-1)]-axis[point])
	}
	normal := linalg.NewNarrowBand(b.Size(), spline.Degree)
	add := func(r *spline.Row, weight float64) {
		for i, share := range r.Weights {
			floats.AddScaled(normal.Row(r.First + i)[r.First:][:len(r.Weights)], weight*share, r.Weights[:])
		}
	}
	// The penalty measures lengths in points, so that it follows an uneven axis.
	const nodes = 4
	order := min(roughOrder, n)
	points, lengths := b.Nodes(nodes)
	for i, x := range points {
		step := (b.Knots[i/nodes+1] - b.Knots[i/nodes]) * float64(pieces) / float64(n-1)
		r := b.At(x, order)
		floats.Scale(math.Pow(step/cutoff, float64(order)), r.Weights[:])
		add(&r, lengths[i]/step)
	}

	inner, sums := len(fields[0])/outer/n, make([][]float64, len(fields))
	pool.Run(len(sums), func(_, f int) { sums[f] = make([]float64, outer*b.Size()*inner) })
	// Some thousands of rows at a time keep both them and the values in the cache.
	rows := make([]spline.Row, 0, min(n, 4096))
	if inner > 1 {
		rows = make([]spline.Row, 0, n)
	}
	for from := 0; from < n; from += len(rows) {
		rows = rows[:min(cap(rows), n-from)]
		for i := range rows {
			rows[i] = b.At(axis[from+i], 0)
			add(&rows[i], 1)
		}
		spread := spreader(rows, b.Size(), inner)
		pool.Run(len(fields), func(_, f int) {
			for o := range outer {
				spread(sums[f][o*b.Size()*inner:][:b.Size()*inner], fields[f][(o*n+from)*inner:][:len(rows)*inner])
			}
		})
	}
	normal.Factorise()
	pool.Run(len(sums), func(_, f int) {
		for slab := range slices.Chunk(sums[f], b.Size()*inner) {
			normal.Solve(slab)
		}
	})
	return b, sums
}

// spreader returns what gives each point's run of inner values to its B-splines. It adds
// single values to their sums, and sets the sums of longer runs, which need all the rows at once.
func spreader(rows []spline.Row, splines, inner int) func(sums, values []float64) {
	if inner > 1 {
		s := stencil.Stencil{Inputs: splines}
		for i := range rows {
			s.Rows = append(s.Rows, stencil.Row{First: rows[i].First, Weights: rows[i].Weights[:]})
		}
		s = s.Transposed()
		return func(sums, values []float64) { stencil.ApplyTo(sums, values, s) }
	}
	return func(sums, values []float64) {
		for i, value := range values {
			r := &rows[i]
			to := (*[spline.Degree + 1]float64)(sums[r.First:])
			for k := range to {
				to[k] += value * r.Weights[k]
			}
		}
	}
}
