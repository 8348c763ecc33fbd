package main

import (
	"cmp"
	"context"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// loadRun reads a run with its fitted fields, for a command that will write a file.
func loadRun(path, out string) (*deepmod.Result, error) {
	result, err := deepmod.Load(path)
	if err != nil {
		return nil, err
	}
	return result, cmp.Or(spareRun(out, path, result), result.LoadFields(path))
}

// chooseExperiment turns the value of --experiment into an index, and says so if it had to choose.
func chooseExperiment(env *environment, number, count int) (int, error) {
	switch {
	case number < 0 || number > count:
		return 0, fault.Input("there is no experiment %d; the data has %d", number, count)
	case number == 0 && count > 1:
		env.say("This is the first of %d experiments; choose another with --experiment N.", count)
	}
	return cmp.Or(number, 1) - 1, nil
}

// dataAxes returns the grid that an experiment was measured on. It is nil for scattered
// samples, for data that can no longer be read, and if the ranges leave nothing open.
func dataAxes(ctx context.Context, env *environment, result *deepmod.Result, experiment int, ranges map[string]deepmod.Range) [][]float64 {
	if len(ranges) >= len(result.Coordinates) {
		return nil
	}
	data, err := result.Dataset(ctx)
	if err != nil || experiment >= len(data.Experiments) || len(data.Coordinates) != len(result.Coordinates) {
		env.say("The run's data cannot be read again, so the grid is an even one over its range.")
		return nil
	}
	one := *data
	one.Experiments = data.Experiments[experiment : experiment+1]
	if grids, ok := one.Grids(); ok {
		return grids[0].Axes
	}
	return nil
}
