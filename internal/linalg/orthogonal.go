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

// Triangle returns a lower triangle whose rows have the same inner products as those
// of m, which are no longer than 1. It may destroy m.
func Triangle(m Matrix) Matrix {
	triangle := NewMatrix(m.Rows, m.Rows)
	// Cholesky's factor is some 30 times quicker, and loses the parts of a row under a millionth.
	if m.Rows > 201 {
		Gram(triangle, m)
		Band{triangle, m.Rows}.factorise(m.Rows, 1e-12, nil)
		for i := range m.Rows {
			clear(triangle.Row(i)[i+1:])
		}
		return triangle
	}
	shares := make([]float64, m.Rows)
	for i := range m.Rows {
		Eliminate(m, i, shares)
		for j, share := range shares {
			triangle.Row(j)[i] = share
		}
	}
	return triangle
}

// Compress returns a lower triangle whose rows have the same inner products as those of m.
func Compress(m Matrix) Matrix {
	unit, norms := Join([]Matrix{m}), make([]float64, m.Rows)
	for i := range norms {
		if norms[i] = floats.Norm(unit.Row(i), 2); norms[i] > 0 {
			floats.Scale(1/norms[i], unit.Row(i))
		}
	}
	triangle := Triangle(unit)
	for i, norm := range norms {
		floats.Scale(norm, triangle.Row(i))
	}
	return triangle
}

// Orthonormalise makes the rows of m orthonormal, in order.
func Orthonormalise(m Matrix) {
	shares := make([]float64, m.Rows)
	for i := range m.Rows {
		Eliminate(m, i, shares)
	}
}
