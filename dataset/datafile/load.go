package datafile

import (
	"cmp"
	"errors"
	"slices"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// allOnGrid spreads the coordinates over the grid while it reads the other columns, one after another.
func (t *table) allOnGrid(g grid, orders [][]int, spans []span) ([]array.Array, error) {
	expanded, failures := make([]array.Array, len(t.columns)), make([]error, len(t.columns))
	numbers := len(t.columns)
	for _, s := range spans {
		numbers *= s.length()
	}
	parallel.Each(2, numbers, func(task int) {
		for i, c := range t.columns {
			if slices.Contains(g, c) == (task == 1) {
				if expanded[i], failures[i] = t.onGrid(c, g, orders[i], spans); failures[i] != nil {
					return
				}
			}
		}
	})
	return expanded, cmp.Or(failures...)
}

// onGrid returns a column's values at some spans of a grid. Its dimension d runs along coordinate order[d].
func (t *table) onGrid(c *column, g grid, order []int, spans []span) (array.Array, error) {
	shape := make([]int, len(g))
	for i, s := range spans {
		shape[i] = s.length()
	}
	if c.Source != nil && len(order) == len(g) {
		var start, count, strides []int
		for _, i := range order {
			start, count, strides = append(start, spans[i].start), append(count, shape[i]), append(strides, array.Product(shape[i+1:]))
		}
		values, err := c.Cut(start, count, strides)
		return array.Array{Shape: shape, Values: values}, c.failed(t.source, err)
	}
	if err := cmp.Or(c.load(t.source), c.err); err != nil {
		return array.Array{}, err
	}
	strides, first := g.strides(order), 0
	for i, s := range spans {
		first += s.start * strides[i]
	}
	return c.From(first).Gather(shape, strides), nil
}

// load reads the column's values, if they are still in the file.
func (c *column) load(source string) error {
	if c.Source == nil {
		return nil
	}
	v, err := array.Variable{Array: c.Array}.Loaded()
	c.Array, c.err = v.Array, cmp.Or(c.err, c.failed(source, v.Unusable))
	return c.failed(source, err)
}

func (c *column) failed(source string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, array.ErrNotFinite):
		return unusable(source, array.Variable{Path: c.label, Unusable: err})
	}
	return fault.Input("%s: %w", source, err)
}

func (t *table) load() error {
	for _, c := range t.columns {
		if err := c.load(t.source); err != nil {
			return err
		}
	}
	return nil
}

// checkUnread finds damage in a compressed array that was passed over, maybe because of that damage.
func (t *table) checkUnread() error {
	for _, c := range slices.Concat(t.columns, t.passedOver) {
		if c.Source != nil {
			if err := c.Source.Check(false); err != nil {
				return c.failed(t.source, err)
			}
		}
	}
	return nil
}

// loadAll reads the variables that are still in the file.
func loadAll(path string, variables []array.Variable) (err error) {
	for i := range variables {
		if variables[i], err = variables[i].Loaded(); err != nil {
			return fault.Input("%s: %w", path, err)
		}
	}
	return nil
}
