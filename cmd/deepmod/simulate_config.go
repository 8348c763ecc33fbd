package main

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/configs"
	"github.com/deepmod-go/deepmod/internal/fault"
)

func (c *simulateCommand) simulateConfig(ctx context.Context, env *environment, s deepmod.Scenario) (table, error) {
	config, err := configs.Load(c.Source, c.Set)
	switch {
	case err != nil:
		return table{}, err
	case config.Data.Simulate == nil:
		return table{}, fault.Input("%s has no data.simulate, and so no equation; train on it, and simulate the run's folder", c.Source)
	case s.FixedEdges:
		return table{}, fault.Input("--fixed-edges goes with a run; a config's domain is periodic")
	}
	experiment, err := chooseExperiment(env, c.Experiment, max(len(config.Data.Simulate.Experiments), 1))
	if err != nil {
		return table{}, err
	}
	s.Experiment = experiment
	if config.Data.Simulate, err = vary(config.Data.Simulate, s); err != nil {
		return table{}, err
	}
	data, _, err := config.Clean(ctx)
	if err != nil {
		return table{}, err
	}
	grids, ok := data.Grids()
	if !ok {
		return table{}, fault.Input("the grid's points are too close together to tell apart")
	}
	if d := config.Data; d.Noise+d.NoiseFloor > 0 || d.Samples+len(d.Window)+len(d.Exclude) > 0 {
		env.say("This is the whole record, without the config's noise, window or sampling.")
	}
	return table{coordinates: data.Coordinates, names: data.Fields, at: grids[0].Axes, isGrid: true, columns: grids[0].Fields}, nil
}

// vary makes a scenario's changes to a config's simulation.
func vary(all *configs.Simulation, s deepmod.Scenario) (*configs.Simulation, error) {
	base := all.Only(s.Experiment, configs.Experiment{})
	for name := range s.Inputs {
		if _, ok := base.Inputs[name]; !ok {
			return nil, fault.Input("the config has no input %q", name)
		}
	}
	if len(s.Initial) > 0 && len(base.Solution) > 0 && len(base.Equation) == 0 {
		return nil, fault.Input("the config has a closed form and no equation, so it has no other start")
	}
	varied := all.Only(s.Experiment, configs.Experiment{Initial: s.Initial, Inputs: s.Inputs})
	varied.Grid = maps.Clone(base.Grid)
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(s.Ranges)), slices.Sorted(maps.Keys(s.Periods))) {
		axis, ok := base.Grid[name]
		if !ok {
			return nil, fault.Input("there is no coordinate %q; the config has %s", name, strings.Join(slices.Sorted(maps.Keys(base.Grid)), ", "))
		}
		r := s.Ranges[name]
		axis.From, axis.To, axis.Points = *cmp.Or(r.From, &axis.From), cmp.Or(r.To, axis.To), cmp.Or(r.Points, axis.Points)
		if period, ok := s.Periods[name]; ok {
			axis.Period = period
		}
		varied.Grid[name] = axis
	}
	return &varied, nil
}
