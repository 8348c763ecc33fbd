package reproduce

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"os"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A panel is one plot of a figure.
type panel = *plot.Plot

// save draws rows of panels into a new PNG file.
func save(path string, panels [][]panel) error {
	const width, height, gap = 11 * vg.Centimeter, 8 * vg.Centimeter, 4 * vg.Millimeter
	tiles := draw.Tiles{Rows: len(panels), Cols: len(panels[0]), PadX: gap, PadY: gap, PadTop: gap, PadBottom: gap, PadLeft: gap, PadRight: gap}
	image := vgimg.NewWith(vgimg.UseWH(width*vg.Length(tiles.Cols), height*vg.Length(tiles.Rows)), vgimg.UseDPI(130))
	for i, row := range plot.Align(panels, tiles, draw.New(image)) {
		for j, canvas := range row {
			panels[i][j].Draw(canvas)
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = vgimg.PngCanvas{Canvas: image}.WriteTo(file)
	return cmp.Or(err, file.Close())
}

type axis struct {
	label string
	log   bool
}

// A series with no name is drawn faintly, behind the others.
type series struct {
	name   string
	points plotter.XYs
}

func (s *series) add(x, y float64) { s.points = append(s.points, plotter.XY{X: x, Y: y}) }

// colours are Okabe and Ito's, which colour-blind readers can tell apart.
var colours = []color.RGBA{{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}}

func linePanel(title string, x, y axis, lines []series) panel {
	p := plot.New()
	p.Title.Text = title
	for target, a := range map[*plot.Axis]axis{&p.X: x, &p.Y: y} {
		if target.Label.Text = a.label; a.log {
			target.Scale, target.Tick.Marker = plot.LogScale{}, plot.LogTicks{Prec: 1}
		}
	}
	var named []plot.Plotter
	for _, s := range lines {
		line := &plotter.Line{XYs: s.points, Color: color.Gray{Y: 170}, Width: 0.6}
		if s.name == "" {
			p.Add(line)
			continue
		}
		line.Color, line.Width = colours[len(named)%len(colours)], 1.6
		named = append(named, line)
		p.Legend.Add(s.name, line)
	}
	p.Add(named...)
	p.Legend.Top, p.Legend.TextStyle.Font.Size = true, 9
	return p
}

// pathPanel shows stability paths, with the true terms in colour, and where the error bound ends.
func pathPanel(title string, s sparsity.Selection, names []string, truth sparsity.Support, bound float64) panel {
	lines := make([]series, len(names))
	for j := range lines {
		for _, point := range s.Path {
			lines[j].add(point.Lambda, point.Frequency[j])
		}
		if slices.Contains(truth, j) {
			lines[j].name = names[j]
		}
	}
	p := linePanel(title, axis{"penalty", true}, axis{label: "probability of selection"}, lines)
	if past := slices.IndexFunc(s.Path, func(point sparsity.PathPoint) bool { return point.FalsePositives > bound }); past > 0 {
		at := math.Sqrt(s.Path[past-1].Lambda * s.Path[past].Lambda)
		edge := &plotter.Line{XYs: plotter.XYs{{X: at}, {X: at, Y: 1}}, Color: color.Black, Width: 0.8, Dashes: []vg.Length{3, 3}}
		p.Add(edge)
		p.Legend.Add(fmt.Sprintf("EV = %g", bound), edge)
	}
	// The legend gets room of its own.
	p.X.Max *= math.Pow(p.X.Max/p.X.Min, 0.3)
	p.Y.Min, p.Y.Max = 0, 1.02
	return p
}

// A picture is some samples on a grid, with gaps.
type picture struct {
	axes   [][]float64
	values []float64
}

func (p picture) Dims() (columns, rows int) { return len(p.axes[1]), len(p.axes[0]) }
func (p picture) X(column int) float64      { return p.axes[1][column] }
func (p picture) Y(row int) float64         { return p.axes[0][row] }
func (p picture) Z(column, row int) float64 { return p.values[row*len(p.axes[1])+column] }

// fieldPanel shows samples at points of a grid, in the colours of the grid's own field.
func fieldPanel(title string, g dataset.Grid, s dataset.Samples) panel {
	image := picture{g.Axes, slices.Repeat([]float64{math.NaN()}, g.Size())}
	for i, value := range s.Values {
		row, _ := slices.BinarySearch(g.Axes[0], s.At[0][i])
		column, _ := slices.BinarySearch(g.Axes[1], s.At[1][i])
		image.values[row*len(g.Axes[1])+column] = value
	}
	palette := moreland.BlackBody().Palette(255)
	heat := plotter.NewHeatMap(image, palette)
	heat.Min, heat.Max, heat.NaN = floats.Min(g.Fields[0]), floats.Max(g.Fields[0]), color.Gray{Y: 200}
	heat.Underflow, heat.Overflow, heat.Rasterized = palette.Colors()[0], palette.Colors()[254], true
	p := linePanel(fmt.Sprintf("%s, from %.1f to %.1f", title, heat.Min, heat.Max), axis{label: "x"}, axis{label: "t"}, nil)
	p.Add(heat)
	return p
}
