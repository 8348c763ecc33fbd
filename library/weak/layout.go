package weak

import (
	"math"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/library/spectrum"
)

const (
	// cellsPerFeature leaves room for the harmonics that products of the fields make.
	cellsPerFeature = 1.5
	// fewCells is the least number along an axis, where it has the points for them.
	fewCells = 12
	// Above usualRows in all, cells grow, until a feature has only fewestPerFeature.
	usualRows        = 1500
	fewestPerFeature = 0.6
	// maxRows bounds the work on a record with very many features.
	maxRows = 12000
)

// A layout is the test functions for one grid.
type layout struct {
	rulers []ruler
	// features has the size of the finest features along each axis, in points.
	features []float64
}

// newLayout sizes the cells from the spectrum. The grid has a share of the budget of rows.
func newLayout(g dataset.Grid, orders []int, noise []float64, share float64) layout {
	var l layout
	rows := float64(len(g.Fields))
	for axis, at := range g.Axes {
		feature := spectrum.Feature(g, axis, noise)
		cell := max(min(feature/cellsPerFeature, float64(len(at)-1)/fewCells), minCell)
		l.rulers, l.features = append(l.rulers, ruler{orders[axis], cell}), append(l.features, feature)
		rows *= float64(len(at)-1) / cell
	}
	growth := math.Pow(rows/(share*usualRows), 1/float64(len(g.Axes)))
	for axis := range l.rulers {
		r := &l.rulers[axis]
		r.cell = max(r.cell, min(r.cell*growth, l.features[axis]/fewestPerFeature, float64(len(g.Axes[axis])-1)/fewCells))
	}
	return l
}

// patches cuts the grid into parts that share no point, so that each has a covariance of
// its own with a narrow band. Past the budget of rows, it keeps some from all over the grid.
func (l layout) patches(g dataset.Grid, share float64) []dataset.Grid {
	parts, rows := []dataset.Grid{g}, float64(len(g.Fields))
	for axis, r := range l.rulers {
		// The band's width is the product of the cells along all axes but the first.
		most := []int{400, 40, 12, 8}[min(len(g.Axes)-1, 3)]
		if axis == 0 {
			most = max(most, 80)
		}
		n := len(g.Axes[axis])
		pieces := (r.cells(n) + most - 1) / most
		rows *= float64(r.cells(n))
		var cut []dataset.Grid
		for _, part := range parts {
			for i := range pieces {
				cut = append(cut, part.Part(axis, i*n/pieces, (i+1)*n/pieces))
			}
		}
		parts = cut
	}
	kept := make([]dataset.Grid, min(int(math.Ceil(float64(len(parts))*share*maxRows/rows)), len(parts)))
	for i := range kept {
		kept[i] = parts[(2*i+1)*len(parts)/(2*len(kept))]
	}
	return kept
}
