package reproduce

import (
	"cmp"
	"math"
	"os"
	"slices"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/chart"
	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A panel is one plot of a figure.
type panel = *chart.Panel

// saveFigure draws rows of panels into a new PNG file.
func saveFigure(path string, panels [][]panel) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	figure := chart.Figure{Panels: slices.Concat(panels...), Columns: len(panels[0]), Width: 210, Height: 160}
	return cmp.Or(figure.WritePNG(file), file.Close())
}

type axis struct {
	label string
	log   bool
}

type series struct {
	name string
	x, y []float64
}

func (s *series) add(x, y float64) { s.x, s.y = append(s.x, x), append(s.y, y) }

func linePanel(title string, x, y axis, lines []series) panel {
	p := &chart.Panel{Title: title, X: chart.Axis{Label: x.label, Log: x.log}, Y: chart.Axis{Label: y.label, Log: y.log}}
	for i, s := range lines {
		p.Line(chart.Series{Name: s.name, X: s.x, Y: s.y, Colour: chart.Colour(i), Width: 1})
	}
	return p
}

// pathPanel shows stability paths, with the true terms in colour, and where an error bound holds.
func pathPanel(title string, s sparsity.Selection, names []string, truth sparsity.Support, bound float64) panel {
	paths := chart.Paths{Path: judge.Path(s, 0, len(names)), Chosen: truth}
	for _, name := range names {
		paths.Names = append(paths.Names, chart.Formula(name))
	}
	paths.Bound = bound
	return paths.Curves(title)
}

// fieldPanel shows samples at points of a grid, in the colours of the grid's own field.
func fieldPanel(title string, g dataset.Grid, s dataset.Samples) panel {
	t, x, cells := g.Axes[0], g.Axes[1], slices.Repeat([]float64{math.NaN()}, g.Size())
	for i, value := range s.Values {
		row, _ := slices.BinarySearch(t, s.At[0][i])
		column, _ := slices.BinarySearch(x, s.At[1][i])
		cells[row*len(x)+column] = value
	}
	p := &chart.Panel{
		Title: title, Scale: &chart.Scale{Label: chart.Formula("u"), Range: chart.RangeOf(g.Fields[0])},
		X: chart.Axis{Label: chart.Formula("x"), Range: chart.RangeOf(x)}, Y: chart.Axis{Label: chart.Formula("t"), Range: chart.RangeOf(t)},
	}
	p.Cells(x, t, cells)
	return p
}
