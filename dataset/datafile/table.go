package datafile

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/fault"
)

const useLongFormat = "write one row for each sample, with columns such as t, x and u"

// A table is what every format is read into: columns of equal length.
type table struct {
	source  string // the file or files, for messages
	columns []*column
	remarks []string // for the note
}

// A column has NaN where a value is missing.
type column struct {
	header  string
	values  []float64
	content content
	origin  time.Time // what dates are counted from
	err     error     // why the column cannot be used
}

type content int

const (
	holdsNumbers content = iota
	holdsDates
	holdsText
	holdsNothing
)

// dataset turns the table into data, and says in a line how.
func (t *table) dataset(options Options) (*dataset.Dataset, string, error) {
	clock, err := t.timeColumn(options.Time)
	if err != nil {
		return nil, "", err
	}
	dropped := t.dropRowsWithout(clock)
	r, err := t.assignRoles(clock, options)
	if err != nil {
		return nil, "", err
	}
	for _, c := range r.space {
		dropped += t.dropRowsWithout(c)
	}
	data := &dataset.Dataset{}
	if data.Coordinates, data.Fields, err = r.names(t.source); err != nil {
		return nil, "", err
	}
	if options.Space == nil && len(options.Fields) == 0 && len(r.space) == 0 {
		if err := t.checkNoHiddenSpace(clock, r.fields); err != nil {
			return nil, "", err
		}
	}
	coordinates := valuesOf(r.coordinates())
	for _, spans := range splitRuns(coordinates[0], coordinates[1:]) {
		var experiment dataset.Experiment
		for _, field := range r.fields {
			experiment.Samples = append(experiment.Samples, samplesIn(spans, coordinates, field.values))
		}
		data.Experiments = append(data.Experiments, experiment)
	}
	gaps := dropped * len(r.fields)
	for i, field := range r.fields {
		if data.Count(i) == 0 {
			return nil, "", fault.Input("%s: no row has both a value of %s and its coordinates", t.source, quote(field.header))
		}
		gaps += len(field.values) - data.Count(i)
	}
	return data, t.note(data, r, gaps), nil
}

// dropRowsWithout drops the rows where a column is missing, and counts them.
func (t *table) dropRowsWithout(needed *column) int {
	if !slices.ContainsFunc(needed.values, math.IsNaN) {
		return 0
	}
	before := needed.values
	for _, c := range t.columns {
		kept := make([]float64, 0, len(before))
		for row, value := range c.values {
			if !math.IsNaN(before[row]) {
				kept = append(kept, value)
			}
		}
		c.values = kept
	}
	return len(before) - len(needed.values)
}

func valuesOf(columns []*column) [][]float64 {
	values := make([][]float64, len(columns))
	for i, c := range columns {
		values[i] = c.values
	}
	return values
}

// samplesIn gathers a field's samples from the given rows, without the missing ones.
func samplesIn(spans []span, coordinates [][]float64, values []float64) dataset.Samples {
	if len(spans) == 1 && spans[0].length() == len(values) && !slices.ContainsFunc(values, math.IsNaN) {
		return dataset.Samples{At: coordinates, Values: values}
	}
	samples := dataset.Samples{At: make([][]float64, len(coordinates))}
	for _, s := range spans {
		for row := s.start; row < s.end; row++ {
			if math.IsNaN(values[row]) {
				continue
			}
			samples.Values = append(samples.Values, values[row])
			for c, at := range coordinates {
				samples.At[c] = append(samples.At[c], at[row])
			}
		}
	}
	return samples
}

// note says how the table was read: "flow.csv: 2000 samples; time t; space x; field u".
func (t *table) note(data *dataset.Dataset, r roles, gaps int) string {
	list := func(columns []*column, names []string) string {
		described := slices.Clone(names)
		for i, c := range columns {
			if !strings.EqualFold(bareName(c.header), names[i]) {
				described[i] += " (" + quote(c.header) + ")"
			}
		}
		return strings.Join(described, ", ")
	}
	size := plural(len(r.time.values), "sample")
	if len(data.Fields) == 1 {
		size = plural(data.Count(0), "sample")
	}
	if len(data.Experiments) > 1 {
		size += fmt.Sprintf(" in %d stacked runs", len(data.Experiments))
	}
	clock := "time " + list([]*column{r.time}, data.Coordinates[:1])
	if r.time.content == holdsDates {
		clock += " in seconds since " + r.time.origin.UTC().Format(time.RFC3339Nano)
	}
	space, fields := "no space (an ODE)", "field "
	if len(r.space) > 0 {
		space = "space " + list(r.space, data.Coordinates[1:])
	}
	if len(r.fields) > 1 {
		fields = "fields "
	}
	parts := append([]string{size, clock, space, fields + list(r.fields, data.Fields)}, t.remarks...)
	if gaps > 0 {
		parts = append(parts, plural(gaps, "missing value")+" dropped")
	}
	isUnused := func(c *column) bool { return !r.uses(c) && (c.header != "" || c.content != holdsNothing) }
	if unused := t.headers(isUnused); unused != "" {
		parts = append(parts, "not used: "+unused)
	}
	return t.source + ": " + strings.Join(parts, "; ")
}

// headers lists, for a message, the columns that pass a test.
func (t *table) headers(include func(*column) bool) string {
	const most = 15
	var quoted []string
	for _, c := range t.where(include) {
		if c.header == "" {
			quoted = append(quoted, fmt.Sprintf("the unnamed column %d", slices.Index(t.columns, c)+1))
		} else {
			quoted = append(quoted, quote(c.header))
		}
	}
	if len(quoted) > most {
		quoted = append(quoted[:most], "...")
	}
	return strings.Join(quoted, ", ")
}

func (t *table) where(include func(*column) bool) []*column {
	return slices.DeleteFunc(slices.Clone(t.columns), func(c *column) bool { return !include(c) })
}
