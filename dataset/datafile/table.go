package datafile

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	vectors "gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

const useLongFormat = "write one row for each sample, with columns such as t, x and u"

// A table is what every format is read into: columns of equal length or, until
// they are aligned, arrays of any shape.
type table struct {
	source      string // the file or files, for messages
	format      format
	columns     []*column
	holdsArrays bool
	isInOrder   bool      // its rows are the points of a grid with rising axes
	isHeadless  bool      // its columns have only numbers
	passedOver  []*column // what else the file holds
	remarks     []string  // for the note
	// open has a way to close each file that may still hold some column's values.
	open []func()
}

// A column has NaN where a value is missing.
type column struct {
	array.Array
	header     string // the name that it goes by
	label      string // the name in the file
	number     int    // its place in a table, from 1; 0 for an array
	unit       string
	dimensions []string
	content    content
	origin     time.Time // what dates are counted from
	err        error     // why the column cannot be used

	nameless    bool // it has only a number, in a table or in a cell
	required    bool // it cannot be passed over
	picked      bool // data.names has it
	isSpace     bool // whatever its name and its values
	isInput     bool
	isCounter   bool // it numbers a dimension that has no values
	isAside     bool // beside the positions of a wide table, so no field unless it is chosen
	replicateOf *column
}

type content int

const (
	holdsNumbers content = iota
	holdsDates
	holdsText
	holdsNothing
)

// newColumn makes the column at an index of a table.
func newColumn(header string, index int, values array.Array) *column {
	return &column{Array: values, header: header, label: header, number: index + 1, unit: unitOf(header), nameless: header == ""}
}

// depth counts the cells, structs and groups that an array lies in.
func (c *column) depth() int { return strings.Count(c.label, ".") }

// key is how a config names the column.
func (c *column) key() string {
	if c.header == "" {
		return strconv.Itoa(c.number)
	}
	return c.header
}

// String names the column in a message.
func (c *column) String() string {
	if c.label == "" {
		return fmt.Sprintf("the unnamed column %d", c.number)
	}
	return quote(c.label)
}

func (t *table) close() {
	for _, closeFile := range t.open {
		closeFile()
	}
	t.open = nil
}

func (t *table) where(include func(*column) bool) []*column {
	var found []*column
	for _, c := range t.columns {
		if include(c) {
			found = append(found, c)
		}
	}
	return found
}

func (t *table) passOver(unwanted func(*column) bool) {
	t.passedOver = append(t.where(unwanted), t.passedOver...)
	t.columns = slices.DeleteFunc(t.columns, unwanted)
}

// dropRowsWithout drops the rows where a column is missing, and counts them.
func (t *table) dropRowsWithout(needed *column) int {
	if t.isInOrder || !hasGaps(needed.Values) {
		return 0
	}
	before := needed.Values
	for _, c := range t.columns {
		c.Values, c.Imaginary = wherePresent(c.Values, before), wherePresent(c.Imaginary, before)
	}
	return len(before) - len(needed.Values)
}

// hasGaps reports whether some value is missing. Their sum is far quicker to find.
func hasGaps(values []float64) bool {
	const step = 4 * parallel.Slab
	var found atomic.Bool
	parallel.Each((len(values)+step-1)/step, len(values), func(task int) {
		if part := values[task*step : min((task+1)*step, len(values))]; !found.Load() && math.IsNaN(vectors.Sum(part)) && slices.ContainsFunc(part, math.IsNaN) {
			found.Store(true)
		}
	})
	return found.Load()
}

// wherePresent copies the values in the rows where needed is not missing.
func wherePresent(values, needed []float64) []float64 {
	if values == nil {
		return nil
	}
	kept := make([]float64, 0, len(values))
	for row, value := range values {
		if !math.IsNaN(needed[row]) {
			kept = append(kept, value)
		}
	}
	return kept
}

// listColumns names the first few columns, for a message.
func listColumns(columns []*column) string {
	const most = 15
	var names []string
	for _, c := range columns[:min(len(columns), most)] {
		names = append(names, c.String())
	}
	if len(columns) > most {
		names = append(names, "...")
	}
	return strings.Join(names, ", ")
}

func (t *table) allHeaders() string {
	return listColumns(t.where(func(c *column) bool { return c.header != "" || c.content != holdsNothing }))
}
