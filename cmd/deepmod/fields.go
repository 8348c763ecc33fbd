package main

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/dataset/datafile"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/equation/simulate"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/scenario"
)

type fieldOptions struct {
	Experiment int      `placeholder:"N" help:"Which experiment, from 1."`
	Columns    []string `placeholder:"u,u_x" help:"The fields and derivatives to write (default: the fields, and what the equations hold)."`
	Grid       []string `sep:"none" placeholder:"x=FROM:TO:POINTS" xor:"points" help:"A coordinate's values, or one value. May be repeated (default: the data's grid)."`
	At         string   `placeholder:"FILE" xor:"points" help:"A table of points, with a column for each coordinate."`
}

func (o fieldOptions) given() bool { return len(o.Columns)+len(o.Grid) > 0 || o.At != "" }

// exportFields writes the denoised fields of a run to a file, or to standard output.
func (o fieldOptions) exportFields(ctx context.Context, env *environment, run, out string) error {
	if err := cmp.Or(checkTableName(out), spare(out, o.At)); err != nil {
		return err
	}
	result, err := loadRun(run, out)
	if err != nil {
		return err
	}
	experiment, err := chooseExperiment(env, o.Experiment, len(result.Fitted))
	if err != nil {
		return err
	}
	fitted, record, err := scenario.Pick(result.Fitted, experiment)
	if err != nil {
		return err
	}
	derivatives, err := o.derivatives(result)
	if err != nil {
		return err
	}
	t, evaluate := table{coordinates: result.Coordinates, isGrid: o.At == ""}, fitted.OnGrid
	if t.isGrid {
		t.at, err = o.axes(ctx, env, result, experiment, record)
	} else {
		t.at, err = readPoints(o.At, result.Coordinates)
		evaluate = fitted.At
	}
	for i := 0; i < len(derivatives) && err == nil; i++ {
		var column []float64
		column, err = interruptible(ctx, func() ([]float64, error) { return evaluate(derivatives[i], t.at) })
		t.names, t.columns = append(t.names, derivatives[i].String()), append(t.columns, column)
	}
	if err != nil {
		return err
	}
	return t.save(ctx, env, out)
}

// derivatives lists the columns, each once.
func (o fieldOptions) derivatives(result *deepmod.Result) (all []equation.Derivative, err error) {
	add := func(d equation.Derivative) {
		if d.Field != "" && !slices.ContainsFunc(all, d.Equal) {
			all = append(all, d)
		}
	}
	for _, name := range o.Columns {
		d, ok := equation.ParseDerivative(name, result.Fields, result.Coordinates)
		if !ok {
			return nil, fault.Input("--columns: %q is neither one of the fields %s, nor a derivative such as %s_t", name, strings.Join(result.Fields, ", "), result.Fields[0])
		}
		add(d)
	}
	if all != nil {
		return all, nil
	}
	for _, field := range result.Fields {
		add(equation.Derivative{Field: field})
	}
	for _, e := range result.Equations {
		add(e.LHS)
		for _, v := range e.Law().RHS.Variables() {
			add(v.Derivative)
		}
	}
	return all, nil
}

func (o fieldOptions) axes(ctx context.Context, env *environment, result *deepmod.Result, experiment int, record finding.Box) ([][]float64, error) {
	ranges, err := assignments("grid", o.Grid, readRange)
	if err != nil {
		return nil, err
	}
	grid, err := scenario.Grid(result.Coordinates, record, ranges)
	if err != nil {
		return nil, err
	}
	measured, axes, size := dataAxes(ctx, env, result, experiment, ranges), make([][]float64, len(grid)), 1.0
	for c, a := range grid {
		if _, given := ranges[a.Name]; !given && measured != nil {
			axes[c], size = measured[c], size*float64(len(measured[c]))
			continue
		}
		if a.Points > 1 && !(a.From < a.To) {
			return nil, fault.Input("%s runs from %g to %g, which is not a rising range", a.Name, a.From, a.To)
		}
		if size *= float64(a.Points); size <= simulate.MaxGridPoints {
			axes[c] = a.Values()
		}
	}
	if size > simulate.MaxGridPoints {
		return nil, fault.Input("the grid has %.0f points; the limit is %d", size, simulate.MaxGridPoints)
	}
	return axes, nil
}

// readPoints finds each coordinate in a table by its name, or takes the columns of a bare array in order.
func readPoints(path string, coordinates []string) (points [][]float64, err error) {
	matrix, headers, err := datafile.ReadMatrix(path)
	if err != nil {
		return nil, err
	}
	for c, coordinate := range coordinates {
		column := slices.IndexFunc(headers, func(header string) bool { return datafile.Spells(header, coordinate) })
		if len(headers) == len(coordinates) && headers[0] == "0" {
			column = c
		}
		if column < 0 {
			return nil, fault.Input("%s has no column %s; it needs %s", path, coordinate, strings.Join(coordinates, ", "))
		}
		points = append(points, mat.Col(nil, column, matrix))
	}
	return points, nil
}
