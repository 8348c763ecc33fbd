// Package configs loads the YAML files that describe a run, and holds the
// built-in ones. A config says where the data comes from, how it is measured,
// and how the equation is searched for. docs/config.md lists the keys.
package configs

import "github.com/deepmod-go/deepmod/sparsity"

// A Config describes one run. A shallow copy may be given another Seed,
// Data.Noise, Data.NoiseKind or Data.Samples: no method changes its receiver.
type Config struct {
	// Name labels folders and tables. It has no effect on a run.
	Name        string   `yaml:"-"`
	Data        Data     `yaml:"data,omitempty"`
	Library     Library  `yaml:"library,omitempty"`
	Derivatives string   `yaml:"derivatives,omitempty"`
	Sparsity    Sparsity `yaml:"sparsity,omitempty"`
	Recipe      string   `yaml:"recipe,omitempty"`
	Training    Training `yaml:"training,omitempty"`
	Seed        uint64   `yaml:"seed,omitempty"`
	// Expect lists the right verdicts of a case where "found" is wrong. Like
	// [Config.Truth], it is for scoring only.
	Expect []string `yaml:"expect,omitempty,flow"`

	// origins says where each dotted key was set, as file:line or a --set flag.
	origins map[string]string
}

// Data says where the measurements come from, and which of them are used.
// One of File, Files, Arrays and Simulate is set.
type Data struct {
	File     string            `yaml:"file,omitempty"`
	Files    []string          `yaml:"files,omitempty"`
	Arrays   map[string]string `yaml:"arrays,omitempty"`
	Simulate *Simulation       `yaml:"simulate,omitempty"`

	// Time, Space, Fields and Axes say how to read a file, and are inferred
	// when empty.
	Time   string   `yaml:"time,omitempty"`
	Space  []string `yaml:"space,omitempty,flow"`
	Fields []string `yaml:"fields,omitempty,flow"`
	Axes   []string `yaml:"axes,omitempty,flow"`
	Inputs []string `yaml:"inputs,omitempty,flow"`

	// Window keeps a range of each coordinate that it names, ends included.
	Window map[string][2]float64 `yaml:"window,omitempty,flow"`
	// Noise is added to each field, as a share of the field's standard
	// deviation before the window is cut.
	Noise float64 `yaml:"noise,omitempty"`
	// NoiseFloor is further noise, in the field's own units.
	NoiseFloor float64 `yaml:"noise_floor,omitempty"`
	// NoiseKind is one of [NoiseKinds]. Empty means gaussian.
	NoiseKind string `yaml:"noise_kind,omitempty"`
	// Samples is how many points of the window are drawn. Zero means all.
	Samples int `yaml:"samples,omitempty"`
}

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

// Library chooses the candidate terms. A nil Degree or Order means the default.
type Library struct {
	Degree    *int     `yaml:"degree,omitempty"`
	Order     *int     `yaml:"order,omitempty"`
	LHS       string   `yaml:"lhs,omitempty"`
	Functions []string `yaml:"functions,omitempty,flow"`
	Terms     []string `yaml:"terms,omitempty,flow"`
	Require   []string `yaml:"require,omitempty,flow"`
	Forbid    []string `yaml:"forbid,omitempty,flow"`
}

// Sparsity chooses the estimator that selects terms.
type Sparsity struct {
	Method string `yaml:"method,omitempty"`
	// Alpha and Threshold are as in [sparsity.Method].
	Alpha     float64 `yaml:"alpha,omitempty"`
	Threshold float64 `yaml:"threshold,omitempty"`
	// Referee, if false, lets the estimator's own choice stand. Nil means true.
	Referee *bool `yaml:"referee,omitempty"`
}

// Estimator returns the method with its settings.
func (s Sparsity) Estimator() sparsity.Method {
	return sparsity.Method{Name: s.Method, Alpha: s.Alpha, Threshold: s.Threshold}
}

// Training limits the optimiser. A MaxSteps of zero means no cap.
type Training struct {
	MaxSteps int `yaml:"max_steps,omitempty"`
}
