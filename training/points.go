package training

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/samplemv"
)

// Points are stored by coordinate: at[c][i] is coordinate c of point i.

func newPoints(coordinates, n int) [][]float64 {
	at := make([][]float64, coordinates)
	for c := range at {
		at[c] = make([]float64, n)
	}
	return at
}

// pickPoints returns the points with the given indices, in that order.
func pickPoints(at [][]float64, indices []int) [][]float64 {
	picked := newPoints(len(at), len(indices))
	for c, coordinate := range at {
		for i, from := range indices {
			picked[c][i] = coordinate[from]
		}
	}
	return picked
}

// scatter moves the points to fresh places in [-1, 1] along each coordinate. They
// form a lattice with a random shift, which is evener than independent draws.
func scatter(at [][]float64, rng *rand.Rand) [][]float64 {
	stride := 1 / float64(len(at[0]))
	for c, coordinate := range at {
		x := rng.Float64()
		for i := range coordinate {
			if x += stride; x >= 1 {
				x--
			}
			coordinate[i] = 2*x - 1
		}
		// The metallic ratios, from the golden one on, are far from any fraction.
		stride = (math.Sqrt(float64((c+1)*(c+1)+4)) - float64(c+1)) / 2
	}
	return at
}

// halton returns n points of a Halton sequence, in [-1, 1] along each coordinate.
func halton(coordinates, n int, rng *rand.Rand) [][]float64 {
	unit := mat.NewDense(n, coordinates, nil)
	samplemv.Halton{Kind: samplemv.Owen, Q: distmv.NewUnitUniform(coordinates, nil), Src: rng}.Sample(unit)
	at := newPoints(coordinates, n)
	for c, coordinate := range at {
		for i := range coordinate {
			coordinate[i] = 2*unit.At(i, c) - 1
		}
	}
	return at
}
