package sparsity

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestSelectsAsScikitLearnOnTheAuthorsLibraries(t *testing.T) {
	// The stable sets that the same recipe gives with scikit-learn's lasso_path.
	// Two have extra terms, which further training has to remove.
	for name, want := range map[string]Support{"Burgers40": {2, 3, 4, 7}, "KdV15": {3, 7}, "NW20": {0, 2, 6, 11, 18}, "KS50": {2, 4, 7}} {
		x, y := authorsLibrary(t, name)
		same := 0
		for seed := range uint64(10) {
			selection, err := rAdaLasso.Select(t.Context(), x, y, newRand(seed))
			if err != nil {
				t.Fatal(err)
			}
			if missed := authorsSupports[name].Without(selection.Support...); len(missed) > 0 || len(selection.Support.Without(want...)) > 1 {
				t.Errorf("%s, seed %d: selected %v, want about %v", name, seed, selection.Support, want)
			}
			if slices.Equal(selection.Support, want) {
				same++
			}
		}
		if same < 5 {
			t.Errorf("%s: %d of 10 seeds select %v", name, same, want)
		}
	}
}

func TestSelectionDoesNotDependOnUnits(t *testing.T) {
	x, y := correlated(newRand(1), 400, 12, 0.3, 1, 0, -1, 0.7)
	for range 2 {
		selection, err := rAdaLasso.Select(t.Context(), x, y, newRand(2))
		if err != nil || !slices.Equal(selection.Support, Support{0, 2, 3}) {
			t.Fatalf("selected %v, %v", selection.Support, err)
		}
		x.Apply(func(_, j int, v float64) float64 { return v * math.Pow(1e3, float64(j-6)) }, x)
		y.ScaleVec(1e-9, y)
	}
}

func TestProbabilitiesComeFromWithinTheErrorBound(t *testing.T) {
	x, y := correlated(newRand(3), 200, 30, 2, 1, -1)
	selection, err := Lasso{Adaptive: true, Randomised: true, FromFirstKnot: true, Decades: 8}.Select(t.Context(), x, y, newRand(4))
	if err != nil {
		t.Fatal(err)
	}
	want, beyond := make([]float64, 30), 0
	for _, point := range selection.Path {
		// Equation 9: q² / ((2π - 1)p).
		if q := floats.Sum(point.Frequency); math.Abs(point.FalsePositives-q*q/(0.8*30)) > 1e-9 {
			t.Errorf("%g columns give the bound %g", q, point.FalsePositives)
		}
		if point.FalsePositives > 3 {
			beyond++
			continue
		}
		for j, frequency := range point.Frequency {
			want[j] = max(want[j], frequency)
		}
	}
	if beyond == 0 || !slices.Equal(selection.Probability, want) {
		t.Errorf("with %d penalties past the bound, the probabilities are %v, want %v", beyond, selection.Probability, want)
	}
}

func TestSelectRefuses(t *testing.T) {
	x, y := correlated(newRand(5), 50, 4, 1, 1)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := rAdaLasso.Select(cancelled, x, y, newRand(0)); !errors.Is(err, context.Canceled) {
		t.Errorf("after a cancellation: %v", err)
	}
	if _, err := rAdaLasso.Select(t.Context(), x, mat.NewVecDense(49, nil), newRand(0)); err == nil {
		t.Error("a short target was accepted")
	}
	x.Set(3, 2, math.NaN())
	if _, err := rAdaLasso.Select(t.Context(), x, y, newRand(0)); err == nil {
		t.Error("NaN was accepted")
	}
}

func BenchmarkSelect(b *testing.B) {
	x, y := authorsLibrary(b, "KS50")
	rng := newRand(0)
	for b.Loop() {
		if _, err := rAdaLasso.Select(b.Context(), x, y, rng); err != nil {
			b.Fatal(err)
		}
	}
}
