package sparsity

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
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
