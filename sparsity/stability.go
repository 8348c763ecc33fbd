package sparsity

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/linalg"
)

// Stability is stability selection with error control (Meinshausen and
// Bühlmann 2010). The zero value has the paper's settings.
type Stability struct {
	// Resamples is the number of half-samples. Zero means 40.
	Resamples int
	// Threshold is the frequency that a stable column exceeds. Zero means 0.9.
	Threshold float64
	// MaxFalsePositives is EVmax, the bound on the expected number of wrongly
	// chosen columns. Zero means 3.
	MaxFalsePositives float64
	// MaxColumns ends a resample's path once it has chosen that many. Zero means all.
	MaxColumns int
}

// run follows a path on each half-sample. The penalties fall, and are per row, as in equation 7.
func (s Stability) run(
	ctx context.Context, columns linalg.Matrix, lambdas []float64, rng *rand.Rand, start func(gram linalg.Matrix) *lassoPath,
) (Selection, error) {
	p, resamples := columns.Rows-1, cmp.Or(s.Resamples, 40)
	var selection Selection
	for _, lambda := range lambdas {
		selection.Path = append(selection.Path, PathPoint{Lambda: lambda, Frequency: make([]float64, p)})
	}
	halves := newHalfSampler(columns)
	for range resamples {
		if err := ctx.Err(); err != nil {
			return Selection{}, err
		}
		// Rounding could make a path cycle, so it gets a generous number of knots.
		path, knots := start(halves.gram(rng)), 8*p
		for _, point := range selection.Path {
			for ; knots > 0 && len(path.active) < cmp.Or(s.MaxColumns, p+1) && path.advance(point.Lambda*float64(halves.half.Columns)); knots-- {
				selection.Visited = append(selection.Visited, path.support())
			}
			for _, j := range path.active {
				point.Frequency[j]++
			}
		}
	}
	slices.SortFunc(selection.Visited, slices.Compare)
	selection.Visited = slices.CompactFunc(selection.Visited, slices.Equal)
	for _, point := range selection.Path {
		for j := range point.Frequency {
			point.Frequency[j] /= float64(resamples)
		}
	}
	s.decide(&selection)
	return selection, nil
}

// decide applies equations 8 and 9 to the frequencies.
func (s Stability) decide(selection *Selection) {
	threshold, p := cmp.Or(s.Threshold, 0.9), len(selection.Path[0].Frequency)
	selection.Probability = make([]float64, p)
	for i := range selection.Path {
		point := &selection.Path[i]
		chosen := floats.Sum(point.Frequency)
		point.FalsePositives = chosen * chosen / ((2*threshold - 1) * float64(p))
		if point.FalsePositives <= cmp.Or(s.MaxFalsePositives, 3) {
			for j, frequency := range point.Frequency {
				selection.Probability[j] = max(selection.Probability[j], frequency)
			}
		}
	}
	for j, probability := range selection.Probability {
		if probability > threshold {
			selection.Support = append(selection.Support, j)
		}
	}
}

// A halfSampler draws half of the rows at a time, without replacement.
type halfSampler struct {
	columns, half, products linalg.Matrix
	rows                    []int
}

func newHalfSampler(columns linalg.Matrix) *halfSampler {
	return &halfSampler{
		columns:  columns,
		half:     linalg.NewMatrix(columns.Rows, columns.Columns/2),
		products: linalg.NewMatrix(columns.Rows, columns.Rows),
		rows:     make([]int, columns.Columns/2+1),
	}
}

// gram returns both triangles of the Gram matrix of a new half-sample.
func (h *halfSampler) gram(rng *rand.Rand) linalg.Matrix {
	// Selection sampling keeps the rows in order, which suits the cache.
	taken, n := 0, h.columns.Columns
	for i := range n {
		h.rows[taken] = i
		if rng.IntN(n-i) < h.half.Columns-taken {
			taken++
		}
	}
	for j := range h.columns.Rows {
		from, to := h.columns.Row(j), h.half.Row(j)
		for i, row := range h.rows[:len(to)] {
			to[i] = from[row]
		}
	}
	linalg.Gram(h.products, h.half)
	for i := range h.products.Rows {
		for j, product := range h.products.Row(i)[:i] {
			h.products.Row(j)[i] = product
		}
	}
	return h.products
}
