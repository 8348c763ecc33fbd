package linalg

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/deepmod-go/deepmod/internal/parallel"
)

// Negligible is the length below which a vector, which started no longer than
// 1, counts as a combination of the ones that were taken out of it.
const Negligible = 1e-11

// normalise scales a row to unit length and returns its old one, or zero if that is negligible.
func normalise(row []float64) float64 {
	length := math.Sqrt(floats.Dot(row, row))
	if !(length > Negligible) {
		return 0
	}
	floats.Scale(1/length, row)
	return length
}

// TakeOut takes a unit vector out of a row, and returns how much of it the row held.
func TakeOut(pivot, row []float64) float64 {
	share := floats.Dot(pivot, row)
	floats.AddScaled(row, -share, pivot)
	return share
}

// Eliminate is one step of modified Gram-Schmidt. It scales row i of m to unit
// length and takes it out of the later rows, unless it is negligible. It sets
// shares[i] to the row's length, and shares[j] to how much of it row j held.
func Eliminate(m Matrix, i int, shares []float64) {
	clear(shares)
	shares[i] = normalise(m.Row(i))
	for j := i + 1; j < m.Rows && shares[i] > 0; j++ {
		shares[j] = TakeOut(m.Row(i), m.Row(j))
	}
}

// Triangle returns a lower triangle whose rows have the same inner products as those
// of m, which are no longer than 1. It may destroy m.
func Triangle(m Matrix, pool *parallel.Pool) Matrix {
	triangle := NewMatrix(m.Rows, m.Rows)
	// Cholesky's factor is some 30 times quicker, and loses the parts of a row under a millionth.
	if m.Rows > 201 {
		addGramUnless(func() bool { return false }, triangle, m, pool)
		Band{triangle, m.Rows}.factorise(m.Rows, 1e-12, pool)
		for i := range m.Rows {
			clear(triangle.Row(i)[i+1:])
		}
		return triangle
	}
	// Modified Gram-Schmidt, with a few pivots at a time, which stay in the cache.
	const pivots = 6
	for from := 0; from < m.Rows; from += pivots {
		to := min(from+pivots, m.Rows)
		reduce := func(j int) {
			for i := from; i < min(j, to); i++ {
				if triangle.Row(i)[i] > 0 {
					triangle.Row(j)[i] = TakeOut(m.Row(i), m.Row(j))
				}
			}
		}
		for i := from; i < to; i++ {
			reduce(i)
			triangle.Row(i)[i] = normalise(m.Row(i))
		}
		pool.Run(m.Rows-to, func(_, k int) { reduce(to + k) })
	}
	return triangle
}

// Compress returns a lower triangle whose rows have the same inner products as those of m.
func Compress(m Matrix, pool *parallel.Pool) Matrix {
	unit, norms := NewMatrix(m.Rows, m.Columns), make([]float64, m.Rows)
	pool.Run(m.Rows, func(_, i int) {
		if norms[i] = floats.Norm(m.Row(i), 2); norms[i] > 0 {
			floats.ScaleTo(unit.Row(i), 1/norms[i], m.Row(i))
		} else {
			copy(unit.Row(i), m.Row(i)) // it may hold NaN
		}
	})
	triangle := Triangle(unit, pool)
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

// Trim shrinks the few directions that dominate a design's rows to the size of the median one (the trim transform of Ćevid,
// Bühlmann and Meinshausen, 2020). The last row is the target. An exact fit stays one, but the Lasso can tell the rows apart.
func Trim(m Matrix) {
	const dominant = 100
	p := m.Rows - 1
	gram, unit := NewMatrix(p, p), mat.NewSymDense(max(p, 1), nil)
	Gram(gram, m.RowRange(0, p))
	norm := func(i int) float64 { return math.Sqrt(gram.Row(i)[i] + 1e-300) }
	for i := range p {
		for j := range i + 1 {
			unit.SetSym(i, j, gram.Row(i)[j]/norm(i)/norm(j))
		}
	}
	var eigen mat.EigenSym
	if sum := mat.Sum(unit); math.IsNaN(sum-sum) || !eigen.Factorize(unit, true) {
		return
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	values := eigen.Values(nil)
	median, direction := max(values[len(values)/2], 1e-12), make([]float64, m.Columns)
	for k := p - 1; k >= 0 && values[k] > dominant*median; k-- {
		clear(direction)
		for i := range p {
			floats.AddScaled(direction, vectors.At(i, k)/norm(i)/math.Sqrt(values[k]), m.Row(i))
		}
		for i := range m.Rows {
			floats.AddScaled(m.Row(i), (math.Sqrt(median/values[k])-1)*floats.Dot(m.Row(i), direction), direction)
		}
	}
}
