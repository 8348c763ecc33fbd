package sparsity

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

func TestFitAgreesWithGonum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y := correlated(newRand(rapid.Uint64().Draw(t, "seed")), 40, 9, 1, 2, -1)
		support := Support{}.With(rapid.SliceOfN(rapid.IntRange(0, 8), 1, 6).Draw(t, "support")...)
		problem, err := NewLeastSquares(x, y)
		if err != nil {
			t.Fatal(err)
		}
		fit, chosen := problem.Fit(support), mat.NewDense(40, len(support), nil)
		for i, j := range support {
			chosen.SetCol(i, mat.Col(nil, j, x))
		}
		var want, residual mat.VecDense
		if err := want.SolveVec(chosen, y); err != nil {
			t.Fatal(err)
		}
		residual.MulVec(chosen, &want)
		residual.SubVec(y, &residual)
		if !floats.EqualApprox(fit.Coefficients, want.RawVector().Data, 1e-9) || math.Abs(fit.Residual-mat.Dot(&residual, &residual)) > 1e-8 {
			t.Errorf("got %v, want %v", fit, want.RawVector().Data)
		}

		var identity mat.Dense
		root := mat.NewDense(len(support), len(support), slices.Concat(fit.Root...))
		identity.Product(root, root.T(), chosen.T(), chosen)
		if !mat.EqualApprox(&identity, mat.NewDiagDense(len(support), slices.Repeat([]float64{1}, len(support))), 1e-9) {
			t.Errorf("the root gives no inverse:\n%v", mat.Formatted(&identity))
		}

		_, with := problem.Additions(support)
		for j, got := range with {
			if want := problem.Fit(support.With(j)).Residual; math.Abs(got-want) > 1e-8 {
				t.Errorf("adding column %d leaves %g, want %g", j, got, want)
			}
		}
	})
}

func TestSearchAgreesWithTryingEverySupport(t *testing.T) {
	const columns = 9
	for seed := range uint64(20) {
		problem, err := NewLeastSquares(correlated(newRand(seed), 30, columns, 1, 1, -1, 0.5, 0.3))
		if err != nil {
			t.Fatal(err)
		}
		search := Search{Variance: 1, Costs: slices.Repeat([]float64{3}, columns), Require: Support{7}, Forbid: Support{1}, MaxColumns: 4, Beam: 8}
		want := Candidate{Score: math.Inf(1)}
		for bits := range 1 << columns {
			support := slices.DeleteFunc(Support{0, 1, 2, 3, 4, 5, 6, 7, 8}, func(j int) bool { return bits>>j&1 == 0 })
			score := problem.Fit(support).Residual + 3*float64(len(support))
			if len(support) <= 4 && bits>>7&1 == 1 && bits>>1&1 == 0 && score < want.Score {
				want = Candidate{support, score}
			}
		}
		if got := search.Run(problem, []Support{{1, 2}})[0]; !slices.Equal(got.Support, want.Support) || math.Abs(got.Score-want.Score) > 1e-9 {
			t.Errorf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}
