// Package stencil applies weighted sums of neighbouring points to values on a
// grid, one axis at a time. The points need not be evenly spaced.
package stencil

import "math"

// A Stencil maps the Inputs values along one axis to a value for each of its rows.
// Neither end of a row comes before that of the row above.
type Stencil struct {
	Inputs int
	Rows   []Row
}

// A Row has the weights of consecutive points, from First on. Rows may share them.
type Row struct {
	First   int
	Weights []float64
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
	s.Rows = make([]Row, len(points))
	var model Row // the last that was worked out
	place, isEven := -1, len(points) > 1 && w.fitsAlike(axis)
	for r, i := range points {
		first := max(min(i-w.Before, len(axis)-size), 0)
		if i-first != place || !isEven && !spacedAlike(axis[first:][:size], axis[model.First:][:size]) {
			basis := NewBasis(axis[first:first+size], min(w.Degree, size-1))
			model, place = Row{first, basis.Combine(basis.At(axis[i], order))}, i-first
		}
		s.Rows[r].First, s.Rows[r].Weights = first, model.Weights
	}
	return s
}

// Sliding is [Window.Derivative] at rising points, for the last axis of [ApplyTo] only.
// If every row is the first moved along by a point at a time, it has only the first.
func (w Window) Sliding(axis []float64, points []int, order int) Stencil {
	if last := len(points) - 1; last > 0 && points[last]-points[0] == last && points[0] >= w.Before && points[last]+w.After < len(axis) && w.fitsAlike(axis) {
		points = points[:1]
	}
	return w.Derivative(axis, points, order)
}

// fitsAlike reports whether any two windows on an axis are surely [spacedAlike], which is quicker to find out.
func (w Window) fitsAlike(axis []float64) bool {
	if w.Before+w.After == 0 || len(axis) < 3 {
		return true
	}
	for i, step := 2, axis[1]-axis[0]; i < len(axis); i++ {
		if math.Abs(axis[i]-axis[i-1]-step) > 0.5e-12*step {
			return false
		}
	}
	return true
}

// spacedAlike reports whether two runs of rising points differ only by a shift, and by rounding.
func spacedAlike(a, b []float64) bool {
	last := len(a) - 1
	span := a[last] - a[0]
	for i := 1; i <= last; i++ {
		if gap := math.Abs(a[i] - a[0] - (b[i] - b[0])); gap > 1e-12*span &&
			(gap > 1e-9*span || gap > 1e-15*max(math.Abs(a[0]), math.Abs(a[last]), math.Abs(b[0]), math.Abs(b[last]))) {
			return false
		}
	}
	return true
}

// Every lists each step-th point from up to, but not including, to. They are centred in that range.
func Every(from, to, step int) []int {
	points := make([]int, 0, max(to-from, 0)/step+1)
	for i := from + (to-from-1)%step/2; i < to; i += step {
		points = append(points, i)
	}
	return points
}
