package dataset

import (
	"cmp"
	"math"
	"slices"
)

// Sorted returns the data with each field's samples ordered by their
// coordinates, time first, and then by value. Shuffled rows sort to the same
// bits. Samples that are in order already are shared with d, not copied.
func (d *Dataset) Sorted() *Dataset {
	return d.mapSamples(func(_ int, s Samples) Samples { return s.sorted() })
}

func (s Samples) sorted() Samples {
	for i := 1; i < len(s.Values); i++ {
		if s.compare(i-1, i) > 0 {
			order := indices(len(s.Values))
			slices.SortFunc(order, s.compare)
			return s.take(order)
		}
	}
	return s
}

func (s Samples) compare(i, j int) int {
	for _, at := range s.At {
		if at[i] != at[j] {
			return cmp.Compare(at[i], at[j])
		}
	}
	// The bits tell 0 from -0.
	a, b := s.Values[i], s.Values[j]
	return cmp.Or(cmp.Compare(a, b), cmp.Compare(math.Float64bits(a), math.Float64bits(b)))
}

// take copies the given samples, in the given order.
func (s Samples) take(rows []int) Samples {
	gather := func(from []float64) []float64 {
		to := make([]float64, len(rows))
		for i, row := range rows {
			to[i] = from[row]
		}
		return to
	}
	taken := Samples{At: make([][]float64, len(s.At)), Values: gather(s.Values)}
	for c, at := range s.At {
		taken.At[c] = gather(at)
	}
	return taken
}

func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
