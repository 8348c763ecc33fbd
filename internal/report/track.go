package report

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/chart"
)

// maxRows is the most rows of panels that show the data. It bounds the page's size and the time to make it.
const maxRows = 12

// A track is one field in one experiment: its samples and, unless nil, its fit and its simulation.
type track struct {
	dataset.Samples
	field equation.Derivative
	// extents has those of the coordinates.
	extents []extent
	// experiment names it, if there are several.
	experiment        string
	isInput           bool
	fitted, simulated finding.Fields
}

// tracks leaves out the fields without samples, and any beyond maxRows.
func (r Run) tracks(experiment int) (tracks []track) {
	for f, samples := range r.Data.Experiments[experiment].Samples {
		t := track{Samples: samples, field: equation.Derivative{Field: r.Data.Fields[f]}, isInput: slices.Contains(r.Data.Inputs, r.Data.Fields[f])}
		if len(r.Data.Experiments) > 1 {
			t.experiment = fmt.Sprintf("Experiment %d", experiment+1)
		}
		if experiment < len(r.Fitted) {
			t.fitted = r.Fitted[experiment]
		}
		if r.Check != nil && experiment < len(r.Check.Simulated) && !t.isInput {
			t.simulated = r.Check.Simulated[experiment]
		}
		if len(samples.Values) > 0 && len(tracks) < maxRows {
			for _, at := range samples.At {
				t.extents = append(t.extents, r.extents.of(at))
			}
			tracks = append(tracks, t)
		}
	}
	return tracks
}

// nearest returns the value of a coordinate that is nearest to some share of the way through its range.
func (t track) nearest(coordinate int, share float64) float64 {
	values, e := t.At[coordinate], t.extents[coordinate]
	target := e.Low + share*e.Width()
	if e.rising {
		next, _ := slices.BinarySearch(values, target)
		values = values[max(next-1, 0):min(next+1, len(values))]
	}
	best := values[0]
	for _, v := range values {
		if math.Abs(v-target) < math.Abs(best-target) {
			best = v
		}
	}
	return best
}

// during returns the samples within a range of time.
func (t track) during(r chart.Range) dataset.Samples {
	if !t.extents[0].rising {
		return within(t.Samples, 0, r)
	}
	from, _ := slices.BinarySearch(t.At[0], r.Low)
	to := from + sort.Search(len(t.Values)-from, func(i int) bool { return t.At[0][from+i] > r.High })
	part := dataset.Samples{Values: t.Values[from:to]}
	for _, at := range t.At {
		part.At = append(part.At, at[from:to])
	}
	return part
}

// onGrid is nil if the fields have no value on the grid.
func onGrid(fields finding.Fields, d equation.Derivative, axes [][]float64) []float64 {
	if fields == nil {
		return nil
	}
	return known(fields.OnGrid(d, axes))
}

// known is nil unless some value is finite. What cannot be evaluated is left out of the figures, and fails no report.
func known(values []float64, err error) []float64 {
	if err != nil || !slices.ContainsFunc(values, isFinite) {
		return nil
	}
	return values
}

// residuals are some samples less the simulation or, without one, less the fit. They are nil without either.
func (t track) residuals(s dataset.Samples) (title string, residuals []float64) {
	for i, fields := range []finding.Fields{t.simulated, t.fitted} {
		if fields == nil || len(s.Values) == 0 {
			continue
		}
		if model := known(fields.At(t.field, s.At)); model != nil {
			return []string{"Samples − simulation", "Samples − fit"}[i], floats.SubTo(make([]float64, len(model)), s.Values, model)
		}
	}
	return "", nil
}

// dataFigures shows as many experiments as there is room for, and says what it has left out.
func (r Run) dataFigures() (figures []*figure, leftOut string) {
	fields, experiments := min(len(r.Data.Fields), maxRows), len(r.Data.Experiments)
	snapshots := 1
	if len(r.Data.Coordinates) > 2 {
		snapshots = min(max(maxRows/(fields*min(experiments, 2)), 1), 3)
	}
	shown := min(experiments, maxRows/(fields*snapshots), 6)
	var groups [][]track
	for e := range shown {
		if tracks := r.tracks(e); tracks != nil {
			groups = append(groups, tracks)
		}
	}
	switch tracks := slices.Concat(groups...); {
	case tracks == nil:
	case len(r.Data.Coordinates) == 1:
		figures = r.seriesFigures(groups, len(tracks))
	default:
		figures = present(r.fieldFigure(tracks, snapshots), r.profileFigure(tracks))
	}
	var cuts []string
	if shown < experiments {
		cuts = append(cuts, fmt.Sprintf("%d of the %d experiments", shown, experiments))
	}
	if fields < len(r.Data.Fields) {
		cuts = append(cuts, fmt.Sprintf("%d of the %d fields", fields, len(r.Data.Fields)))
	}
	if cuts != nil {
		leftOut = "The figures show the first " + strings.Join(cuts, ", and the first ") + "."
	}
	return figures, leftOut
}

// label names a coordinate or a field, with its unit.
func (r Run) label(name string) string {
	if unit := r.Data.Units[name]; unit != "" {
		return chart.Formula(name) + " (" + chart.Text(unit) + ")"
	}
	return chart.Formula(name)
}

// stated spells a coordinate's value, with digits enough to place it in a range.
func (r Run) stated(coordinate int, value float64, among chart.Range) string {
	name := r.Data.Coordinates[coordinate]
	return strings.TrimSpace(chart.Formula(name) + " = " + placed(value, among) + " " + chart.Text(r.Data.Units[name]))
}

func isFinite(v float64) bool { return !math.IsNaN(v - v) }
