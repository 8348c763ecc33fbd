package sparsity

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/deepmod-go/deepmod/internal/parallel"
)

// A sum over half of n rows, drawn without replacement, has n/4 times their variance, in whatever order they stand.
func TestHalvesOfManyRowsVaryAsRandomOnesDo(t *testing.T) {
	const n = 20_000
	rising, ones := make([]float64, n), make([]float64, n)
	for i := range n {
		rising[i], ones[i] = float64(i), 1
	}
	d, err := newDesign(mat.NewDense(n, 1, rising), mat.NewVecDense(n, ones))
	if err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	draw, sums := Stability{}.sampler(d, rng), make([]float64, 400)
	for i := range sums {
		sums[i] = correlations(draw(rng)(0))[0] * d.norms[0] * d.norms[1]
	}
	mean, spread := stat.MeanStdDev(sums, nil)
	if want := math.Sqrt(n/4) * stat.StdDev(rising, nil); math.Abs(spread/want-1) > 0.2 || math.Abs(mean-n*(n-1)/4) > want {
		t.Errorf("the sums are %g ± %g, and should vary by %g", mean, spread, want)
	}
}

func TestCoresChangeNoBit(t *testing.T) {
	pool := parallel.NewPool(0)
	defer pool.Close()
	x, y := correlated(newRand(1), 200, 12, 1, 2, -1, 0.3)
	for _, name := range Methods() {
		for _, s := range []Stability{{Resamples: 70}, {Blocks: 10}} {
			want, _ := Method{Name: name}.Estimator(s).Select(t.Context(), x, y, newRand(2))
			s.Pool = pool
			if got, err := (Method{Name: name}).Estimator(s).Select(t.Context(), x, y, newRand(2)); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s with %d blocks: got %v, want %v (%v)", name, s.Blocks, got, want, err)
			}
		}
	}
	run := func(pool *parallel.Pool) []Candidate {
		problem, err := NewLeastSquaresOn(pool, x, y)
		if err != nil {
			t.Fatal(err)
		}
		return Search{Variance: 1, Costs: slices.Repeat([]float64{3}, 12), MaxColumns: 5, Beam: 8, Pool: pool}.Run(problem, []Support{{1, 2}, {1, 2}, {7}})
	}
	if got, want := run(pool), run(nil); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
