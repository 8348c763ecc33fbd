package numpy

import (
	"math"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
)

// A walker lists the arrays among a pickle's values.
type walker struct {
	budget    *array.Budget
	variables []array.Variable
}

func parsePickle(path string, content []byte, budget *array.Budget) ([]array.Variable, error) {
	root, err := unpickle(content)
	if err != nil {
		return nil, err
	}
	w := walker{budget: budget}
	err = w.walk(path, root, 0)
	return w.variables, err
}

func (w *walker) add(v array.Variable, err error) error {
	if err == nil {
		w.variables = append(w.variables, v)
	}
	return err
}

// walk ends on a value that holds itself, because each step is deeper and spends the budget.
func (w *walker) walk(path string, value any, depth int) error {
	if err := w.budget.Variable(path); err != nil {
		return err
	}
	if v, tooLarge := array.TooLarge(path, 0, depth); tooLarge {
		return w.add(v, nil)
	}
	switch value := value.(type) {
	case float64:
		return w.add(array.New(path, nil, array.C, []float64{value}, nil), nil)
	case string, []byte:
		return w.add(array.Other(path, "text"), nil)
	case *list:
		return w.items(path, value.items, depth)
	case *dict:
		return w.pairs(path, value.pairs, depth)
	case *call:
		return w.object(path, value, depth)
	}
	return w.add(array.Other(path, "a Python object"), nil)
}

func (w *walker) items(path string, items []any, depth int) error {
	if _, err := w.budget.Numbers([]int{len(items)}); err != nil {
		return err
	}
	if !slices.ContainsFunc(items, func(item any) bool { _, isNumber := item.(float64); return !isNumber }) {
		values := make([]float64, len(items))
		for i, item := range items {
			values[i], _ = item.(float64)
		}
		return w.add(array.New(path, []int{len(values)}, array.C, values, nil), nil)
	}
	if v, tooLarge := array.TooLarge(path, len(items), depth); tooLarge {
		return w.add(v, nil)
	}
	for i, item := range items {
		if err := w.walk(array.Join(path, i+1), item, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) pairs(path string, pairs []any, depth int) error {
	for i := 0; i+1 < len(pairs); i += 2 {
		if err := w.walk(array.Join(path, textOf(pairs[i])), pairs[i+1], depth+1); err != nil {
			return err
		}
	}
	return nil
}

// object knows how ndarray.__reduce__ describes an array, and dictionaries of other classes.
func (w *walker) object(path string, c *call, depth int) error {
	function, _ := c.function.(global)
	isNumPy, state := strings.HasPrefix(function.module, "numpy."), itemsOf(c.state)
	switch {
	case function.module == "collections":
		return w.pairs(path, c.pairs, depth)
	case isNumPy && function.name == "_reconstruct" && len(state) == 5: // version, shape, dtype, Fortran order, data
		if objects, ok := state[4].(*list); ok && len(itemsOf(state[1])) == 0 && len(objects.items) == 1 {
			return w.walk(path, objects.items[0], depth+1)
		} else if ok && len(itemsOf(state[1])) == 1 {
			return w.items(path, objects.items, depth)
		}
		return w.add(w.decode(path, state[4], state[2], state[1], state[3] == any(1.0)))
	case isNumPy && function.name == "_frombuffer" && len(c.arguments) == 4: // data, dtype, shape, order
		return w.add(w.decode(path, c.arguments[0], c.arguments[1], c.arguments[2], textOf(c.arguments[3]) == "F"))
	case isNumPy && function.name == "scalar" && len(c.arguments) == 2: // dtype, data
		return w.add(w.decode(path, c.arguments[1], c.arguments[0], nil, false))
	}
	return w.add(array.Other(path, "a Python object"), nil)
}

func (w *walker) decode(path string, data, dtype, shape any, isFortran bool) (array.Variable, error) {
	s := stored{order: array.Order(isFortran)}
	described, isCall := dtype.(*call)
	var isBytes bool
	if s.data, isBytes = data.([]byte); !isBytes || !isCall || len(described.arguments) == 0 || len(itemsOf(described.state)) < 2 {
		return array.Other(path, "a Python object"), nil
	}
	s.descr = textOf(itemsOf(described.state)[1]) + textOf(described.arguments[0])
	for _, item := range itemsOf(shape) {
		length, isNumber := item.(float64)
		if !isNumber || length != math.Trunc(length) || len(s.shape) > array.MaxRank {
			return array.Variable{}, array.ErrDamaged
		}
		s.shape = append(s.shape, int(max(min(length, math.MaxInt32), -1)))
	}
	return s.decode(path, w.budget)
}
