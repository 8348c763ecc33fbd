package array

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/deepmod-go/deepmod/internal/memory"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// A Source is a real array that is still in its file, so that only the part that is wanted need be read.
type Source struct {
	// Lengths has every dimension in the file's order, slowest first.
	Lengths []int
	Order   Order
	// Grain is how many steps along each dimension are best read together. Nil means any.
	Grain []int
	// NewReader returns a way to read boxes, for one goroutine.
	NewReader func() BoxReader
	// Verify, if set, tests a checksum. It is told whether the whole array is read.
	Verify func(isWhole bool) error

	path   string
	budget *Budget
}

// A BoxReader fills into, in the file's order, with count values from start on along each of a source's Lengths.
type BoxReader func(into []float64, start, count []int) error

// ErrNotFinite is in the reason why an array with an infinite value cannot be used.
var ErrNotFinite = errors.New("has a value that is not finite")

func notFiniteAt(index int) error {
	return fmt.Errorf("%w, at index %d; use NaN to mark it as missing", ErrNotFinite, index)
}

// MaxStored is past the numbers, and the bytes, of any file that a window is cut from.
const MaxStored = min(1<<46, math.MaxInt/16)

// Count returns the number of values in a shape that is not read yet.
func Count(shape []int) (int, error) { return countWithin(shape, MaxStored) }

// Defers reports whether an array of a shape is worth leaving in its file until it is needed.
func Defers(shape []int) bool {
	count, err := Count(shape)
	return err == nil && count > 4096 && slices.Max(shape) < count
}

// Variable returns the source's array, which it reads at once unless it [Defers].
func (s Source) Variable(path string, budget *Budget) (Variable, error) {
	if count, err := Count(s.Lengths); err != nil || count == 0 {
		return New(path, nil, C, nil, nil), err
	}
	s.path, s.budget = path, budget
	v := Variable{Path: path, Shape: squeezed(s.Order.slowestFirst(s.Lengths)), Source: &s}
	if Defers(s.Lengths) {
		return v, nil
	}
	return v.Loaded()
}

// slowestFirst puts an array's dimensions in the file's order, or the file's in the array's.
func (o Order) slowestFirst(dimensions []int) []int {
	ordered := slices.Clone(dimensions)
	if o == Fortran {
		slices.Reverse(ordered)
	}
	return ordered
}

// Loaded returns the variable with its values in memory.
func (v Variable) Loaded() (Variable, error) {
	if v.Source == nil {
		return v, nil
	}
	values, err := v.Cut(make([]int, len(v.Shape)), v.Shape, C.Strides(v.Shape))
	if v.Values, v.Source = values, nil; errors.Is(err, ErrNotFinite) {
		v.Unusable, err = err, nil
	}
	return v, err
}

// Cut reads count values from start on along each dimension of an array that has a source.
// In the result, a step along dimension d moves strides[d].
func (a Array) Cut(start, count, strides []int) ([]float64, error) {
	s := a.Source
	size, err := s.budget.Numbers(count)
	if err != nil {
		return nil, s.failed(err)
	}
	values := memory.Make[float64](size)
	start, count, strides = s.perLength(start, 0), s.perLength(count, 1), s.perLength(strides, 0)
	along := max(slices.IndexFunc(s.Lengths, func(length int) bool { return length > 1 }), 0)
	step := max(2*parallel.Slab/Product(s.Lengths[along+1:]), 1)
	if s.Grain != nil {
		step = (step + s.Grain[along] - 1) / s.Grain[along] * s.Grain[along]
	}
	inPlace := true
	for d, stride := range C.Strides(count) {
		inPlace = inPlace && (count[d] == 1 || stride == strides[d])
	}
	// The first task tests the checksum, and each of the others reads a slab.
	first, end := start[along]/step, start[along]+count[along]
	failures := make([]error, 1+(end+step-1)/step-first)
	parallel.SideBySide(len(failures), size, func() func(int) {
		read, from, lengths := s.NewReader(), slices.Clone(start), slices.Clone(count)
		var slab []float64
		return func(task int) {
			if task == 0 {
				failures[0] = s.Check(size == a.Len())
				return
			}
			from[along] = max((first+task-1)*step, start[along])
			lengths[along] = min((first+task)*step, end) - from[along]
			to, n := values[(from[along]-start[along])*strides[along]:], Product(lengths)
			if inPlace {
				slab = to[:n]
			} else {
				slab = AtLeast(slab, n)
			}
			if failures[task] = s.failed(read(slab, from, lengths)); failures[task] == nil {
				failures[task] = s.checkFinite(slab, from, lengths)
			}
			if !inPlace {
				Move(to, slab, lengths, strides, C.Strides(lengths))
			}
		}
	})
	return values, cmp.Or(failures...)
}

// Check tests any checksum that is due.
func (s *Source) Check(isWhole bool) error {
	if s.Verify == nil {
		return nil
	}
	return s.failed(s.Verify(isWhole))
}

// AtLeast returns n values that hold anything, in spare's memory if that is enough.
func AtLeast[T byte | float64](spare []T, n int) []T {
	if cap(spare) < n {
		return memory.Make[T](n)
	}
	return spare[:n]
}

// perLength turns an entry for each dimension of the array into one for each of the source's, which has one at least.
func (s *Source) perLength(entries []int, otherwise int) (own []int) {
	entries = s.Order.slowestFirst(entries)
	for _, length := range s.Lengths {
		if own = append(own, otherwise); length != 1 {
			own[len(own)-1], entries = entries[0], entries[1:]
		}
	}
	return own
}

func (s *Source) checkFinite(slab []float64, from, lengths []int) error {
	at := firstInfinite(slab)
	if at < 0 {
		return nil
	}
	index, strides := 0, s.Order.Strides(s.Lengths)
	for d, length := range slices.Backward(lengths) {
		index, at = index+(from[d]+at%length)*strides[d], at/length
	}
	return notFiniteAt(index)
}

func (s *Source) failed(err error) error {
	if err == nil || s.path == "" {
		return err
	}
	return fmt.Errorf("%.80q: %w", s.path, err)
}
