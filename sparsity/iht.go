package sparsity

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/deepmod-go/deepmod/internal/linalg"
)

// IHT is iterative hard thresholding under stability selection, with a fit on the
// support after each step, as in PDE-STRIDE (Maddu et al. 2019).
type IHT struct {
	Stability
	// The thresholds are 20 values over Decades, from where the first column enters. Zero means 1.
	Decades float64
}

// Select implements [Estimator].
func (h IHT) Select(ctx context.Context, x mat.Matrix, y mat.Vector, rng *rand.Rand) (Selection, error) {
	const maxSteps = 30 // a cycle would go on for ever
	d, err := newDesign(x, y)
	if err != nil {
		return Selection{}, err
	}
	p := d.gram.Rows - 1
	thresholds := falling(floats.Norm(correlations(d.gram), math.Inf(1)), 20, cmp.Or(h.Decades, 1))
	return h.stableSet(h.resample(ctx, d, thresholds, rng, func(gram linalg.Matrix, _ float64, _ func(Support)) (supports []Support) {
		var support Support
		coefficients := make([]float64, p)
		for _, threshold := range thresholds {
			for range maxSteps {
				next := above(gradientStep(gram, coefficients), threshold)
				if slices.Equal(next, support) {
					break
				}
				support, coefficients = next, ridgeOn(gram, next, noRidge)
			}
			supports = append(supports, support)
		}
		return supports
	}))
}

// gradientStep moves each coefficient to where it would fit best if the others stayed.
func gradientStep(gram linalg.Matrix, coefficients []float64) []float64 {
	moved, p := slices.Clone(coefficients), len(coefficients)
	for j := range moved {
		if row := gram.Row(j); row[j] > 0 {
			moved[j] += (row[p] - floats.Dot(row[:p], coefficients)) / row[j]
		}
	}
	return moved
}
