package datafile

import (
	"slices"
)

// window is the one that the reader may cut. Other files' names, and the median of all deviations, need the whole.
func (o Options) window() map[string][2]float64 {
	if o.AcrossFiles != "" || len(o.Deviations) > 0 {
		return nil
	}
	return o.Window
}

// spansIn returns the points to read of each of a grid's axes.
func (t *table) spansIn(window map[string][2]float64, g grid, r roles) []span {
	// An error in the names is reported later.
	fields, _ := r.fieldNames(t.source)
	for i, c := range slices.Concat(r.fields, r.inputs)[:len(fields)] {
		if c.Imaginary != nil {
			fields[i] += "Re"
		}
	}
	names, _ := r.coordinateNames(t.source, fields)
	spans := make([]span, len(g))
	for i, axis := range g {
		spans[i] = span{0, len(axis.Values)}
		if len(names) != len(g) || !risesOrFalls(axis.Values) {
			continue
		}
		ends, given := window[names[i]]
		inside := func(x float64) bool { return ends[0] <= x && x <= ends[1] }
		if start := slices.IndexFunc(axis.Values, inside); given && start >= 0 {
			spans[i] = span{start, start + 1}
			for spans[i].end < len(axis.Values) && inside(axis.Values[spans[i].end]) {
				spans[i].end++
			}
		}
	}
	return spans
}

func risesOrFalls(values []float64) bool {
	for i := 1; i < len(values); i++ {
		if !((values[i]-values[i-1])*(values[1]-values[0]) > 0) {
			return false
		}
	}
	return true
}
