package report

import (
	"image/color"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/chart"
)

// seriesFigures has a row for each field of each experiment, and then the phase portraits. The more rows, the fewer points each has.
func (r Run) seriesFigures(experiments [][]track, rows int) []*figure {
	count, cutShort := min(6000/rows, 1500), false
	var grid [][]*chart.Panel
	var portraits []*chart.Panel
	for _, tracks := range experiments {
		var sampleTimes [][]float64
		for _, t := range tracks {
			sampleTimes = append(sampleTimes, t.At[0])
		}
		whole := chart.RangeOf(sampleTimes...)
		window := legible(tracks, whole, count)
		times := [][]float64{centres(window, count)}
		var states []state
		for _, t := range tracks {
			s := spread(t.during(window), count)
			own := state{r.courseOf(t, t.field, times), s.At[0]}
			own.samples = s.Values
			curves := against(course{r.label(equation.Time), s.At[0], times[0], times[0]}, own.course)
			curves.Title, curves.X.Range = t.experiment, window.Padded(0.005)
			curves.Dots(r.restarts(t, window))
			grid = append(grid, []*chart.Panel{curves, r.residualPanel(t, whole, count)})
			if !t.isInput {
				states = append(states, own)
			}
			if !t.isInput && r.hasRate(t.field) {
				states = append(states, state{course: r.courseOf(t, t.field.Further(equation.Time), times)})
			}
		}
		portraits, cutShort = append(portraits, portraitPanels(tracks[0].experiment, states)...), cutShort || window != whole
	}
	panels, columns := withoutEmptyColumns(grid)
	caption := "Each field against time."
	if columns > 1 {
		caption = "Each field against time, and its residuals, which look like noise where the equation is right."
	}
	if cutShort {
		caption += " The curves show the start of a record that has too many turns to draw whole."
	}
	return present(newFigure("series", 2, 118, panels, caption), newFigure("phase-portraits", 3, 160, portraits, "The path through phase space."))
}

// restarts marks where the simulation of a chaotic record was started from the fit.
func (r Run) restarts(t track, window chart.Range) chart.Series {
	marks := chart.Series{Name: "restart from the fit", Colour: chart.Ink, Width: 2.6}
	if t.simulated == nil || r.Check.Status != finding.ShortHorizons {
		return marks
	}
	var times []float64
	for _, box := range t.simulated.Boxes() {
		if box.Low[0] <= window.High {
			times = append(times, box.Low[0])
		}
	}
	if len(times) > 0 {
		slices.Sort(times)
		marks.Y = onGrid(t.fitted, t.field, [][]float64{times})
		marks.X = times[:len(marks.Y)]
	}
	return marks
}

// legible returns the start of a record, up to as many turns as some number of points can draw.
func legible(tracks []track, window chart.Range, points int) chart.Range {
	for range 8 {
		times, turns := [][]float64{centres(window, points)}, 0
		for _, t := range tracks {
			if !t.isInput {
				turns = max(turns, turnsOf(onGrid(t.fitted, t.field, times)))
			}
		}
		if turns <= points/14 {
			break
		}
		shorter := chart.Range{Low: window.Low, High: window.Low + window.Width()*float64(points/16)/float64(turns)}
		inside := 0
		for _, time := range tracks[0].At[0] {
			if time <= shorter.High {
				inside++
			}
		}
		if inside < 200 { // such turns are the noise's
			break
		}
		window = shorter
	}
	return window
}

// turnsOf counts a curve's peaks and troughs, but for ripples.
func turnsOf(curve []float64) (turns int) {
	ripple, extreme, direction := chart.RangeOf(curve).Width()/20, 0.0, 0.0
	for _, v := range curve {
		switch {
		case !isFinite(v):
		case direction == 0:
			extreme, direction = v, 1
		case direction*(v-extreme) > 0:
			extreme = v
		case direction*(extreme-v) > ripple:
			extreme, direction, turns = v, -direction, turns+1
		}
	}
	return turns
}

// A course is the samples, the fit and the simulation of one quantity. Any may be nil.
type course struct {
	label                    string
	samples, fit, simulation []float64
}

// shown is the range to draw a course in. A simulation may widen it only a little, so that a blow-up leaves the data in sight.
func (c course) shown() chart.Range {
	data, all := chart.RangeOf(c.samples, c.fit), chart.RangeOf(c.samples, c.fit, c.simulation)
	limit := data.Padded(0.5)
	if data == (chart.Range{}) { // which an axis would take for no range at all
		return chart.Range{Low: -1, High: 1}
	}
	return chart.Range{Low: max(all.Low, limit.Low), High: min(all.High, limit.High)}.Padded(0.03)
}

// against plots one course against another.
func against(x, y course) *chart.Panel {
	p := &chart.Panel{X: chart.Axis{Label: x.label, Range: x.shown()}, Y: chart.Axis{Label: y.label, Range: y.shown()}}
	if x.samples != nil && y.samples != nil {
		p.Dots(dotsOf("samples", x.samples, y.samples))
	}
	simulated := x.simulation != nil && y.simulation != nil
	if fit := (chart.Series{Name: "fit", X: x.fit, Y: y.fit, Colour: chart.Colour(0), Width: 0.7}); x.fit != nil && y.fit != nil {
		if simulated { // a pale band, on which the simulation shows
			fit.Colour, fit.Width, fit.Behind = color.RGBA{160, 208, 242, 255}, 1.9, true
		}
		p.Line(fit)
	}
	if simulated {
		p.Line(chart.Series{Name: "simulation", X: x.simulation, Y: y.simulation, Colour: color.RGBA{200, 66, 0, 255}, Width: 0.65})
	}
	return p
}

func dotsOf(name string, x, y []float64) chart.Series {
	s := chart.Series{Name: name, X: x, Y: y, Colour: chart.Slate, Width: 1.1}
	if len(x) <= 300 {
		s.Width = 1.8
	}
	return s
}

// courseOf takes the fit and the simulation of a field, or of a derivative of it, on a line of a grid.
func (r Run) courseOf(t track, d equation.Derivative, axes [][]float64) course {
	c := course{label: r.label(d.Field), fit: onGrid(t.fitted, d, axes), simulation: onGrid(t.simulated, d, axes)}
	if len(d.Along) > 0 {
		c.label = chart.Formula(d.String())
		if top, bottom := r.Data.Units[d.Field], r.Data.Units[equation.Time]; top != "" && bottom != "" {
			c.label += " (" + chart.Text(top) + " per " + chart.Text(bottom) + ")"
		}
	}
	return c
}

// residualPanel covers the whole record. It is nil for a field with neither a fit nor a simulation.
func (r Run) residualPanel(t track, whole chart.Range, count int) *chart.Panel {
	s := spread(t.Samples, count)
	title, residuals := t.residuals(s)
	if residuals == nil {
		return nil
	}
	all, most := chart.RangeOf(residuals), bulk(residuals)
	reach := min(max(-all.Low, all.High), max(2*chart.RangeOf(s.Values).Width(), -most.Low, most.High))
	p := &chart.Panel{
		Title: t.experiment,
		X:     chart.Axis{Label: r.label(equation.Time), Range: whole.Padded(0.005)},
		Y:     chart.Axis{Label: r.label(t.field.Field), Range: chart.Range{Low: -reach, High: reach}.Padded(0.03)},
	}
	p.Dots(dotsOf(strings.ToLower(title), s.At[0], residuals))
	for _, noise := range r.Noise {
		if noise.Field == t.field.Field && noise.StdDev > 0 {
			p.Shade("the noise, ± 2 standard deviations", chart.Everywhere(), chart.Range{Low: -2 * noise.StdDev, High: 2 * noise.StdDev})
		}
	}
	return p
}

// A state is one axis of phase space, with the times of its samples.
type state struct {
	course
	times []float64
}

// hasRate reports whether a field's rate of change is a state too: if it is of second order, or alone.
func (r Run) hasRate(field equation.Derivative) bool {
	return len(r.Data.States()) == 1 || slices.ContainsFunc(r.best(), func(e equation.Equation) bool { return e.LHS.Equal(equation.D(field.Field, equation.Time, 2)) })
}

func portraitPanels(title string, states []state) (panels []*chart.Panel) {
	for _, pair := range pairsOf(len(states)) {
		x, y := states[pair[0]], states[pair[1]]
		if !slices.Equal(x.times, y.times) {
			x.samples, y.samples = nil, nil
		}
		if x.samples != nil && y.samples != nil || x.fit != nil && y.fit != nil {
			panel := against(x.course, y.course)
			panel.Title, panels = title, append(panels, panel)
		}
	}
	return panels
}

// pairsOf pairs three states in every way, and more of them two by two.
func pairsOf(states int) (pairs [][2]int) {
	if states == 3 {
		return [][2]int{{0, 1}, {0, 2}, {1, 2}}
	}
	for i := 0; i < min(states, maxRows) && states > 1; i += 2 {
		first := min(i, states-2)
		pairs = append(pairs, [2]int{first, first + 1})
	}
	return pairs
}
