// Package array holds what the readers of binary formats share: named arrays of
// numbers, their decoding, and the limits on what one file may unpack to.
package array

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"
)

// An Array holds its values in C order, with NaN for a missing one.
type Array struct {
	// Shape leaves out dimensions of length 1, so that a row, a column and a vector are the same.
	Shape  []int
	Values []float64
	// Imaginary is nil unless the array is complex by more than rounding.
	Imaginary []float64
	// Source is set, and Values is nil, while they are still in the file.
	Source *Source
}

// A Variable is an array of a file, or else has the reason why it cannot be used.
type Variable struct {
	// Path joins with dots the names that lead to the array. An element of a
	// list goes by its number from 1, as in run.U.2.
	Path string
	Array
	// Dimensions names each entry of Shape, in formats that do.
	Dimensions []string
	Unit       string
	// Origin is set for dates, which are seconds since then.
	Origin *time.Time
	// Unusable finishes a sentence that starts with the path.
	Unusable error
}

// ErrDamaged is the cause to give where a file breaks its format.
var ErrDamaged = errors.New("the file is damaged or cut short")

// An Order says which index of an array changes fastest in a file.
type Order bool

// The last index changes fastest in C order, and the first in Fortran order.
const (
	C       Order = false
	Fortran Order = true
)

// New makes a variable of values as they are stored. They must fill the shape.
func New(path string, shape []int, order Order, values, imaginary []float64) Variable {
	v := Variable{Path: path}
	if len(values) == 0 {
		v.Unusable = errors.New("is empty")
		return v
	}
	v.Shape = squeezed(shape)
	v.Values, v.Imaginary = values, BeyondRounding(values, imaginary)
	if order == Fortran && !v.IsVector() {
		v.Array = v.Gather(v.Shape, Fortran.Strides(v.Shape))
	}
	for _, part := range [][]float64{v.Values, v.Imaginary} {
		if i := firstInfinite(part); i >= 0 {
			v.Unusable = notFiniteAt(i)
		}
	}
	return v
}

func squeezed(shape []int) []int {
	return slices.DeleteFunc(slices.Clone(shape), func(length int) bool { return length == 1 })
}

func firstInfinite(values []float64) int {
	if sum := floats.Sum(values); !math.IsNaN(sum - sum) { // far quicker than the search
		return -1
	}
	return slices.IndexFunc(values, func(x float64) bool { return math.IsInf(x, 0) })
}

// Other is a variable that holds no numbers, but what, such as "text".
func Other(path, what string) Variable {
	return Variable{Path: path, Unusable: fmt.Errorf("is %s, not an array of numbers", what)}
}

// BeyondRounding returns imaginary, or nil if it is no more than an inverse FFT
// leaves in a real field. A value that lacks either part is made to lack both.
func BeyondRounding(values, imaginary []float64) []float64 {
	var largestReal, largestImaginary float64
	for i, im := range imaginary {
		if math.IsNaN(im) || math.IsNaN(values[i]) {
			values[i], imaginary[i] = math.NaN(), math.NaN()
		} else {
			largestReal, largestImaginary = max(largestReal, math.Abs(values[i])), max(largestImaginary, math.Abs(im))
		}
	}
	if largestImaginary <= 1e-5*largestReal {
		return nil
	}
	return imaginary
}

// Gather applies the function [Gather] to both parts of the array.
func (a Array) Gather(shape, strides []int) Array {
	gathered := Array{Shape: shape, Values: Gather(a.Values, shape, strides)}
	if a.Imaginary != nil {
		gathered.Imaginary = Gather(a.Imaginary, shape, strides)
	}
	return gathered
}

// From drops the values before an index, and the shape.
func (a Array) From(index int) Array {
	rest := Array{Values: a.Values[index:]}
	if a.Imaginary != nil {
		rest.Imaginary = a.Imaginary[index:]
	}
	return rest
}

// Len counts the values, read or not.
func (a Array) Len() int {
	if a.Source != nil {
		return Product(a.Shape)
	}
	return len(a.Values)
}

// IsVector reports whether the array has one dimension at most.
func (a Array) IsVector() bool { return len(a.Shape) <= 1 }

// Size spells the shape as "40 x 50", or as "40 values".
func (a Array) Size() string {
	switch {
	case len(a.Values) == 1:
		return "1 value"
	case a.IsVector():
		return fmt.Sprintf("%d values", len(a.Values))
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(a.Shape), "[]"), " ", " x ")
}

// Join gives the path of a member of a list or a group.
func Join(parent string, member any) string {
	if parent == "" {
		return fmt.Sprint(member)
	}
	return fmt.Sprint(parent, ".", member)
}
