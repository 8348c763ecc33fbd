package export

import (
	"math"
	"slices"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// A System is equations with what it takes to run them. A field that has no equation is an input.
type System struct {
	Equations []equation.Equation
	// Coordinates are those that the fields depend on. Time, and any other that the equations use, are added.
	Coordinates []string
}

func (s System) space() []string {
	used, _ := namesOf(s.Equations)
	return slices.DeleteFunc(union(slices.Clone(s.Coordinates), used...), func(name string) bool { return name == equation.Time })
}

// namer puts time first, so that it is t in any code.
func (s System) namer(reserved string) *namer {
	_, fields := namesOf(s.Equations)
	return newNamer(reserved, slices.Concat([]string{equation.Time}, s.space(), fields))
}

// order returns a field's order in time, which is 0 for an input.
func (s System) order(field string) int {
	for _, e := range s.Equations {
		if e.LHS.Field == field {
			return len(e.LHS.Along)
		}
	}
	return 0
}

func (s System) validate() error {
	if len(s.Equations) == 0 {
		return fault.Input("there is no equation to export")
	}
	for i, e := range s.Equations {
		switch order := len(e.LHS.Along); {
		case order == 0 || !e.LHS.Equal(equation.D(e.LHS.Field, equation.Time, order)):
			return fault.Input("the left side %v is not a derivative in time", e.LHS)
		case slices.ContainsFunc(s.Equations[:i], func(other equation.Equation) bool { return other.LHS.Field == e.LHS.Field }):
			return fault.Input("%s has two equations", e.LHS.Field)
		}
		for _, summand := range e.Terms {
			if c := summand.Coefficient; math.IsNaN(c) || math.IsInf(c, 0) {
				return fault.Input("the coefficient of %v is %g", summand.Term, c)
			}
			for _, v := range summand.Term.Expression().Variables() {
				if order := s.order(v.Derivative.Field); order > 0 && len(inTime(v.Derivative).Along) >= order {
					return fault.Input("%v is on a right side, and is of no lower order in time than its left side", v)
				}
			}
		}
	}
	return nil
}

// inTime leaves out the derivatives in space: u_tx gives u_t.
func inTime(d equation.Derivative) equation.Derivative {
	d.Along = slices.DeleteFunc(slices.Clone(d.Along), func(coordinate string) bool { return coordinate != equation.Time })
	return d
}

// variablesOf lists the left sides, and then what the right sides use, each once.
func variablesOf(equations []equation.Equation) (variables []equation.Variable) {
	for _, e := range equations {
		variables = append(variables, equation.Variable{Derivative: e.LHS})
	}
	for _, e := range equations {
		for _, s := range e.Terms {
			for _, v := range s.Term.Expression().Variables() {
				if !slices.ContainsFunc(variables, v.Equal) {
					variables = append(variables, v)
				}
			}
		}
	}
	return variables
}

// namesOf lists the coordinates and the fields in some equations, each once.
func namesOf(equations []equation.Equation) (coordinates, fields []string) {
	for _, v := range variablesOf(equations) {
		if v.Coordinate != "" {
			coordinates = union(coordinates, v.Coordinate)
		} else {
			coordinates, fields = union(coordinates, v.Derivative.Along...), union(fields, v.Derivative.Field)
		}
	}
	return coordinates, fields
}

func union(names []string, more ...string) []string {
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(slices.Clip(names), name)
		}
	}
	return names
}
