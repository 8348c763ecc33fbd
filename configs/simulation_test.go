package configs

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/equation/simulate"
)

const (
	timeGrid  = "grid: {t: {to: 2, points: 9}}"
	lineGrid  = "grid: {t: {to: 2, points: 5}, x: {period: 2*pi, points: 16}}"
	planeGrid = "grid: {t: {to: 2, points: 3}, x: {period: 2*pi, points: 12}, y: {from: 1, to: 3, period: 2*pi, points: 5}}"
)

// writeSimulation saves a config with the given keys of data.simulate.
func writeSimulation(t *testing.T, keys ...string) string {
	t.Helper()
	return writeConfig(t, "data: {simulate: {"+strings.Join(keys, ", ")+"}}")
}

// checkRecord compares each field of an experiment with its closed form.
func checkRecord(t *testing.T, data *dataset.Dataset, experiment int, solutions ...string) {
	t.Helper()
	if len(solutions) != len(data.Fields) {
		t.Fatalf("the fields are %v", data.Fields)
	}
	for f, s := range data.Experiments[experiment].Samples {
		formula, err := equation.ParseExpression(solutions[f], nil, data.Coordinates)
		if err != nil {
			t.Fatal(err)
		}
		want, err := simulate.Tabulate(t.Context(), formula, data.Coordinates, s.At)
		if err != nil {
			t.Fatal(err)
		}
		if !floats.EqualApprox(s.Values, want, 1e-6) {
			t.Errorf("%s is off %s by %.2g", data.Fields[f], solutions[f], floats.Distance(s.Values, want, 2))
		}
	}
}

func checkTruth(t *testing.T, c *Config, want string) {
	t.Helper()
	if truth, _ := c.Truth(); fmt.Sprint(truth) != want {
		t.Errorf("the truth is %v, want %s", truth, want)
	}
}

func TestAForcedOscillatorStartsAtRestAndRecordsItsForce(t *testing.T) {
	c := mustLoad(t, writeSimulation(t, "equation: x_tt = -x + 3*f", "inputs: {f: cos(2*t)}", "initial: {x: 1}", timeGrid))
	data := mustClean(t, c)
	checkRecord(t, data, 0, "2*cos(t) - cos(2*t)", "cos(2*t)")
	checkTruth(t, c, "[x_tt = -1*x + 3*f]")
	if !slices.Equal(data.Inputs, []string{"f"}) {
		t.Errorf("the inputs are %v", data.Inputs)
	}
}

func TestInputsMayDependOnTheFields(t *testing.T) {
	for _, start := range []string{"initial: {u: sin(x), u_t: -cos(x)}", "solution: {u: sin(x - t)}"} {
		c := mustLoad(t, writeSimulation(t, "equation: u_tt = a_x", "inputs: {a: u_x, b: x*t*u_t}", start, lineGrid))
		checkRecord(t, mustClean(t, c), 0, "sin(x - t)", "cos(x - t)", "-x*t*cos(x - t)")
	}
}

func TestTaylorGreenVortexDriftsAndDecays(t *testing.T) {
	c := mustLoad(t, writeSimulation(t, "equation: w_t = 0.1*w_xx + 0.1*w_yy - u*w_x - v*w_y",
		"potentials: {psi: w}", "inputs: {u: 1 - psi_y, v: psi_x}", "initial: {w: 3 + 2*sin(x)*sin(y)}", planeGrid))
	checkRecord(t, mustClean(t, c), 0,
		"3 + 2*exp(-0.2*t)*sin(x - t)*sin(y)", "1 + exp(-0.2*t)*sin(x - t)*cos(y)", "-exp(-0.2*t)*cos(x - t)*sin(y)")
	checkTruth(t, c, "[w_t = 0.1*w_xx + 0.1*w_yy - 1*u*w_x - 1*v*w_y]")
}

func TestAHiddenPotentialLeavesNoTruth(t *testing.T) {
	c := mustLoad(t, writeSimulation(t, "equation: u_t = p", "potentials: {p: u}", "initial: {u: 1 + sin(2*x)}", lineGrid))
	checkRecord(t, mustClean(t, c), 0, "1 + exp(-t/4)*sin(2*x)")
	checkTruth(t, c, "[]")
}

func TestFixedModesTakeAStartThatIsNotSmooth(t *testing.T) {
	path := writeSimulation(t, "equation: u_t = u_xx", "initial: {u: abs(sin(x))}", lineGrid)
	_, _, err := mustLoad(t, path).Clean(t.Context())
	checkMessage(t, err, "unless the number of modes is fixed")
	late, err := mustClean(t, mustLoad(t, path, "data.simulate.modes=4096")).Window(map[string][2]float64{"t": {1, 2}})
	if err != nil {
		t.Fatal(err)
	}
	checkRecord(t, late, 0, "2/pi - 4/(3*pi)*exp(-4*t)*cos(2*x)")
}

func TestExperimentsOverrideTheirSimulation(t *testing.T) {
	c := mustLoad(t, writeSimulation(t, "equation: [u_t = f - u, v_t = 1]", "inputs: {f: 0}", "initial: {u: 1, v: 0}", timeGrid,
		"experiments: [{}, {initial: {u: 2}}, {inputs: {f: 3}}, {equation: [u_t = u, v_t = 2]}, {solution: {u: t, v: 5}}]"))
	data := mustClean(t, c)
	for e, solutions := range [][]string{
		{"exp(-t)", "t", "0"}, {"2*exp(-t)", "t", "0"}, {"3 - 2*exp(-t)", "t", "3"}, {"exp(t)", "2*t", "0"}, {"t", "5", "0"},
	} {
		checkRecord(t, data, e, solutions...)
	}
	checkTruth(t, c, "[u_t = 1*f - 1*u v_t = 1]")
	text, err := c.YAML()
	if err != nil {
		t.Fatal(err)
	}
	if loaded := mustLoad(t, writeConfig(t, string(text))); !reflect.DeepEqual(loaded.Data, c.Data) {
		t.Errorf("it changed when it was saved:\n%s", text)
	}
}

func TestBadSimulationsSayWhy(t *testing.T) {
	path := writeSimulation(t, "equation: u_t = u_xx + f", "inputs: {f: sin(t)}", "initial: {u: sin(x)}", lineGrid)
	for sets, want := range map[string]string{
		"initial.u_t=1":                        "there is no equation for u_tt",
		"initial.v_t=1":                        "initial.v_t: v needs an initial state too",
		"initial.u_x=1":                        "a name is a letter",
		"inputs.u=1":                           "inputs.u: u already names",
		"inputs.x=1":                           "inputs.x: x already names",
		"inputs.g=f":                           `inputs.g: "f": unknown name "f"`,
		"inputs.g=u_t":                         "cannot record u_t",
		"inputs.g=log(u)":                      "log(u) gives",
		"equation=[u_t = 1, f_t = 1]":          "f is an input or a potential",
		"equation=u_t = f_xxxxx":               "at most 4 times",
		"equation=u_xt = 1":                    "first or second derivative in time",
		"potentials.p=f":                       `its Laplacian must be the field u, not "f"`,
		"potentials.f=u":                       "f already names",
		"potentials.p=u;initial=;solution.u=1": "goes with initial",
		"modes=15":                             "must be even and, in 1D, from 4 to 4096",
		"modes=-4":                             "must be even",
		"modes=8;grid.x=;equation=u_t = 1;initial.u=1": "need a coordinate of space",
		"grid.y={to: 1, points: 4}":                    "y needs a period",

		"experiments=[{grid: {}}]":                            `unknown key "data.simulate.experiments.grid"`,
		"experiments=[{}, {initial: {u: y}}]":                 `experiment 2: initial.u: "y": unknown name`,
		"experiments=[{}, {inputs: {g: 1}}]":                  "experiment 2 has the fields [u] and the inputs [f g]",
		"experiments=[{}];initial=":                           "experiment 1: give either initial or solution",
		"experiments=[{initial: {u: 1}, solution: {u: 1}}]":   "experiment 1: give either initial or solution",
		"experiments=[{}, {equation: u_t = 100*u}]":           "experiment 2: the solution blows up",
		"experiments=[{equation: u_t = 1}];equation=u_t = q":  `unknown name "q"`,
		"experiments=[{}, {}];grid.t={to: 1, points: 700000}": "the limit is 20000000",
	} {
		var keys []string
		for set := range strings.SplitSeq(sets, ";") {
			keys = append(keys, "data.simulate."+set)
		}
		c, err := Load(path, keys)
		if err == nil {
			_, _, err = c.Clean(t.Context())
		}
		checkMessage(t, err, want)
	}
}
