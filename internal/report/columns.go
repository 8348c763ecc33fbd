package report

import (
	"slices"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/chart"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// A column names a slice of the data, which fields may share.
type column struct {
	first  *float64
	length int
}

// An extent is what one pass over a column tells. Those of a large record are too long for a pass each time.
type extent struct {
	chart.Range
	rising bool
}

type extents map[column]extent

func extentsOf(data *dataset.Dataset, pool *parallel.Pool) extents {
	all := extents{}
	var distinct [][]float64
	for _, e := range data.Experiments {
		for _, s := range e.Samples {
			for _, values := range append(slices.Clip(s.At), s.Values) {
				if len(values) == 0 {
					continue
				}
				key := column{&values[0], len(values)}
				if _, known := all[key]; !known {
					all[key], distinct = extent{}, append(distinct, values)
				}
			}
		}
	}
	for i, e := range parallel.Map(pool, distinct, measured) {
		all[column{&distinct[i][0], len(distinct[i])}] = e
	}
	return all
}

func measured(values []float64) extent {
	if slices.IsSorted(values) && isFinite(values[0]) && isFinite(values[len(values)-1]) {
		return extent{chart.Range{Low: values[0], High: values[len(values)-1]}, true}
	}
	return extent{Range: chart.RangeOf(values)}
}

// of takes one of the data's own columns, which is not empty.
func (e extents) of(values []float64) extent { return e[column{&values[0], len(values)}] }

// over returns the range of one column of each field's samples, in every experiment. It may be nil for some.
func (e extents) over(data *dataset.Dataset, pick func(field int, s dataset.Samples) []float64) chart.Range {
	var ends []float64
	for _, experiment := range data.Experiments {
		for f, s := range experiment.Samples {
			if values := pick(f, s); len(values) > 0 {
				ends = append(ends, e.of(values).Low, e.of(values).High)
			}
		}
	}
	return chart.RangeOf(ends)
}
