// Package stencil applies weighted sums of neighbouring points to values on a
// grid, one axis at a time. The points need not be evenly spaced.
package stencil

import "gonum.org/v1/gonum/floats"

// A Stencil maps the Inputs values along one axis to a value for each of its rows.
// Neither end of a row comes before that of the row above.
type Stencil struct {
	Inputs int
	Rows   []Row
}

// A Row has the weights of consecutive points, from First on.
type Row struct {
	First   int
	Weights []float64
}

// Apply runs a stencil along each axis of values, whose last axis changes fastest.
func Apply(values []float64, axes ...Stencil) []float64 {
	outer := 1
	for _, s := range axes {
		inner := len(values) / outer / s.Inputs
		result := make([]float64, outer*len(s.Rows)*inner)
		for o := range outer {
			s.apply(result[o*len(s.Rows)*inner:], values[o*s.Inputs*inner:], inner)
		}
		values, outer = result, outer*len(s.Rows)
	}
	return values
}

func (s Stencil) apply(to, from []float64, inner int) {
	for r, row := range s.Rows {
		if inner == 1 {
			to[r] = floats.Dot(row.Weights, from[row.First:][:len(row.Weights)])
			continue
		}
		for i, weight := range row.Weights {
			floats.AddScaled(to[r*inner:][:inner], weight, from[(row.First+i)*inner:][:inner])
		}
	}
}

// Transposed returns the stencil that spreads each row's value back over its points.
func (s Stencil) Transposed() Stencil {
	t := Stencil{Inputs: len(s.Rows), Rows: make([]Row, s.Inputs)}
	for r, row := range s.Rows {
		for i, weight := range row.Weights {
			point := &t.Rows[row.First+i]
			if point.Weights == nil {
				point.First = r
			}
			point.Weights = append(point.Weights, weight)
		}
	}
	return t
}

// A Window fits a polynomial to a point and some neighbours on each side.
// With one point more than its degree, that is a finite difference.
type Window struct{ Before, After, Degree int }

// Derivative returns the stencil for a derivative at some of an axis's points.
// A window that would pass an end of the axis is moved inside it.
func (w Window) Derivative(axis []float64, points []int, order int) Stencil {
	s, size := Stencil{Inputs: len(axis)}, min(w.Before+1+w.After, len(axis))
	for _, i := range points {
		first := max(min(i-w.Before, len(axis)-size), 0)
		basis := NewBasis(axis[first:first+size], min(w.Degree, size-1))
		s.Rows = append(s.Rows, Row{first, basis.Combine(basis.At(axis[i], order))})
	}
	return s
}

// Every lists each step-th point from up to, but not including, to. They are centred in that range.
func Every(from, to, step int) []int {
	var points []int
	for i := from + (to-from-1)%step/2; i < to; i += step {
		points = append(points, i)
	}
	return points
}
