package scenario

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/equation/simulate"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// A setup is a scenario, parsed.
type setup struct {
	Scenario
	coordinates []string
	laws        []equation.Law
	fitted      finding.Fields
	// record holds all that is fitted, and noise is a share of the fields' standard deviation.
	record  finding.Box
	noise   float64
	grid    simulate.Grid
	initial map[string]*equation.Expression
}

func knownKeys[T any](given map[string]T, names []string, kind string) error {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			return fault.Input("there is no %s %q; the run has %s", kind, name, cmp.Or(strings.Join(names, ", "), "none"))
		}
	}
	return nil
}

// readInitial makes sure that each part of the state has a formula, or is fitted at the start.
func (s *setup) readInitial() error {
	var names []string
	s.initial = map[string]*equation.Expression{}
	for _, law := range s.laws {
		for order := range law.LHS.Along {
			name := equation.D(law.LHS.Field, equation.Time, order).String()
			text, given := s.Initial[name]
			if names = append(names, name); !given && s.initial[law.LHS.Field] != nil {
				text, given = "0", true
			}
			if !given {
				continue
			}
			formula, err := equation.ParseExpression(text, nil, s.coordinates)
			if err != nil {
				return fault.Input("the start of %s: %w", name, err)
			}
			s.initial[name] = formula
		}
	}
	if err := knownKeys(s.Initial, names, "field or velocity"); err != nil || len(s.initial) == len(names) {
		return err
	}
	missing := names[slices.IndexFunc(names, func(name string) bool { return s.initial[name] == nil })]
	for c, a := range s.grid {
		if c == 0 {
			a.To = a.From
		} else if len(s.Periods) > 0 {
			break
		}
		if !s.covers(c, a) {
			return fault.Input("the start of %s is unknown, since %s; stay within that, or give a formula with --initial", missing, s.span(c))
		}
	}
	return nil
}

// readInputs puts formulas in the place of inputs, and makes sure that the others are known.
func (s *setup) readInputs(inputs []string) error {
	if err := knownKeys(s.Inputs, inputs, "input"); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(s.Inputs)) {
		formula, err := equation.ParseExpression(s.Inputs[name], nil, s.coordinates)
		if err != nil {
			return fault.Input("the input %s: %w", name, err)
		}
		for l := range s.laws {
			s.laws[l].RHS = s.laws[l].RHS.Substitute(name, formula)
		}
	}
	for _, law := range s.laws {
		for _, v := range law.RHS.Variables() {
			name := v.Derivative.Field
			if !slices.Contains(inputs, name) {
				continue
			}
			if len(s.Periods) > 0 {
				return fault.Input("on a periodic domain, the input %s needs a formula; give one with --input", name)
			}
			if c := s.beyond(); c >= 0 {
				return fault.Input("the input %s is unknown beyond the record, where %s; give a formula with --input", name, s.span(c))
			}
		}
	}
	return nil
}

func (s *setup) checkEdges() error {
	space := s.coordinates[1:]
	if err := knownKeys(s.Periods, space, "coordinate of space"); err != nil {
		return err
	}
	switch c := s.beyond(); {
	case s.FixedEdges && (len(space) == 0 || len(s.Periods) > 0):
		return fault.Input("there are no edges to fix, in an ODE or on a periodic domain")
	case len(s.Periods) > 0 && len(s.Periods) < len(space):
		return fault.Input("a periodic domain needs a period for each of %s", strings.Join(space, ", "))
	case len(space) > 0 && len(s.Periods) == 0 && !s.FixedEdges && c >= 0:
		return fault.Input("the edges are unknown beyond the record, where %s; say what they do, with --fixed-edges or with --period %s=LENGTH", s.span(c), space[0])
	}
	for name, period := range s.Periods {
		if !(period > 0) || math.IsInf(period, 0) {
			return fault.Input("the period of %s must be a positive number", name)
		}
	}
	return nil
}
