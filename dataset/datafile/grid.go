package datafile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/internal/fault"
)

// A grid is the coordinates of a field's array, time first, each a vector.
type grid []namedArray

// expandGrid gives the table, whose columns are the arrays, a row for each
// point of their grid. It returns the options with time and space filled in.
func expandGrid(t *table, arrays []namedArray, options Options) (Options, error) {
	clock, err := t.timeColumn(options.Time)
	if err != nil {
		return options, err
	}
	options.Time = clock.header
	if options.Space == nil {
		options.Space = []string{}
		for _, a := range arrays {
			isAxis := isSpaceName(a.name) || slices.Contains(options.Axes, a.name)
			if isAxis && a.name != clock.header && len(a.shape) == 1 && !slices.Contains(options.Fields, a.name) {
				options.Space = append(options.Space, a.name)
			}
		}
	}
	r, err := t.assignRoles(clock, options)
	if err != nil {
		return options, err
	}
	arrayOf := func(c *column) namedArray { return arrays[slices.Index(t.columns, c)] }
	var g grid
	for _, c := range r.coordinates() {
		a := arrayOf(c)
		if len(a.shape) != 1 {
			return options, fault.Input("%s: the coordinate %s is an array of %s; it must be a vector, or have the field's shape", a.path, a.name, a.size())
		}
		g = append(g, a)
	}
	for _, c := range r.fields {
		order, err := g.orderOf(arrayOf(c), options.Axes)
		if err != nil {
			return options, err
		}
		if len(c.values) > maxNumbers/len(t.columns) {
			return options, tooManyNumbers(t.source)
		}
		c.values = gather(c.values, g.shape(), g.strides(order))
		t.remarks = append(t.remarks, fmt.Sprintf("%s is [%s]", c.header, g.spell(order)))
	}
	for i, c := range r.coordinates() {
		c.values = gather(c.values, g.shape(), g.strides([]int{i}))
	}
	// What is not used was not expanded, and has no rows to drop.
	for _, c := range t.where(func(c *column) bool { return !r.uses(c) }) {
		c.values, c.content = nil, holdsNothing
	}
	return options, nil
}

func (g grid) shape() []int {
	shape := make([]int, len(g))
	for i, a := range g {
		shape[i] = len(a.values)
	}
	return shape
}

// strides says how each coordinate moves through a C-order array whose
// dimension d runs along coordinate order[d].
func (g grid) strides(order []int) []int {
	strides, stride := make([]int, len(g)), 1
	for _, c := range slices.Backward(order) {
		strides[c] = stride
		stride *= len(g[c].values)
	}
	return strides
}

// orderOf finds the coordinate along each of a field's dimensions.
func (g grid) orderOf(field namedArray, axes []string) ([]int, error) {
	flat := field.isVector() && len(g) > 1
	points := 1.0 // a float, which cannot overflow
	for _, length := range g.shape() {
		points *= float64(length)
	}
	sameLengths := slices.Equal(slices.Sorted(slices.Values(field.shape)), slices.Sorted(slices.Values(g.shape())))
	if points != float64(len(field.values)) || !flat && !sameLengths {
		return nil, fault.Input("%s: %s is an array of %s, but %s", field.path, field.name, field.size(), g.lengths())
	}
	if len(axes) > 0 {
		return g.namedOrder(field, axes, flat)
	}
	// Space first, as most people store a field.
	example := make([]int, len(g))
	for d := range example {
		example[d] = (d + 1) % len(g)
	}
	if flat {
		return nil, fault.Input("%s: %s is flat, so its order is unknown; name the axes, slowest first: --set 'data.axes=[%s]'",
			field.path, field.name, g.spell(example))
	}
	var order []int
	for _, length := range field.shape {
		order = append(order, example[slices.IndexFunc(example, func(c int) bool {
			return len(g[c].values) == length && !slices.Contains(order, c)
		})])
	}
	if lengths := slices.Sorted(slices.Values(field.shape)); len(slices.Compact(lengths)) < len(g) {
		return nil, fault.Input("%s: %s is %s, so lengths do not tell its axes apart; name them in order: --set 'data.axes=[%s]'",
			field.path, field.name, field.size(), g.spell(order))
	}
	return order, nil
}

func (g grid) namedOrder(field namedArray, axes []string, flat bool) ([]int, error) {
	var order []int
	for _, name := range axes {
		c := slices.IndexFunc(g, func(a namedArray) bool { return sameName(a.name, name) })
		if c < 0 && isTimeName(name, "") {
			c = 0
		}
		if c < 0 || slices.Contains(order, c) || len(axes) != len(g) {
			return nil, fault.Input("%s: data.axes is [%s], but must name each coordinate once: %s",
				field.path, strings.Join(axes, ","), g.lengths())
		}
		if !flat && field.shape[len(order)] != len(g[c].values) {
			return nil, fault.Input("%s: data.axes is [%s], but %s is %s, and %s",
				field.path, strings.Join(axes, ","), field.name, field.size(), g.lengths())
		}
		order = append(order, c)
	}
	return order, nil
}

func (g grid) spell(order []int) string {
	names := make([]string, len(order))
	for d, c := range order {
		names[d] = g[c].name
	}
	return strings.Join(names, ",")
}

// lengths spells the grid as "t has 50 values, x has 40 values".
func (g grid) lengths() string {
	parts := make([]string, len(g))
	for i, a := range g {
		parts[i] = a.name + " has " + a.size()
	}
	return strings.Join(parts, ", ")
}
