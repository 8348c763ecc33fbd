package report

import (
	"math"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/chart"
)

// A view is one field on a plane: space and time for data on a line, and otherwise a snapshot.
type view struct {
	track
	plane
	// place says in which experiment and where the other coordinates are held, and slab is set if the samples only lie near there.
	place string
	slab  bool
	// samples are the track's in this view, and fit and simulation the values at side × side pixels, row by row.
	samples         dataset.Samples
	side            int
	fit, simulation []float64
}

// snapshotShares says how far through the record each of one, two or three snapshots is.
var snapshotShares = [][]float64{1: {0.5}, 2: {0.1, 0.9}, 3: {0.1, 0.5, 0.9}}

// fieldFigure has a row for each field and snapshot. The more rows, the fewer pixels each has.
func (r Run) fieldFigure(tracks []track, snapshots int) *figure {
	side := min(int(math.Sqrt(50_000/float64(len(tracks)*snapshots))), 128)
	var grid [][]*chart.Panel
	slab := false
	for _, t := range tracks {
		var views []view
		var ends []float64
		for _, share := range snapshotShares[snapshots] {
			v := r.newView(t, share, side)
			samples, fit := bulk(v.samples.Values), chart.RangeOf(v.fit)
			views, ends, slab = append(views, v), append(ends, samples.Low, samples.High, fit.Low, fit.High), slab || v.slab
		}
		scale := &chart.Scale{Label: r.label(t.field.Field), Range: chart.RangeOf(ends)}
		for _, v := range views {
			grid = append(grid, r.viewPanels(v, scale))
		}
	}
	panels, columns := withoutEmptyColumns(grid)
	caption := "The samples."
	if columns == 4 {
		caption = "The samples, the smooth field fitted to them, a simulation of the equation, and the residuals, which look like noise where the equation is right."
	} else if columns > 1 {
		caption = "The samples, the smooth field fitted to them, and the residuals."
	}
	if caption += " White marks where there is no value."; slab {
		caption += " Few samples lie exactly in a snapshot, so those near it are shown too, each with its own residual."
	}
	height := 178.0
	if columns = max(columns, 3); columns == 4 {
		height = 146
	}
	if panels[0].Place != "" {
		height += 9
	}
	return newFigure("fields", columns, height, panels, caption)
}

// withoutEmptyColumns lists the panels of some rows, and counts the columns that are left.
func withoutEmptyColumns(rows [][]*chart.Panel) (panels []*chart.Panel, columns int) {
	for _, row := range rows {
		columns = 0
		for c, panel := range row {
			if slices.ContainsFunc(rows, func(other []*chart.Panel) bool { return other[c] != nil }) {
				panels, columns = append(panels, panel), columns+1
			}
		}
	}
	return panels, columns
}

// newView holds time, if it is not in the plane, at some share of the way through the record, and any third direction in the middle.
func (r Run) newView(t track, share float64, side int) view {
	v := view{track: t, across: 1, up: 0, side: side}
	if len(t.At) > 2 {
		v.up = 2
	}
	v.x, v.y = t.extents[v.across].Range, t.extents[v.up].Range
	axes, held := make([][]float64, len(t.At)), map[int]float64{}
	v.place = t.experiment
	for c, span := range t.extents {
		if c == v.across || c == v.up {
			axes[c] = centres(span.Range, side)
			continue
		}
		held[c], share = t.nearest(c, share), 0.5
		axes[c], v.place = []float64{held[c]}, listed(v.place, r.stated(c, held[c], span.Range))
	}
	v.samples, v.slab = v.slice(held)
	v.samples = v.thinned(v.samples, side)
	if x, _ := v.lattice(v.samples); x == nil { // a dot takes more of the page than a cell
		v.samples = v.thinned(v.samples, side*2/3)
	}

	v.fit, v.simulation = onGrid(t.fitted, t.field, axes), onGrid(t.simulated, t.field, axes)
	if v.up > v.across {
		v.fit, v.simulation = transposed(v.fit, side), transposed(v.simulation, side)
	}
	return v
}

func listed(first, second string) string { return strings.TrimPrefix(first+", "+second, ", ") }

func transposed(square []float64, side int) []float64 {
	result := slices.Clone(square)
	for i, value := range square {
		result[i%side*side+i/side] = value
	}
	return result
}

// slice returns the samples at some coordinates' values or, if they are too few to see a field in, those in a slab around them.
func (v view) slice(held map[int]float64) (s dataset.Samples, slab bool) {
	const enough, wanted, thickest = 100, 500, 0.2
	cut := func(share float64) dataset.Samples {
		s := v.Samples
		for c, span := range v.extents {
			value, ok := held[c]
			if near := (chart.Range{Low: value - share*span.Width()/2, High: value + share*span.Width()/2}); ok && c == 0 {
				s = v.during(near)
			} else if ok {
				s = within(s, c, near)
			}
		}
		return s
	}
	if s = cut(0); len(held) == 0 || len(s.Values) >= enough {
		return s, false
	}
	if x, _ := v.lattice(s); len(x) > 3 && len(s.Values) >= 4*len(x) {
		return s, false
	}
	near := cut(min(math.Pow(wanted/float64(len(v.Values)), 1/float64(len(held))), thickest))
	return near, len(near.Values) > len(s.Values)
}

// viewPanels are the samples, the fit, the simulation and the residuals. Those with nothing to show are nil.
func (r Run) viewPanels(v view, scale *chart.Scale) []*chart.Panel {
	blank := func(title string, scale *chart.Scale) *chart.Panel {
		return &chart.Panel{
			Title: title, Scale: scale, Place: v.place,
			X: chart.Axis{Label: r.label(r.Data.Coordinates[v.across]), Range: v.x}, Y: chart.Axis{Label: r.label(r.Data.Coordinates[v.up]), Range: v.y},
		}
	}
	smooth := func(title string, values []float64) *chart.Panel {
		if values == nil {
			return nil
		}
		panel := blank(title, scale)
		panel.Smooth(v.side, values)
		return panel
	}
	panels := []*chart.Panel{blank("Samples", scale), smooth("Fit", v.fit), smooth("Simulation", v.simulation), nil}
	v.show(panels[0], v.samples, v.samples.Values)
	if title, residuals := v.residuals(v.samples); residuals != nil {
		most := bulk(residuals)
		reach := 1.2 * max(-most.Low, most.High)
		panels[3] = blank(title, &chart.Scale{Label: scale.Label, Range: chart.Range{Low: -reach, High: reach}, Diverging: true})
		v.show(panels[3], v.samples, residuals)
	}
	return panels
}

// profileFigure cuts data on a line at three times. It is nil for other data, many fields, or samples that do not share their times.
func (r Run) profileFigure(tracks []track) *figure {
	const fewest, most, steps = 12, 500, 400
	if len(r.Data.Coordinates) != 2 || len(tracks) > 4 {
		return nil
	}
	var panels []*chart.Panel
	for _, t := range tracks {
		times, line := t.extents[0].Range, t.extents[1].Range
		for _, share := range snapshotShares[3] {
			time := t.nearest(0, share)
			s := spread(t.during(chart.Range{Low: time, High: time}), most)
			if len(s.Values) < fewest {
				return nil
			}
			x := centres(line, steps)
			profile := r.courseOf(t, t.field, [][]float64{{time}, x})
			profile.samples = s.Values
			panel := against(course{r.label(r.Data.Coordinates[1]), s.At[1], x, x}, profile)
			panel.Title, panel.X.Range = listed(t.experiment, r.stated(0, time, times)), line
			panels = append(panels, panel)
		}
	}
	return newFigure("profiles", 3, 122, panels, "Cuts through the field at three times.")
}
