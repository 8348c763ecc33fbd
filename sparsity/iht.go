package sparsity

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/deepmod-go/deepmod/internal/linalg"
)

// IHT is iterative hard thresholding under stability selection, with a fit on the
// support after each step, as in PDE-STRIDE (Maddu et al. 2019). It only finds a
// local minimum, so it starts from a ridge fit.
type IHT struct {
	Stability
	// The thresholds are 20 values over Decades, from where the first column enters. Zero means 1.
	Decades float64
}

// Select implements [Estimator].
func (h IHT) Select(ctx context.Context, x mat.Matrix, y mat.Vector, rng *rand.Rand) (Selection, error) {
	const maxSteps = 50 // a cycle would go on for ever
	d, err := newDesign(x, y)
	if err != nil {
		return Selection{}, err
	}
	thresholds := falling(floats.Norm(correlations(d.gram), math.Inf(1)), 20, cmp.Or(h.Decades, 1))
	// The longest step that is stable is 2 over the largest eigenvalue.
	rate := 2 / largestEigenvalue(d.gram)
	return h.stableSet(h.resample(ctx, d, thresholds, rng, trace(func(gram linalg.Matrix, rows float64, _ func(Support)) (supports []Support) {
		scale := d.rows() / rows
		start := linalg.Ridge(gram, func(int) float64 { return 0.01 })
		fits := map[string][]float64{} // the thresholds pass through many of the same supports
		for _, threshold := range thresholds {
			support, coefficients := Support{-1}, start
			for range maxSteps {
				next := above(gradientStep(gram, coefficients, scale*rate), threshold)
				if slices.Equal(next, support) {
					break
				}
				if support = next; fits[next.key()] == nil {
					fits[next.key()] = ridgeOn(gram, next, noRidge)
				}
				coefficients = fits[next.key()]
			}
			supports = append(supports, support)
		}
		return supports
	}).always))
}

// gradientStep moves the coefficients down the slope of half the misfit.
func gradientStep(gram linalg.Matrix, coefficients []float64, rate float64) []float64 {
	moved, p := slices.Clone(coefficients), len(coefficients)
	for j := range moved {
		moved[j] += rate * (gram.Row(j)[p] - floats.Dot(gram.Row(j)[:p], coefficients))
	}
	return moved
}

// largestEigenvalue is that of the Gram matrix of a design's columns, and at least 1.
func largestEigenvalue(gram linalg.Matrix) float64 {
	var eigen mat.EigenSym
	p := gram.Rows - 1
	columns := &mat.SymDense{}
	columns.SetRawSymmetric(blas64.Symmetric{N: p, Stride: gram.Stride, Uplo: blas.Upper, Data: gram.Data})
	if !eigen.Factorize(columns, false) {
		return float64(p) // which bounds it
	}
	return max(slices.Max(eigen.Values(nil)), 1)
}
