package configs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/equation/simulate"
)

// A run is one experiment of a Simulation, parsed.
type run struct {
	fields, inputs []string
	// problem has the inputs as its observables, and written out in its laws.
	problem simulate.Problem
	// closedForm means that the problem's Initial holds at all times.
	closedForm bool
}

// values returns each field, and then each input, at the grid's points.
func (r *run) values(ctx context.Context, points [][]float64) (values [][]float64, err error) {
	p := r.problem
	if !r.closedForm {
		return simulate.Solve(ctx, p)
	}
	formulas := slices.Clone(p.Initial)
	for _, input := range p.Observables {
		formulas = append(formulas, substitute(input, r.fields, p.Initial))
	}
	values = make([][]float64, len(formulas))
	for f, formula := range formulas {
		if values[f], err = simulate.Tabulate(ctx, formula, p.Grid.Names(), points); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func substitute(e *equation.Expression, names []string, formulas []*equation.Expression) *equation.Expression {
	for i, name := range names {
		e = e.Substitute(name, formulas[i])
	}
	return e
}

// A runParser reads a Simulation that has one of Initial and Solution.
type runParser struct {
	Simulation
	grid simulate.Grid
	// fail places an error at a key within the simulation.
	fail func(key string, err error) error
}

func (p runParser) parse() (*run, error) {
	r := &run{closedForm: len(p.Solution) > 0, problem: simulate.Problem{
		Grid: p.grid, Potentials: p.Potentials, Modes: p.Modes, Tolerance: p.Tolerance,
		Velocities: map[string]*equation.Expression{},
	}}
	for _, step := range []func(*run) error{p.readFields, p.checkPotentials, p.readInputs, p.readLaws} {
		if err := step(r); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// checkName refuses a name that is malformed, a coordinate's or among those taken.
func (p runParser) checkName(key, name string, taken []string) error {
	switch {
	case !dataset.ValidName(name):
		return p.fail(key+name, errors.New("a name is a letter, then letters or digits"))
	case slices.Contains(p.grid.Names(), name) || slices.Contains(taken, name):
		return p.fail(key+name, fmt.Errorf("%s already names a coordinate, a field or a potential", name))
	}
	return nil
}

func (p runParser) readFields(r *run) error {
	key, texts := "initial.", p.Initial
	if r.closedForm {
		key, texts = "solution.", p.Solution
	}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		formula, err := equation.ParseExpression(texts[name], nil, p.grid.Names())
		if err != nil {
			return p.fail(key+name, err)
		}
		if field, ok := strings.CutSuffix(name, "_"+equation.Time); ok && !r.closedForm {
			if !slices.Contains(r.fields, field) { // which sorts before its velocity
				return p.fail(key+name, fmt.Errorf("%s needs an initial state too", field))
			}
			r.problem.Velocities[field] = formula
			continue
		}
		if err := p.checkName(key, name, nil); err != nil {
			return err
		}
		r.fields, r.problem.Initial = append(r.fields, name), append(r.problem.Initial, formula)
	}
	return nil
}

func (p runParser) potentials() []string { return slices.Sorted(maps.Keys(p.Potentials)) }

func (p runParser) checkPotentials(r *run) error {
	const key = "potentials."
	for _, name := range p.potentials() {
		switch err := p.checkName(key, name, r.fields); {
		case err != nil:
			return err
		case r.closedForm:
			return p.fail(key+name, errors.New("a potential goes with initial, not with solution"))
		case !slices.Contains(r.fields, p.Potentials[name]):
			return p.fail(key+name, fmt.Errorf("its Laplacian must be the field %s, not %q", strings.Join(r.fields, " or "), p.Potentials[name]))
		}
	}
	return nil
}

func (p runParser) readInputs(r *run) error {
	const key = "inputs."
	known := slices.Concat(r.fields, p.potentials())
	for _, name := range slices.Sorted(maps.Keys(p.Inputs)) {
		if err := p.checkName(key, name, known); err != nil {
			return err
		}
		formula, err := equation.ParseExpression(p.Inputs[name], known, p.grid.Names())
		if err != nil {
			return p.fail(key+name, err)
		}
		r.inputs, r.problem.Observables = append(r.inputs, name), append(r.problem.Observables, formula)
	}
	return nil
}

func (p runParser) readLaws(r *run) error {
	if r.closedForm && len(p.Equation) == 0 {
		return nil
	}
	laws, err := p.laws(r)
	if err != nil || r.closedForm {
		return err
	}
	for _, law := range laws {
		for _, v := range law.RHS.Variables() {
			if d := v.Derivative; slices.Contains(r.inputs, d.Field) && len(d.Along) > maxInputOrder {
				return p.fail("equation", fmt.Errorf("%s: an input may be differentiated at most %d times", d, maxInputOrder))
			}
		}
		law.RHS = substitute(law.RHS, r.inputs, r.problem.Observables)
		r.problem.Laws = append(r.problem.Laws, law)
	}
	return nil
}

// maxInputOrder limits the derivatives of an input, each of which multiplies
// the size of its formula.
const maxInputOrder = 4

// laws returns the equations as they are written, in the order of a run's fields.
func (p runParser) laws(r *run) ([]equation.Law, error) {
	const key = "equation"
	laws := make([]equation.Law, len(r.fields))
	for _, text := range p.Equation {
		law, err := equation.ParseLaw(text, slices.Concat(r.fields, r.inputs, p.potentials()), p.grid.Names())
		if err != nil {
			return nil, p.fail(key, err)
		}
		f := slices.Index(r.fields, law.LHS.Field)
		switch {
		case f < 0:
			return nil, p.fail(key, fmt.Errorf("%s is an input or a potential, and so takes no equation", law.LHS.Field))
		case laws[f].RHS != nil:
			return nil, p.fail(key, fmt.Errorf("%s has two equations", law.LHS.Field))
		}
		laws[f] = law
	}
	for f, law := range laws {
		if law.RHS == nil {
			return nil, p.fail(key, fmt.Errorf("%s has no equation", r.fields[f]))
		}
	}
	return laws, nil
}
