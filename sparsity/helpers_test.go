package sparsity

import (
	"math/rand/v2"
	"os"
	"testing"

	"codeberg.org/sbinet/npyio"
	"gonum.org/v1/gonum/mat"

	"github.com/deepmod-go/deepmod/internal/testdata"
)

func newRand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

// correlated returns correlated columns, and a noisy target that is a sum of the first ones.
func correlated(rng *rand.Rand, rows, columns int, noise float64, coefficients ...float64) (*mat.Dense, *mat.VecDense) {
	x, y := mat.NewDense(rows, columns, nil), mat.NewVecDense(rows, nil)
	for i := range rows {
		common, sum := rng.NormFloat64(), noise*rng.NormFloat64()
		for j := range columns {
			x.Set(i, j, common+rng.NormFloat64())
		}
		for j, coefficient := range coefficients {
			sum += coefficient * x.At(i, j)
		}
		y.SetVec(i, sum)
	}
	return x, y
}

// authorsLibrary returns the Θ and u_t that the paper's network had at its first selection.
func authorsLibrary(t testing.TB, name string) (*mat.Dense, *mat.VecDense) {
	t.Helper()
	read := func(file string) []float64 {
		f, err := os.Open(testdata.Path(t, "data/paper/"+file+"_IN_"+name+".npy"))
		if err != nil {
			t.Fatal(err)
		}
		defer f.Close()
		var singles []float32
		if err := npyio.Read(f, &singles); err != nil {
			t.Fatal(err)
		}
		values := make([]float64, len(singles))
		for i, x := range singles {
			values[i] = float64(x)
		}
		return values
	}
	return mat.NewDense(1600, 36, read("theta")), mat.NewVecDense(1600, read("dt"))
}

// authorsSupports are the true terms in those libraries.
var authorsSupports = map[string]Support{"Burgers40": {2, 7}, "KdV15": {3, 7}, "NW20": {0, 2, 6, 18}, "KS50": {2, 4, 7}}

var rAdaLasso = Lasso{Adaptive: true, Randomised: true}
