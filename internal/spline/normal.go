package spline

import (
	"math"

	"github.com/deepmod-go/deepmod/internal/linalg"
)

// A normal is the normal equations of a least-squares fit of B-splines.
type normal struct {
	// products has, for each B-spline, its products with itself and with those before it.
	products [][Degree + 1]float64
	moments  []float64
	factor   linalg.Band
}

func newNormal(size int) *normal {
	return &normal{products: make([][Degree + 1]float64, size), moments: make([]float64, size)}
}

func (n *normal) add(r Row, weight, value float64) {
	for i, a := range r.Weights {
		n.moments[r.First+i] += weight * a * value
		for j, b := range r.Weights[:i+1] {
			n.products[r.First+i][i-j] += weight * a * b
		}
	}
}

// solve adds a penalty with some weight. It also returns the logarithm of the matrix's determinant.
func (n *normal) solve(penalty *normal, weight float64) (coefficients []float64, logDet float64) {
	if n.factor.Rows == 0 {
		n.factor = linalg.NewBand(len(n.moments), Degree)
	}
	clear(n.factor.Data)
	for i, products := range n.products {
		for back := range min(i, Degree) + 1 {
			n.factor.Row(i)[i-back] = products[back] + weight*penalty.products[i][back]
		}
	}
	n.factor.Factorise(1e-13)
	for i := range n.products {
		logDet += 2 * math.Log(n.factor.Row(i)[i])
	}
	solution := linalg.NewMatrix(1, len(n.moments))
	copy(solution.Row(0), n.moments)
	n.factor.Whiten(solution)
	n.factor.Substitute(solution)
	return solution.Row(0), logDet
}
