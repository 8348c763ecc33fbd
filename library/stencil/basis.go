package stencil

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A Basis is the polynomials that are orthonormal over some points, from degree 0 up.
type Basis struct {
	// Values has each polynomial's value at each point.
	Values [][]float64
	// With s = (x - centre)/radius: norms[m+1]·P[m+1] = (s - shifts[m])·P[m] - norms[m]·P[m-1].
	centre, radius float64
	shifts, norms  []float64
}

// NewBasis takes distinct, rising points, more of them than the degree.
func NewBasis(points []float64, degree int) Basis {
	n := len(points)
	b := Basis{centre: points[0]/2 + points[n-1]/2, radius: max(points[n-1]/2-points[0]/2, math.SmallestNonzeroFloat64)}
	// A difference takes little more time than its allocations, so there are few.
	room := make([]float64, (degree+2)*(n+2))
	take := func(count int) (part []float64) {
		part, room = room[:count:count], room[count:]
		return part
	}
	scaled, next := take(n), take(n)
	b.shifts, b.norms, b.Values = take(degree)[:0], take(degree + 1)[:0], make([][]float64, 0, degree+1)
	for i, x := range points {
		scaled[i], next[i] = (x-b.centre)/b.radius, 1
	}
	for m := 0; ; m++ {
		b.norms, b.Values = append(b.norms, math.Sqrt(floats.Dot(next, next))), append(b.Values, next)
		floats.Scale(1/b.norms[m], next)
		if m == degree {
			return b
		}
		next = floats.MulTo(take(n), scaled, next)
		b.shifts = append(b.shifts, floats.Dot(next, b.Values[m]))
		floats.AddScaled(next, -b.shifts[m], b.Values[m])
		if m > 0 {
			floats.AddScaled(next, -b.norms[m], b.Values[m-1])
		}
	}
}

// At returns a derivative of each polynomial, at any x.
func (b Basis) At(x float64, order int) []float64 {
	s := (x - b.centre) / b.radius
	lower, values := make([]float64, len(b.Values)), make([]float64, len(b.Values))
	values[0] = 1 / b.norms[0]
	for k := range order + 1 {
		if k > 0 {
			lower, values = values, lower
			values[0] = 0
		}
		for m, shift := range b.shifts {
			sum := (s-shift)*values[m] + float64(k)*lower[m]/b.radius
			if m > 0 {
				sum -= b.norms[m] * values[m-1]
			}
			values[m+1] = sum / b.norms[m+1]
		}
	}
	return values
}

// Combine returns the smallest weights on the points that give each polynomial its wanted sum.
func (b Basis) Combine(sums []float64) []float64 {
	weights := make([]float64, len(b.Values[0]))
	for m, sum := range sums {
		floats.AddScaled(weights, sum, b.Values[m])
	}
	return weights
}
