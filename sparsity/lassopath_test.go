package sparsity

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/deepmod-go/deepmod/internal/linalg"
)

// The Lasso's minimiser is the one point where each column's correlation with the
// residual is λ/weight times its coefficient's sign, or less if that is zero.
func TestLassoPathMeetsTheOptimalityConditions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng, p := newRand(rapid.Uint64().Draw(t, "seed")), rapid.IntRange(3, 20).Draw(t, "columns")
		x, y := correlated(rng, rapid.IntRange(8, 60).Draw(t, "rows"), p, 0.5, 1, -2)
		if rapid.Bool().Draw(t, "repeat a column") {
			x.SetCol(p-1, mat.Col(nil, 0, x))
		}
		var both mat.Dense
		both.Augment(x, y)
		gram, weights := linalg.NewMatrix(p+1, p+1), make([]float64, p)
		mat.NewDense(p+1, gram.Stride, gram.Data).Slice(0, p+1, 0, p+1).(*mat.Dense).Mul(both.T(), &both)
		for j := range weights {
			weights[j] = 0.1 + rng.Float64()
		}

		path := newLassoPath(gram, weights)
		for lambda := 300.0; lambda > 0.01; lambda /= 2 {
			for path.advance(lambda) {
			}
			beta := mat.NewVecDense(p, nil)
			for i, j := range path.active {
				beta.SetVec(j, path.intercept[i]-lambda*path.slope[i])
			}
			var residual, correlations mat.VecDense
			residual.MulVec(x, beta)
			residual.SubVec(y, &residual)
			correlations.MulVec(x.T(), &residual)
			for j, weight := range weights {
				got := correlations.AtVec(j) * weight / lambda
				if b := beta.AtVec(j); math.Abs(got) > 1+1e-6 || b != 0 && math.Abs(got-math.Copysign(1, b)) > 1e-6 {
					t.Fatalf("at λ = %g, column %d has the coefficient %g and the subgradient %g", lambda, j, b, got)
				}
			}
		}
	})
}
