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

const simulateKey = "data.simulate"

// A Simulation makes data on a grid, from Solution, or by integrating
// Equation from Initial. Both maps hold a formula for each field.
type Simulation struct {
	Equation []string          `yaml:"equation,omitempty"`
	Initial  map[string]string `yaml:"initial,omitempty"`
	Solution map[string]string `yaml:"solution,omitempty"`
	Grid     map[string]Axis   `yaml:"grid,omitempty"`
	// Tolerance is the integrator's relative error. Zero means its default.
	Tolerance float64 `yaml:"tolerance,omitempty"`
}

// An Axis is Points evenly spaced values of a coordinate, ends included.
// Without To, they cover one period, whose end is left out.
type Axis struct {
	From   float64  `yaml:"from,omitempty"`
	To     *float64 `yaml:"to,omitempty"`
	Points int      `yaml:"points,omitempty"`
	Period float64  `yaml:"period,omitempty"`
}

// A model is a Simulation, parsed.
type model struct {
	grid   simulate.Grid
	fields []string
	// formulas holds each field's solution if closedForm, else its initial state.
	formulas   []*equation.Expression
	closedForm bool
	laws       []equation.Law // one for each field, or none
}

func (c *Config) model() (*model, error) {
	s := c.Data.Simulate
	if (len(s.Initial) == 0) == (len(s.Solution) == 0) {
		return nil, c.fail(simulateKey, "give either initial or solution, as in initial: {u: sin(x)}")
	}
	grid, err := c.grid()
	if err != nil {
		return nil, err
	}
	m := &model{grid: grid, closedForm: len(s.Solution) > 0}
	key, texts := simulateKey+".initial.", s.Initial
	if m.closedForm {
		key, texts = simulateKey+".solution.", s.Solution
	}
	m.fields = slices.Sorted(maps.Keys(texts))
	for _, field := range m.fields {
		if !dataset.ValidName(field) || slices.Contains(grid.Names(), field) {
			return nil, c.fail(key+field, "a field's name is a letter, then letters or digits, and is not a coordinate's")
		}
		formula, err := equation.ParseExpression(texts[field], nil, grid.Names())
		if err != nil {
			return nil, c.fail(key+field, "%w", err)
		}
		m.formulas = append(m.formulas, formula)
	}
	if m.closedForm && len(s.Equation) == 0 {
		return m, nil
	}
	m.laws, err = c.laws(m.fields, grid.Names())
	return m, err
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

// laws returns the equations in the order of their fields.
func (c *Config) laws(fields, coordinates []string) ([]equation.Law, error) {
	const key = simulateKey + ".equation"
	laws := make([]equation.Law, len(fields))
	for _, text := range c.Data.Simulate.Equation {
		law, err := equation.ParseLaw(text, fields, coordinates)
		if err != nil {
			return nil, c.fail(key, "%w", err)
		}
		f := slices.Index(fields, law.LHS.Field)
		if laws[f].RHS != nil {
			return nil, c.fail(key, "%s has two equations", fields[f])
		}
		laws[f] = law
	}
	for f, law := range laws {
		if law.RHS == nil {
			return nil, c.fail(key, "%s has no equation", fields[f])
		}
	}
	return laws, nil
}

// simulate makes the record. maxWork is [simulate.Problem.MaxWork].
func (c *Config) simulate(ctx context.Context, maxWork float64) (*dataset.Dataset, error) {
	m, err := c.model()
	if err != nil {
		return nil, err
	}
	points := m.grid.Points()
	var values [][]float64
	if m.closedForm {
		values, err = m.tabulate(ctx, points)
	} else {
		values, err = simulate.Solve(ctx, simulate.Problem{
			Laws: m.laws, Initial: m.formulas, Grid: m.grid,
			Tolerance: c.Data.Simulate.Tolerance, MaxWork: maxWork,
		})
	}
	if errors.Is(err, fault.ErrInput) {
		return nil, c.fail(simulateKey, "%w", err)
	} else if err != nil {
		return nil, err
	}
	var experiment dataset.Experiment
	for _, field := range values {
		experiment.Samples = append(experiment.Samples, dataset.Samples{At: points, Values: field})
	}
	return &dataset.Dataset{Coordinates: m.grid.Names(), Fields: m.fields, Experiments: []dataset.Experiment{experiment}}, nil
}

func (m *model) tabulate(ctx context.Context, points [][]float64) (values [][]float64, err error) {
	values = make([][]float64, len(m.formulas))
	for f, formula := range m.formulas {
		if values[f], err = simulate.Tabulate(ctx, formula, m.grid.Names(), points); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// Truth returns the equations behind simulated data, in the order of its
// fields. It is for scoring only. It reports false if the config states no
// equation, or one that is not a sum of terms.
func (c *Config) Truth() ([]equation.Equation, bool) {
	if c.Data.Simulate == nil {
		return nil, false
	}
	m, err := c.model()
	if err != nil {
		return nil, false
	}
	var truth []equation.Equation
	for _, law := range m.laws {
		e, ok := law.Equation()
		if !ok {
			return nil, false
		}
		truth = append(truth, e)
	}
	return truth, truth != nil
}
