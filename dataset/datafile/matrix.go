package datafile

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/deepmod-go/deepmod/internal/fault"
)

// ReadMatrix reads a matrix with no missing value: a text table, a .npy file, or a
// MAT file with one array. A vector is one column. A column's name is its header
// or, without one, its number from 0.
func ReadMatrix(path string) (matrix *mat.Dense, names []string, err error) {
	content, err := readFile(path)
	if err != nil {
		return nil, nil, err
	}
	var a array
	switch {
	case isNPY(path):
		a, err = parseNPY(path, content)
	case isMAT(path):
		a, err = onlyArray(path, content)
	default:
		a, names, err = parseTextMatrix(path, content)
	}
	if err != nil {
		return nil, nil, err
	}
	width := 1
	if len(a.shape) > 2 || len(a.values) == 0 {
		return nil, nil, fault.Input("%s is an array of %s, and not a matrix", path, a.size())
	} else if len(a.shape) == 2 {
		width = a.shape[1]
	}
	if names == nil {
		names = numbered(width)
	}
	if i := slices.IndexFunc(a.values, math.IsNaN); i >= 0 {
		return nil, nil, fault.Input("%s: row %d of column %s is missing; leave that row out of both files", path, i/width+1, quote(names[i%width]))
	}
	return mat.NewDense(len(a.values)/width, width, a.values), names, nil
}

func numbered(count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = strconv.Itoa(i)
	}
	return names
}

func onlyArray(path string, content []byte) (array, error) {
	arrays, _, err := arraysOfMAT(path, content, Options{})
	if err != nil {
		return array{}, err
	}
	if len(arrays) > 1 {
		return array{}, fault.Input("%s has %d arrays; save each in a file of its own", path, len(arrays))
	}
	return arrays[0].array, nil
}

func parseTextMatrix(path string, content []byte) (a array, names []string, err error) {
	t, err := parseText(path, content, matrixLayout, func(width int) ([]string, error) { return numbered(width), nil })
	if err != nil {
		return array{}, nil, err
	}
	// A column with no name is the row numbers that pandas and R write.
	columns := t.where(func(c *column) bool { return c.header != "" })
	for _, c := range columns {
		if c.err != nil {
			return array{}, nil, c.err
		}
		names = append(names, c.header)
	}
	for i := 0; len(columns) > 0 && i < len(columns[0].values); i++ {
		for _, c := range columns {
			a.values = append(a.values, c.values[i])
		}
	}
	a.shape = []int{len(a.values) / max(len(columns), 1), len(columns)}
	return a, names, nil
}

// matrixLayout takes the header from the line above the first row of numbers. Unlike a
// table of samples, a matrix may have one column, or a column whose name is the term 1.
func matrixLayout(path string, head []line) (layout, error) {
	found := layout{separator: separators[0], width: 1}
	if table, err := findLayout(path, head, ""); err == nil {
		found.separator, found.width = table.separator, table.width
	}
	var above []string
	headed := false
	for _, l := range head {
		text, isComment := l.comment()
		cells, _ := found.separator.split(text, nil)
		hasName := slices.ContainsFunc(cells, func(cell string) bool { _, k := parseCell(cell); return k == word })
		// Below a header, a row with some numbers is data, even if a cell is bad.
		if !isComment && (!hasName || headed) && len(cells) >= found.width && slices.ContainsFunc(cells, isValue) {
			found.header, found.firstLine = above, l.number
			return found, nil
		}
		if headed { // a row of units
			continue
		}
		if above = withoutTrailingBlanks(cells); len(above) != found.width || !hasName {
			above = nil
		}
		headed = above != nil && !isComment
	}
	return layout{}, fault.Input("%s has no rows of numbers", path)
}
