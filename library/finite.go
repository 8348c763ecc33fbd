package library

import (
	"math"
	"slices"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// NotFinite is the error for a term that has no value on some of the data.
func NotFinite(term equation.Term) error {
	return fault.Input("the term %v is not finite on the data; leave it out, or choose a part of the data with data.window", term)
}

// CheckFinite evaluates the offered terms that need no derivative, wherever the data has all that they need.
func (l Library) CheckFinite(data *dataset.Dataset) error {
	for _, c := range l.Columns {
		if !c.Offered || c.Term.Order() > 0 {
			continue
		}
		formula := c.Term.Expression()
		for _, experiment := range data.Experiments {
			inputs, count := inputsOf(formula.Variables(), data, experiment)
			values := make([]float64, count)
			formula.Evaluator().Eval(values, inputs)
			if slices.ContainsFunc(values, notFinite) {
				return NotFinite(c.Term)
			}
		}
	}
	return nil
}

// inputsOf counts no points if the variables' fields were measured at different ones.
func inputsOf(variables []equation.Variable, data *dataset.Dataset, experiment dataset.Experiment) (inputs [][]float64, count int) {
	var at [][]float64
	inputs = make([][]float64, len(variables))
	for i, v := range variables {
		if v.Coordinate == "" {
			s := experiment.Samples[slices.Index(data.Fields, v.Derivative.Field)]
			if at != nil && !slices.EqualFunc(at, s.At, slices.Equal) {
				return nil, 0
			}
			at, inputs[i] = s.At, s.Values
		}
	}
	if at == nil {
		at = experiment.Samples[0].At
	}
	for i, v := range variables {
		if v.Coordinate != "" {
			inputs[i] = at[slices.Index(data.Coordinates, v.Coordinate)]
		}
	}
	return inputs, len(at[0])
}

func notFinite(x float64) bool { return math.IsNaN(x - x) }
