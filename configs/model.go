package configs

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/equation/simulate"
	"github.com/deepmod-go/deepmod/internal/fault"
)

const (
	simulateKey       = "data.simulate"
	initialOrSolution = "give either initial or solution, as in initial: {u: sin(x)}"
)

// A model is a Simulation, parsed.
type model struct {
	grid simulate.Grid
	// laws are the top level's: one for each field, or none.
	laws []equation.Law
	runs []*run
}

func (c *Config) model() (*model, error) {
	s := c.Data.Simulate
	if len(s.Experiments) == 0 && (len(s.Initial) == 0) == (len(s.Solution) == 0) {
		return nil, c.fail(simulateKey, initialOrSolution)
	}
	grid, err := c.grid()
	if err != nil {
		return nil, err
	}
	m := &model{grid: grid}
	top := runParser{Simulation: *s, grid: grid, fail: func(key string, err error) error {
		return c.fail(simulateKey+"."+key, "%w", err)
	}}
	if len(s.Experiments) > 0 {
		m.runs, err = c.experiments(grid)
	} else {
		m.runs = make([]*run, 1)
		m.runs[0], err = top.parse()
	}
	if err == nil && len(s.Equation) > 0 {
		m.laws, err = top.laws(m.runs[0])
	}
	return m, err
}

func (c *Config) experiments(grid simulate.Grid) ([]*run, error) {
	const key = simulateKey + ".experiments"
	s := c.Data.Simulate
	if size := float64(grid.Size()) * float64(len(s.Experiments)); size > simulate.MaxGridPoints {
		return nil, c.fail(key, "they have %.0f points in all; the limit is %d", size, simulate.MaxGridPoints)
	}
	var runs []*run
	for i, e := range s.Experiments {
		parser := runParser{Simulation: s.with(e), grid: grid, fail: func(part string, err error) error {
			return c.fail(key, "experiment %d: %s: %w", i+1, part, err)
		}}
		if (len(parser.Initial) == 0) == (len(parser.Solution) == 0) {
			return nil, c.fail(key, "experiment %d: "+initialOrSolution, i+1)
		}
		r, err := parser.parse()
		if err != nil {
			return nil, err
		}
		if runs = append(runs, r); !slices.Equal(r.fields, runs[0].fields) || !slices.Equal(r.inputs, runs[0].inputs) {
			return nil, c.fail(key, "experiment %d has the fields %v and the inputs %v, but the first has %v and %v",
				i+1, r.fields, r.inputs, runs[0].fields, runs[0].inputs)
		}
	}
	return runs, nil
}

// grid puts time first, and the other axes in alphabetical order.
func (c *Config) grid() (simulate.Grid, error) {
	const key = simulateKey + ".grid"
	var grid simulate.Grid
	for _, name := range slices.Sorted(maps.Keys(c.Data.Simulate.Grid)) {
		given := c.Data.Simulate.Grid[name]
		axis := simulate.Axis{Name: name, From: given.From, Points: given.Points, Period: given.Period}
		switch {
		case !dataset.ValidName(name):
			return nil, c.fail(key+"."+name, "a coordinate's name is a letter, then letters or digits")
		case given.To != nil:
			axis.To = *given.To
		case given.Period > 0:
			axis.To = given.From + given.Period*float64(given.Points-1)/float64(given.Points)
		default:
			return nil, c.fail(key+"."+name, "give its end (to) or a positive period")
		}
		if name == equation.Time {
			grid = slices.Insert(grid, 0, axis)
		} else {
			grid = append(grid, axis)
		}
	}
	if err := grid.Validate(); err != nil {
		return nil, c.fail(key, "%w", err)
	}
	return grid, nil
}

// simulate makes the record. maxWork is [simulate.Problem.MaxWork].
func (c *Config) simulate(ctx context.Context, maxWork float64) (*dataset.Dataset, error) {
	m, err := c.model()
	if err != nil {
		return nil, err
	}
	first, points := m.runs[0], m.grid.Points()
	data := &dataset.Dataset{Coordinates: m.grid.Names(), Fields: slices.Concat(first.fields, first.inputs), Inputs: first.inputs}
	for i, r := range m.runs {
		r.problem.MaxWork = maxWork
		values, err := r.values(ctx, points)
		switch {
		case errors.Is(err, fault.ErrInput) && len(m.runs) > 1:
			return nil, c.fail(simulateKey, "experiment %d: %w", i+1, err)
		case errors.Is(err, fault.ErrInput):
			return nil, c.fail(simulateKey, "%w", err)
		case err != nil:
			return nil, err
		}
		var experiment dataset.Experiment
		for _, field := range values {
			experiment.Samples = append(experiment.Samples, dataset.Samples{At: points, Values: field})
		}
		data.Experiments = append(data.Experiments, experiment)
	}
	return data, nil
}

// Truth returns the top-level equations behind simulated data, in the order of
// its fields, with inputs by their names. It is for scoring only. It reports
// false if the config states no equation, or one that is not a sum of terms
// in what the data holds.
func (c *Config) Truth() ([]equation.Equation, bool) {
	if c.Data.Simulate == nil {
		return nil, false
	}
	m, err := c.model()
	if err != nil {
		return nil, false
	}
	hidden := func(v equation.Variable) bool { return c.Data.Simulate.Potentials[v.Derivative.Field] != "" }
	var truth []equation.Equation
	for _, law := range m.laws {
		e, ok := law.Equation()
		if !ok || slices.ContainsFunc(law.RHS.Variables(), hidden) {
			return nil, false
		}
		truth = append(truth, e)
	}
	return truth, truth != nil
}
