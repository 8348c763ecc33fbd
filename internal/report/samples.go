package report

import (
	"math"
	"slices"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/chart"
)

// Samples that are too many to draw are thinned, and never averaged, so that their noise shows as it is.

func picked(s dataset.Samples, indices []int) dataset.Samples {
	pick := func(from []float64) []float64 {
		to := make([]float64, len(indices))
		for k, i := range indices {
			to[k] = from[i]
		}
		return to
	}
	part := dataset.Samples{Values: pick(s.Values)}
	for _, at := range s.At {
		part.At = append(part.At, pick(at))
	}
	return part
}

// within keeps the samples that have a coordinate in a range.
func within(s dataset.Samples, coordinate int, r chart.Range) dataset.Samples {
	var indices []int
	for i, x := range s.At[coordinate] {
		if r.Low <= x && x <= r.High {
			indices = append(indices, i)
		}
	}
	if len(indices) == len(s.Values) {
		return s
	}
	return picked(s, indices)
}

// spread keeps at most some number of samples, from all through the list. Its steps are uneven, so that they beat with no oscillation.
func spread(s dataset.Samples, most int) dataset.Samples {
	if len(s.Values) <= most {
		return s
	}
	indices := make([]int, most)
	for k := range indices {
		from, to := k*len(s.Values)/most, (k+1)*len(s.Values)/most
		_, share := math.Modf(float64(k) * math.Phi)
		indices[k] = from + int(share*float64(to-from))
	}
	return picked(s, indices)
}

// A plane is two coordinates, with their ranges.
type plane struct {
	across, up int
	x, y       chart.Range
}

// thinned keeps one sample in each of side × side boxes: the lowest, and then the leftmost, so that a grid stays one.
func (p plane) thinned(s dataset.Samples, side int) dataset.Samples {
	if len(s.Values) <= side*side {
		return s
	}
	box := func(value float64, r chart.Range) int {
		return min(max(int((value-r.Low)/r.Width()*float64(side)), 0), side-1)
	}
	x, y, kept := s.At[p.across], s.At[p.up], slices.Repeat([]int{-1}, side*side)
	for i := range s.Values {
		old := &kept[box(y[i], p.y)*side+box(x[i], p.x)]
		if *old < 0 || y[i] < y[*old] || y[i] == y[*old] && x[i] < x[*old] {
			*old = i
		}
	}
	return picked(s, slices.DeleteFunc(kept, func(i int) bool { return i < 0 }))
}

// lattice returns the lines of a grid that the samples fill for the most part, or nil.
func (p plane) lattice(s dataset.Samples) (x, y []float64) {
	x, y = chart.Distinct(s.At[p.across]), chart.Distinct(s.At[p.up])
	if len(s.Values) == 0 || 2*len(x)*len(y) > 3*len(s.Values) {
		return nil, nil
	}
	return x, y
}

// show puts a value at each sample's place: as cells if they are on a grid, and otherwise as dots.
func (p plane) show(panel *chart.Panel, s dataset.Samples, values []float64) {
	x, y := p.lattice(s)
	if x == nil {
		panel.Scatter(s.At[p.across], s.At[p.up], values)
		return
	}
	cells := slices.Repeat([]float64{math.NaN()}, len(x)*len(y))
	for k, value := range values {
		i, _ := slices.BinarySearch(x, s.At[p.across][k])
		j, _ := slices.BinarySearch(y, s.At[p.up][k])
		cells[j*len(x)+i] = value
	}
	panel.Cells(x, y, cells)
}

// bulk is the range of the finite values, but for the hundredth at each end.
func bulk(values []float64) chart.Range {
	sorted := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !isFinite(v) })
	if slices.Sort(sorted); len(sorted) == 0 {
		return chart.RangeOf()
	}
	return chart.Range{Low: sorted[len(sorted)/100], High: sorted[len(sorted)-1-len(sorted)/100]}
}

// centres are those of some number of equal parts of a range.
func centres(r chart.Range, count int) []float64 {
	values := make([]float64, count)
	for i := range values {
		values[i] = r.Low + (float64(i)+0.5)/float64(count)*r.Width()
	}
	return values
}
