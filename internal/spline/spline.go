// Package spline holds B-spline curves in one variable, and smooths samples with them.
package spline

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
)

// Degree is that of every spline here. A high one follows a smooth curve's derivatives with few knots.
const Degree = 7

// Knots are the rising ends of a spline's polynomial pieces.
type Knots []float64

// Size counts the B-splines on the knots.
func (k Knots) Size() int { return len(k) - 1 + Degree }

// A Row is what each B-spline, from the First on, adds to a curve at one point. The others add nothing.
type Row struct {
	First   int
	Weights [Degree + 1]float64
}

// Dot returns the value that the row gives to some coefficients.
func (r *Row) Dot(coefficients []float64) (sum float64) {
	for i, c := range coefficients[r.First:][:len(r.Weights)] {
		sum += r.Weights[i] * c
	}
	return sum
}

// At returns the B-splines' derivatives of some order at t, by the recurrence of Cox and de Boor.
func (k Knots) At(t float64, order int) Row {
	piece, _ := slices.BinarySearch(k[1:len(k)-1], t)
	knot := func(i int) float64 { return k[min(max(piece+i, 0), len(k)-1)] } // the ends repeat
	r := Row{First: piece}
	r.Weights[0] = 1
	for degree := 1; degree <= Degree; degree++ {
		carried := 0.0
		for i := range degree {
			low, high := knot(i+1-degree), knot(i+1)
			share, falling, rising := r.Weights[i]/(high-low), high-t, t-low
			if degree > Degree-order {
				falling, rising = -float64(degree), float64(degree)
			}
			r.Weights[i], carried = carried+falling*share, rising*share
		}
		r.Weights[degree] = carried
	}
	return r
}

// Nodes returns Gauss's points, some to each piece, and the length that each stands for.
func (k Knots) Nodes(each int) (points, lengths []float64) {
	places, shares := make([]float64, each), make([]float64, each)
	quad.Legendre{}.FixedLocations(places, shares, 0, 1)
	slices.Reverse(places)
	for i, low := range k[:len(k)-1] {
		for n, place := range places {
			points, lengths = append(points, low+place*(k[i+1]-low)), append(lengths, shares[n]*(k[i+1]-low))
		}
	}
	return points, lengths
}

// Spread returns knots with some number of pieces, that hold equal shares of a weight.
// Each piece of k has its own weight spread evenly over it.
func (k Knots) Spread(weights []float64, pieces int) Knots {
	spread, total := Knots{k[0]}, floats.Sum(weights)
	passed := 0.0
	for i, weight := range weights {
		for len(spread) < pieces {
			within := (total*float64(len(spread))/float64(pieces) - passed) / weight
			if !(within <= 1) {
				break
			}
			spread = append(spread, k[i]+within*(k[i+1]-k[i]))
		}
		passed += weight
	}
	return append(spread, k[len(k)-1])
}

// A Curve is a sum of B-splines.
type Curve struct {
	Knots        Knots
	Coefficients []float64
}

// At returns the curve's derivative of some order.
func (c Curve) At(t float64, order int) float64 {
	row := c.Knots.At(t, order)
	return row.Dot(c.Coefficients)
}

// On returns the nearest curve on other knots.
func (c Curve) On(knots Knots) Curve {
	// The pieces at the ends have more B-splines than the others, and need more points.
	points, _ := knots.Nodes(4)
	normal := newNormal(knots.Size())
	for _, t := range points {
		normal.add(knots.At(t, 0), 1, c.At(t, 0))
	}
	coefficients, _ := normal.solve(normal, 0)
	return Curve{knots, coefficients}
}
