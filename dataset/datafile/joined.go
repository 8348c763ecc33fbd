package datafile

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	vectors "gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// joinFiles makes one table of tables with the same columns. It adds a coordinate,
// whose value is the number in each one's name.
func joinFiles(tables []*table, options Options) (*table, error) {
	at, err := numberFiles(tables)
	if err != nil {
		return nil, err
	}
	first, name := tables[0], options.AcrossFiles
	if first.matching(name, name) != nil {
		return nil, fault.Input("%s has a column %s already; data.across_files names a coordinate that only the files' names hold", first.source, quote(name))
	}
	joined := &table{
		source:     fmt.Sprintf("%s and %s", first.source, plural(len(tables)-1, "more file")),
		isHeadless: first.isHeadless, passedOver: first.passedOver,
		remarks: append(first.remarks, fmt.Sprintf("%s runs from %g to %g in the files' names", name, slices.Min(at), slices.Max(at))),
	}
	coordinate := &column{header: name, label: name, isSpace: !isTimeName(name, options.Time)}
	for _, c := range first.columns {
		empty := *c
		empty.Array, empty.content = array.Array{}, holdsNothing
		joined.columns = append(joined.columns, &empty)
	}
	// In order of the coordinate, so that the order of the files changes nothing.
	order := make([]int, len(tables))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(at[a], at[b]) })
	for _, i := range order {
		t := tables[i]
		if len(coordinate.Values)+len(t.columns[0].Values) > array.MaxNumbers/(len(first.columns)+1) {
			return nil, tooManyNumbers(joined.source)
		}
		if err := joined.appendRows(t, first); err != nil {
			return nil, err
		}
		coordinate.Values = append(coordinate.Values, slices.Repeat(at[i:i+1], len(t.columns[0].Values))...)
	}
	for i, c := range joined.columns {
		if c.Imaginary != nil {
			c.Imaginary = padded(c.Imaginary, len(c.Values))
		}
		if of := first.columns[i].replicateOf; of != nil {
			c.replicateOf = joined.columns[slices.Index(first.columns, of)]
		}
	}
	joined.columns = append(joined.columns, coordinate)
	return joined, nil
}

// numberFiles looks in the files' own names and, if those do not tell, in their folders' too.
func numberFiles(tables []*table) ([]float64, error) {
	for _, name := range []func(string) string{Stem, filepath.ToSlash} {
		var names []string
		for _, t := range tables {
			names = append(names, name(t.source))
		}
		if n, ok := findNumbering(names); ok {
			return n.values, nil
		}
	}
	return nil, fault.Input("%s: data.across_files needs several files whose names differ in one number and no other, such as V1.csv and V2.csv", tables[0].source)
}

// appendRows adds the rows of a table, whose columns must be those of the first in some order.
func (t *table) appendRows(more, first *table) error {
	for i, c := range t.columns {
		same := func(other *column) bool { return strings.EqualFold(bareName(other.header), bareName(c.header)) }
		if i >= len(more.columns) || !same(more.columns[i]) {
			i = slices.IndexFunc(more.columns, same)
		}
		if i < 0 || len(more.columns) != len(t.columns) {
			return fault.Input("%s has %s, but %s has %s; the files must have the same columns", more.source, more.allHeaders(), first.source, first.allHeaders())
		}
		from := more.columns[i]
		if err := checkSameUnit(c.key(), from.unit, more.source, c.unit, first.source); err != nil {
			return err
		}
		if from.content != holdsNothing && c.content != holdsNothing && (from.content == holdsDates) != (c.content == holdsDates) {
			return fault.Input("%s: column %s must hold dates in every file, or in none", more.source, quote(c.key()))
		}
		if from.content == holdsDates {
			c.countFromEarliest(from)
		}
		if from.Imaginary != nil {
			c.Imaginary = append(padded(c.Imaginary, len(c.Values)), from.Imaginary...)
		}
		c.Values, c.err, c.content = append(c.Values, from.Values...), cmp.Or(c.err, from.err), min(c.content, from.content)
	}
	return nil
}

// countFromEarliest gives two columns of dates the earlier of their origins.
func (c *column) countFromEarliest(other *column) {
	later, origin := other, c.origin
	if len(c.Values) == 0 || other.origin.Before(origin) {
		later, origin = c, other.origin
	}
	vectors.AddConst(secondsBetween(origin, later.origin), later.Values)
	later.origin = origin
}

// checkSameUnit stops numbers in different units from being taken as one quantity.
func checkSameUnit(name, unit, source, otherUnit, otherSource string) error {
	if unit == "" || otherUnit == "" || unit == otherUnit {
		return nil
	}
	return fault.Input("%s has %s in %s, but %s has it in %s; use one unit, spelled one way", source, name, quote(unit), otherSource, quote(otherUnit))
}
