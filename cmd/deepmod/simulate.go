package main

import (
	"cmp"
	"context"
	"math"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/internal/fault"
)

type simulateCommand struct {
	Source     string   `arg:"" name:"run|config" help:"A run's folder, a YAML config with data.simulate, or a built-in config's name."`
	Out        string   `placeholder:"FILE" help:"A .csv or .npz file (default: CSV on standard output)."`
	Grid       []string `sep:"none" placeholder:"t=FROM:TO:POINTS" help:"A coordinate's values; any part may be left out. May be repeated."`
	Initial    []string `sep:"none" placeholder:"u=FORMULA" help:"Another start for a field, or for its velocity u_t. May be repeated."`
	Input      []string `sep:"none" placeholder:"f=FORMULA" help:"Another signal for an input. May be repeated."`
	Period     []string `sep:"none" placeholder:"x=LENGTH" help:"Make a coordinate of space periodic. May be repeated."`
	FixedEdges bool     `help:"Keep the fields at the edges as they start. For a run."`
	Experiment int      `placeholder:"N" help:"Which experiment, from 1."`
	Set        []string `sep:"none" placeholder:"KEY=VALUE" help:"Set a config key to a YAML value. May be repeated."`
}

// Help is shown by simulate --help.
func (*simulateCommand) Help() string {
	return `A run's equation starts from the fitted state, with the fitted edges and inputs. Those are unknown beyond the record.

Examples:

  deepmod simulate run --out same.csv
  deepmod simulate run --grid t=:20 --fixed-edges --out later.npz
  deepmod simulate run --initial 'u=sin(x)' --period 'x=2*pi' --out other.csv
  deepmod simulate ks --out ks.npz`
}

// Run integrates an equation, and writes the fields.
func (c *simulateCommand) Run(ctx context.Context, env *environment) (err error) {
	if c.Out, err = destination(c.Out); err != nil {
		return err
	}
	s, err := c.scenario()
	if err = cmp.Or(err, checkTableName(c.Out)); err != nil {
		return err
	}
	simulate := c.simulateRun
	// A run's folder may be named after a built-in config.
	if !exists(c.Source, deepmod.ResultFile) && isConfig(c.Source) {
		simulate = c.simulateConfig
	}
	t, err := simulate(ctx, env, s)
	if err != nil {
		return err
	}
	return t.save(ctx, env, c.Out)
}

func (c *simulateCommand) scenario() (s deepmod.Scenario, err error) {
	var failures [4]error
	s.Ranges, failures[0] = assignments("grid", c.Grid, readRange)
	s.Initial, failures[1] = assignments("initial", c.Initial, readText)
	s.Inputs, failures[2] = assignments("input", c.Input, readText)
	s.Periods, failures[3] = assignments("period", c.Period, readNumber)
	s.FixedEdges = c.FixedEdges
	return s, cmp.Or(failures[:]...)
}

func (c *simulateCommand) simulateRun(ctx context.Context, env *environment, s deepmod.Scenario) (table, error) {
	if len(c.Set) > 0 {
		return table{}, fault.Input("--set goes with a config, and %s is not one", c.Source)
	}
	result, err := loadRun(c.Source, c.Out)
	if err != nil {
		return table{}, err
	}
	if s.Experiment, err = chooseExperiment(env, c.Experiment, len(result.Fitted)); err != nil {
		return table{}, err
	}
	for i, axis := range dataAxes(ctx, env, result, s.Experiment, s.Ranges) {
		if _, given := s.Ranges[result.Coordinates[i]]; !given && isEven(axis) {
			s.Ranges[result.Coordinates[i]] = deepmod.Range{From: &axis[0], To: &axis[len(axis)-1], Points: len(axis)}
		}
	}
	if result.Verdict == deepmod.Ambiguous {
		env.say("The verdict is %s. %s", result.Verdict, result.Reason)
	}
	simulation, err := result.Simulate(ctx, s)
	if err != nil {
		return table{}, err
	}
	for _, note := range simulation.Notes {
		env.say("%s", note)
	}
	return table{coordinates: result.Coordinates, names: simulation.Names, at: simulation.Axes, isGrid: true, columns: simulation.Fields}, nil
}

// isEven allows for coordinates that were rounded in a file.
func isEven(axis []float64) bool {
	step := (axis[len(axis)-1] - axis[0]) / float64(len(axis)-1)
	for i, x := range axis {
		if !(math.Abs(x-axis[0]-float64(i)*step) < 0.05*step) {
			return false
		}
	}
	return true
}
