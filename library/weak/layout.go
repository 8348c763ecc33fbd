package weak

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/deepmod-go/deepmod/dataset"
)

// The number of cells to the finest feature that stands out in the spectrum. Finer
// ones mostly see noise, which makes the likelihood rugged. But they can also see a
// feature that is too narrow to show in a spectrum.
const (
	usualDetail  = 1
	finerDetail  = 3
	coarseDetail = 0.6
)

const (
	// fewCells is the least number along an axis, where it has the points for them.
	fewCells = 12
	// Above usualRows in all, cells grow, as far as coarseDetail.
	usualRows = 1500
	// maxRows bounds the work on a record with very many features.
	maxRows = 12000
	// glimpseRows is the budget of [Library.Glimpse].
	glimpseRows = 1000
)

// A layout is the test functions for one grid.
type layout struct {
	grid   dataset.Grid
	rulers []ruler
	// features has the size of the finest features along each axis, in points.
	features []float64
	// share is the grid's part of the budget of rows.
	share float64
}

// rows is about the number of test functions times that of the fields.
func (l layout) rows() float64 {
	rows := float64(len(l.grid.Fields))
	for axis, r := range l.rulers {
		rows *= float64(r.cells(len(l.grid.Axes[axis])))
	}
	return rows
}

// withDetail sizes the cells, for a number of them to a feature.
func (l layout) withDetail(detail float64) layout {
	l.rulers = slices.Clone(l.rulers)
	resize := func(cell func(axis int) float64) {
		for axis, at := range l.grid.Axes {
			l.rulers[axis].cell = max(min(cell(axis), l.features[axis]/coarseDetail, float64(len(at)-1)/fewCells), minCell)
		}
	}
	resize(func(axis int) float64 { return l.features[axis] / detail })
	growth := max(math.Pow(l.rows()/(l.share*usualRows), 1/float64(len(l.rulers))), 1)
	resize(func(axis int) float64 { return l.rulers[axis].cell * growth })
	return l
}

// patches cuts the grid into parts that share no point, so that each has a covariance of
// its own with a narrow band. Past its share of a budget of rows, it keeps some from all over the grid.
func (l layout) patches(budget float64, small bool) []*patch {
	pieces, count := make([]int, len(l.rulers)), 1
	for axis, r := range l.rulers {
		n, most := len(l.grid.Axes[axis]), l.mostCells(axis, small)
		pieces[axis] = min((r.cells(n)+most-1)/most, n/r.minPoints())
		count *= pieces[axis]
	}
	patches := make([]*patch, min(int(math.Ceil(float64(count)*l.share*budget/l.rows())), count))
	for i := range patches {
		// Even steps could keep to one side of the grid.
		_, jitter := math.Modf(0.5 + float64(i)*math.Phi)
		from, to := i*count/len(patches), (i+1)*count/len(patches)
		p := &patch{layout: l}
		for axis, piece := range combin.SubFor(nil, from+int(jitter*float64(to-from)), pieces) {
			n := len(l.grid.Axes[axis])
			p.from, p.to = append(p.from, piece*n/pieces[axis]), append(p.to, (piece+1)*n/pieces[axis])
		}
		patches[i] = p
	}
	return patches
}

// mostCells bounds a patch along an axis. The band's width is the product of the cells along all axes but the first.
func (l layout) mostCells(axis int, small bool) int {
	across := []int{400, 40, 12, 8}[min(len(l.rulers)-1, 3)]
	switch {
	case small && len(l.rulers) > 2:
		return 8
	case axis == 0:
		return max(across, 80)
	}
	return across
}
