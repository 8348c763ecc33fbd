package configs

import (
	"maps"
)

// A Simulation makes data on a grid, from Solution, or by integrating
// Equation from Initial. Both maps hold a formula for each field, and Initial
// may hold one for FIELD_t if the field's equation is of second order.
type Simulation struct {
	Equation []string          `yaml:"equation,omitempty"`
	Initial  map[string]string `yaml:"initial,omitempty"`
	Solution map[string]string `yaml:"solution,omitempty"`
	// Inputs are named formulas that the equations may use, and that the data records.
	Inputs map[string]string `yaml:"inputs,omitempty"`
	// Potentials maps each hidden potential to the field that is its Laplacian.
	Potentials map[string]string `yaml:"potentials,omitempty"`
	// Experiments has an entry for each experiment. With none, there is one.
	Experiments []Experiment    `yaml:"experiments,omitempty"`
	Grid        map[string]Axis `yaml:"grid,omitempty"`
	// Modes fixes the integrator's points to a period. Zero lets it choose.
	Modes int `yaml:"modes,omitempty"`
	// Tolerance is the integrator's relative error. Zero means its default.
	Tolerance float64 `yaml:"tolerance,omitempty"`
}

// An Experiment overrides parts of its [Simulation]: the equations as a whole,
// and the other formulas name by name.
type Experiment struct {
	Equation []string          `yaml:"equation,omitempty"`
	Initial  map[string]string `yaml:"initial,omitempty"`
	Solution map[string]string `yaml:"solution,omitempty"`
	Inputs   map[string]string `yaml:"inputs,omitempty"`
}

// Only returns the simulation of one experiment alone, counting from 0, with some changes.
func (s Simulation) Only(experiment int, changes Experiment) Simulation {
	if len(s.Experiments) > 0 {
		s = s.with(s.Experiments[experiment])
	}
	s.Experiments = nil
	return s.with(changes)
}

// with returns the simulation as one experiment sees it.
func (s Simulation) with(e Experiment) Simulation {
	if len(e.Equation) > 0 {
		s.Equation = e.Equation
	}
	if len(e.Initial) > 0 {
		s.Solution = nil
	}
	if len(e.Solution) > 0 {
		s.Initial = nil
	}
	s.Initial, s.Solution, s.Inputs = merged(s.Initial, e.Initial), merged(s.Solution, e.Solution), merged(s.Inputs, e.Inputs)
	return s
}

func merged(base, overrides map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, base)
	maps.Copy(all, overrides)
	return all
}

// An Axis is Points evenly spaced values of a coordinate, ends included.
// Without To, they cover one period, whose end is left out.
type Axis struct {
	From   float64  `yaml:"from,omitempty"`
	To     *float64 `yaml:"to,omitempty"`
	Points int      `yaml:"points,omitempty"`
	Period float64  `yaml:"period,omitempty"`
}
