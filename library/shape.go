package library

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/deepmod-go/deepmod/dataset"
)

// A Shape is what the choice of terms depends on: the data's names, and the size of each thing.
type Shape struct {
	// Coordinates starts with time. States are the fields that get an equation, and Inputs the others.
	Coordinates, States, Inputs []string
	// Extents has an entry for each of those names.
	Extents map[string]Extent
	// FewSnapshots is set for fields in space that were read at too few times to hold a surrogate still between
	// them. Many terms could then fit by cancelling, so the default has only the usual ones, and growth the rest.
	FewSnapshots bool
}

// An Extent sums up the values of a field or a coordinate.
type Extent struct{ Low, High, Mean, Spread float64 }

// ShapeOf measures valid data.
func ShapeOf(data *dataset.Dataset) Shape {
	s := Shape{Coordinates: data.Coordinates, States: data.States(), Inputs: data.Inputs, Extents: map[string]Extent{}}
	for f, field := range data.Fields {
		var parts [][]float64
		for _, e := range data.Experiments {
			parts = append(parts, e.Samples[f].Values)
		}
		s.Extents[field] = extentOf(parts)
	}
	for c, coordinate := range data.Coordinates {
		low, high := data.Range(c)
		s.Extents[coordinate] = Extent{low, high, low/2 + high/2, (high - low) / math.Sqrt(12)}
	}
	return s
}

func extentOf(parts [][]float64) Extent {
	e := Extent{Low: math.Inf(1), High: math.Inf(-1)}
	var counts, means, variances []float64
	for _, values := range parts {
		if len(values) > 0 {
			mean, variance := stat.PopMeanVariance(values, nil)
			counts, means, variances = append(counts, float64(len(values))), append(means, mean), append(variances, variance)
			e.Low, e.High = min(e.Low, slices.Min(values)), max(e.High, slices.Max(values))
		}
	}
	mean, between := stat.PopMeanVariance(means, counts)
	e.Mean, e.Spread = mean, math.Sqrt(stat.Mean(variances, counts)+max(between, 0))
	return e
}

// Space lists the coordinates but time.
func (s Shape) Space() []string { return s.Coordinates[1:] }

func (s Shape) fields() []string { return slices.Concat(s.States, s.Inputs) }

// IsLine reports whether the shape is one field along one coordinate of space, with no input.
func (s Shape) IsLine() bool { return len(s.Coordinates) == 2 && len(s.fields()) == 1 }
