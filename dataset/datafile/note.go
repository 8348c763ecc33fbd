package datafile

import (
	"fmt"
	"strings"
	"time"

	"github.com/deepmod-go/deepmod/dataset"
)

// note says how the table was read: "flow.csv: 2000 samples; time t; space x; field u".
func (t *table) note(data *dataset.Dataset, r roles, quantities []quantity, gaps int) string {
	clock := "time " + t.describe(r.time, data.Coordinates[0])
	if r.time.content == holdsDates {
		clock += " in seconds since " + r.time.origin.UTC().Format(time.RFC3339Nano)
	}
	var space, fields, inputs []string
	for i, c := range r.space {
		space = append(space, t.describe(c, data.Coordinates[i+1]))
	}
	for _, q := range quantities {
		if q.column.isInput {
			inputs = append(inputs, t.describe(q.column, q.name))
		} else {
			fields = append(fields, t.describe(q.column, q.name))
		}
	}
	parts := []string{countSamples(data), clock, "no space (an ODE)", listed("field", fields)}
	if len(space) > 0 {
		parts[2] = "space " + strings.Join(space, ", ")
	}
	if len(inputs) > 0 {
		parts = append(parts, listed("input", inputs))
	}
	parts = append(parts, t.remarks...)
	if gaps > 0 {
		parts = append(parts, plural(gaps, "missing value")+" dropped")
	}
	unused := t.where(func(c *column) bool { return !r.uses(c) && (c.header != "" || c.content != holdsNothing) })
	if unused = append(unused, t.passedOver...); len(unused) > 0 {
		parts = append(parts, "not used: "+listColumns(unused))
	}
	return t.source + ": " + strings.Join(parts, "; ")
}

// describe adds to a name its unit, and what the file calls it if that differs.
func (t *table) describe(c *column, name string) string {
	described := name
	if c.unit != "" && c.content != holdsDates {
		described += fmt.Sprintf(" [%.40s]", strings.Join(strings.Fields(c.unit), " "))
	}
	switch replicates := t.where(func(other *column) bool { return other.replicateOf == c }); {
	case len(replicates) > 0:
		return fmt.Sprintf("%s (replicates %s, %s)", described, c, listColumns(replicates))
	case c.isCounter:
		return fmt.Sprintf("%s (counted from 0: the file has no values of %s)", described, c)
	case c.label == "":
		return fmt.Sprintf("%s (column %d)", described, c.number)
	case !strings.EqualFold(bareName(c.label), name):
		return fmt.Sprintf("%s (%s)", described, quote(bareName(c.label)))
	}
	return described
}

// countSamples gives each field's own count, if they differ.
func countSamples(data *dataset.Dataset) string {
	size, differ := plural(data.Count(0), "sample"), false
	each := []string{size + " of " + data.Fields[0]}
	for f := 1; f < len(data.Fields); f++ {
		differ = differ || data.Count(f) != data.Count(0)
		each = append(each, fmt.Sprintf("%d of %s", data.Count(f), data.Fields[f]))
	}
	if differ {
		size = strings.Join(each, ", ")
	}
	if len(data.Experiments) > 1 {
		size += fmt.Sprintf(" in %d stacked runs", len(data.Experiments))
	}
	return size
}

func listed(noun string, items []string) string {
	if len(items) > 1 {
		noun += "s"
	}
	return noun + " " + strings.Join(items, ", ")
}
