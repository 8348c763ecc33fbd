// Package fourier is the fast Fourier transform of many lines at once, on the vector kernels.
//
// Lines lie side by side, so that a vector holds the same entry of several. Stockham's
// passes go back and forth between two arrays, and need no reordering at the end.
package fourier

import (
	"math"

	"github.com/deepmod-go/deepmod/internal/kernel"
)

// A Direction is the sign of a transform's exponent.
type Direction float64

// Analysis gives the coefficients of some values, times their number, and Synthesis sums the series.
const (
	Analysis  Direction = -1
	Synthesis Direction = 1
)

// A Transform is a chain of passes over arrays of one length. It is not safe for concurrent use.
type Transform struct {
	passes []pass
	spare  []complex128
}

// A pass sets one array from another.
type pass func(to, from []complex128)

// NewComplex returns the transform along the first axis of an array of n rows, each of some width.
func NewComplex(direction Direction, n, width int) *Transform {
	return &Transform{along(direction, n, width), Make(n * width)}
}

// Apply sets to to the transform of from, which it leaves as it is. The two must not overlap.
func (t *Transform) Apply(to, from []complex128) {
	targets := [2][]complex128{to[:len(t.spare)], t.spare}
	for i, pass := range t.passes {
		target := targets[(len(t.passes)-1-i)%2]
		pass(target, from)
		from = target
	}
}

// along returns the passes that transform each block of n rows along its first axis.
func along(direction Direction, n, width int) (passes []pass) {
	root := func(power, of int) kernel.Root {
		sin, cos := math.Sincos(2 * math.Pi * float64(power) / float64(of))
		return kernel.NewRoot(cos, float64(direction)*sin)
	}
	for block := n * width; n > 1; {
		radix, run := radixOf(n), width
		roots, twiddles := make([]kernel.Root, radix), make([]kernel.Root, 0, n/radix*(radix-1))
		for j := range roots {
			roots[j] = root(j, radix)
		}
		for group := range n / radix {
			for k := 1; k < radix; k++ {
				twiddles = append(twiddles, root(group*k, n))
			}
		}
		passes = append(passes, func(to, from []complex128) {
			for start := 0; start < len(to); start += block {
				kernel.Butterflies(to[start:], from[start:], roots, twiddles, run)
			}
		})
		n, width = n/radix, width*radix
	}
	return passes
}

// radixOf takes fours first, since after one the runs are long enough for any vector.
func radixOf(n int) int {
	if n%4 == 0 {
		return 4
	}
	radix := 2
	for n%radix != 0 {
		radix++
	}
	return radix
}
