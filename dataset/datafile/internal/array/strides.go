package array

import (
	"slices"

	"github.com/deepmod-go/deepmod/internal/memory"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// Gather lists in C order the elements of an array of the given shape, where a
// step along dimension d moves strides[d] through values. That transposes an
// array and, with strides of zero, repeats it.
func Gather(values []float64, shape, strides []int) []float64 {
	gathered, own := memory.Make[float64](Product(shape)), C.Strides(shape)
	// Eight at least make a cache line of what a transposition reads.
	step := max(parallel.Slab/max(own[0], 1), 8)
	parallel.Each((shape[0]+step-1)/step, len(gathered), func(slab int) {
		from := slab * step
		Move(gathered[from*own[0]:], values[from*strides[0]:], slices.Concat([]int{min(step, shape[0]-from)}, shape[1:]), own, strides)
	})
	return gathered
}

// Move copies the elements of a box between two layouts.
func Move(to, from []float64, shape, toStrides, fromStrides []int) {
	// The inner loop runs along what lies closest in to, and the next along what does in from, so both stay in the cache.
	var moves []step
	for d, length := range shape {
		if length != 1 {
			moves = append(moves, step{length, toStrides[d], fromStrides[d]})
		}
	}
	if len(moves) == 0 {
		to[0] = from[0]
		return
	}
	slices.SortFunc(moves, func(a, b step) int { return b.to - a.to })
	slices.SortStableFunc(moves[:len(moves)-1], func(a, b step) int { return b.from - a.from })
	moveAlong(to, from, moves)
}

// A step is a dimension, with its stride in two layouts.
type step struct{ length, to, from int }

func moveAlong(to, from []float64, steps []step) {
	switch s := steps[0]; {
	case len(steps) == 2 && s.from == 1 && steps[1].to == 1 && steps[1].from > 1:
		transpose(to, from, s, steps[1])
	case len(steps) > 1:
		for i := range s.length {
			moveAlong(to[i*s.to:], from[i*s.from:], steps[1:])
		}
	case s.to == 1 && s.from == 1:
		copy(to, from[:s.length])
	case s.to == 1 && s.from == 0:
		to[0] = from[0]
		for filled := 1; filled < s.length; {
			filled += copy(to[filled:s.length], to[:filled])
		}
	default:
		for i := range s.length {
			to[i*s.to] = from[i*s.from]
		}
	}
}

// transpose writes four rows at once, so that it waits for their memory together.
func transpose(to, from []float64, rows, columns step) {
	row, n, stride := 0, columns.length, columns.from
	for ; row+4 <= rows.length; row += 4 {
		transposeFour(to[row*rows.to:], from[row:], n, rows.to, stride)
	}
	for ; row < rows.length; row++ {
		moveAlong(to[row*rows.to:], from[row:], []step{columns})
	}
}

func transposeFour(to, from []float64, n, toStride, fromStride int) {
	a, b, c, d := to[:n], to[toStride:][:n], to[2*toStride:][:n], to[3*toStride:][:n]
	for i, at := 0, 0; i < len(a); i, at = i+1, at+fromStride {
		four := (*[4]float64)(from[at : at+4 : at+4])
		a[i], b[i], c[i], d[i] = four[0], four[1], four[2], four[3]
	}
}

// Strides says how far a step along each dimension moves through an array in this order.
func (o Order) Strides(shape []int) []int {
	strides := make([]int, len(shape))
	for d := range shape {
		if strides[d] = Product(shape[d+1:]); o == Fortran {
			strides[d] = Product(shape[:d])
		}
	}
	return strides
}

// Product counts the values in a shape.
func Product(lengths []int) int {
	total := 1
	for _, length := range lengths {
		total *= length
	}
	return total
}
