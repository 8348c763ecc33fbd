package linalg

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Negligible is the length below which a vector, which started no longer than
// 1, counts as a combination of the ones that were taken out of it.
const Negligible = 1e-11

// Eliminate is one step of modified Gram-Schmidt. It scales row i of m to unit
// length and takes it out of the later rows, unless it is negligible. It sets
// shares[i] to the row's length, and shares[j] to how much of it row j held.
func Eliminate(m Matrix, i int, shares []float64) {
	pivot := m.Row(i)
	clear(shares)
	if length := math.Sqrt(floats.Dot(pivot, pivot)); length > Negligible {
		shares[i] = length
		floats.Scale(1/length, pivot)
		for j := i + 1; j < m.Rows; j++ {
			shares[j] = floats.Dot(pivot, m.Row(j))
			floats.AddScaled(m.Row(j), -shares[j], pivot)
		}
	}
}

// Orthonormalise makes the rows of m orthonormal, in order.
func Orthonormalise(m Matrix) {
	shares := make([]float64, m.Rows)
	for i := range m.Rows {
		Eliminate(m, i, shares)
	}
}
