package configs

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/fault"
)

func writeConfig(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "case.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

const everyKey = `data:
  file: ks.csv
  time: t
  space: [x]
  fields: [u]
  axes: [x, t]
  inputs: []
  window: {t: [45.1, 49.9], x: [45, .inf]}
  noise: 0.5
  samples: 2000
library: {degree: 5, order: 5, lhs: u_t, terms: [], require: [], forbid: []}
derivatives: network
sparsity: {method: radalasso}
recipe: auto
training: {max_steps: 20000}
seed: 0
`

func TestLoadReadsAFile(t *testing.T) {
	for _, text := range []string{everyKey, "\ufeff" + strings.ReplaceAll(everyKey, "\n", "\r\n")} {
		path := writeConfig(t, text)
		c := mustLoad(t, path)
		if c.Name != "case" || c.Data.File != filepath.Join(filepath.Dir(path), "ks.csv") || *c.Library.Order != 5 ||
			c.Data.Window["x"] != [2]float64{45, math.Inf(1)} || c.Training.MaxSteps != 20000 || c.Data.Noise != 0.5 {
			t.Errorf("got %+v", c)
		}
	}
}

func TestSetsChangeOnlyTheirKey(t *testing.T) {
	c := mustLoad(t, "ks", "data.window.t=[0, 2*pi]", "library.order=0", "library.forbid=1", "data.simulate.grid.x.points=64", "seed=7")
	wantWindow := map[string][2]float64{"t": {0, 2 * math.Pi}, "x": {45, math.Inf(1)}}
	if !reflect.DeepEqual(c.Data.Window, wantWindow) || *c.Library.Order != 0 || c.Library.Degree != nil || c.Seed != 7 ||
		!slices.Equal(c.Library.Forbid, []string{"1"}) || c.Data.Simulate.Grid["x"] != (Axis{From: math.Pi / 32, Period: 32 * math.Pi, Points: 64}) {
		t.Errorf("got %+v", c)
	}
	for _, set := range []string{"data.window={t: [-inf, 1]}", "data.window.x=null"} {
		if window := mustLoad(t, "ks", set).Data.Window; len(window) != 1 {
			t.Errorf("%s left %v", set, window)
		}
	}
}

func TestASourceGivenBySetReplacesTheConfigs(t *testing.T) {
	c := mustLoad(t, writeConfig(t, everyKey), "data.files=[a.csv, b.csv]")
	if c.Data.File != "" || !slices.Equal(c.Data.Files, []string{"a.csv", "b.csv"}) {
		t.Errorf("got %+v", c.Data)
	}
	if truth, ok := mustLoad(t, "ks", "data.file=a.csv").Truth(); ok {
		t.Errorf("a file is said to obey %v", truth)
	}
}

func TestForFiles(t *testing.T) {
	c, err := ForFiles([]string{"runs/flow.csv"}, []string{"data.space=[x,y]"})
	if err != nil || c.Name != "flow" || !slices.Equal(c.Data.Space, []string{"x", "y"}) {
		t.Errorf("got %+v, %v", c, err)
	}
}

func checkMessage(t *testing.T, err error, want string) {
	t.Helper()
	if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v; want %s", err, want)
	}
}

func TestErrorsInAFileNameTheLine(t *testing.T) {
	const data = "data:\n  file: a.csv\n"
	for text, want := range map[string]string{
		data + "librray: {}":                `case.yaml:3: unknown key "librray"; did you mean "library"?`,
		data + "  nosie: 1":                 `case.yaml:3: unknown key "data.nosie"; did you mean "noise"?`,
		data + "noise: 1":                   `case.yaml:3: unknown key "noise"; did you mean "data.noise"?`,
		data + "  seed: 1":                  `did you mean "seed", at the top level?`,
		data + "  samples: 2.5":             `case.yaml:3: data.samples must be a whole number`,
		data + "  noise: 50%":               `case.yaml:3: data.noise must be a number, not "50%"`,
		data + "  noise: .nan":              `case.yaml:3: data.noise must be a number`,
		data + "  window: {t: [1]}":         `case.yaml:3: data.window.t must be [low, high], not a list of 1`,
		data + "  window: {t: [1, ~]}":      `case.yaml:3: data.window.t has an empty entry`,
		data + "  window: {t: [2, 1]}":      `case.yaml:3: data.window.t: the lower end comes first`,
		data + "  file: b.csv":              `case.yaml:3: the key "file" is given twice`,
		data + "  files: [b.csv]":           `case.yaml:1: data: give one of`,
		data + "library:\n  degree: 9":      `case.yaml:4: library.degree: 9 is not from 0 to 8`,
		data + "seed: -1":                   `case.yaml:3: seed must be a whole number`,
		data + "seed: a: b":                 `case.yaml:3: not valid YAML`,
		data + "---\nseed: 1":               `one YAML document`,
		"":                                  `case.yaml: data: give one of`,
		"t,x,u\n0,0,1":                      `case.yaml:1: a config must be keys with values`,
		"data: {simulate: {equation: u_t}}": `case.yaml:1: data.simulate: give either initial or solution`,
	} {
		_, err := Load(writeConfig(t, text), nil)
		checkMessage(t, err, want)
	}
}

func TestErrorsInASet(t *testing.T) {
	for set, want := range map[string]string{
		"noise":                               `write KEY=VALUE`,
		"data.noize=1":                        `--set: unknown key "data.noize"; did you mean "noise"?`,
		"seed.x=1":                            `seed has no keys of its own`,
		"data.space=[x":                       `is not a YAML value`,
		"data.noise=-1":                       `--set: data.noise: -1 is not from 0 to 100`,
		"data.noise_kind=quantized":           `did you mean "quantised"?`,
		"data.inputs=[f]":                     `does not go with simulate`,
		"derivatives=week":                    `did you mean "weak"`,
		"sparsity.alpha=1":                    `goes with the method lasso`,
		"sparsity.referee=3":                  `true or false`,
		"library.functions=tan":               `unknown value`,
		"library.lhs=u_xx":                    `not a first or second derivative in time`,
		"recipe=fast":                         `the choices are auto, paper`,
		"expect=found":                        `the choices are none, ambiguous`,
		"data.simulate.equation=u_t = u_yy":   `unknown name "u_yy"`,
		"data.simulate.initial.v=1":           `v has no equation`,
		"data.simulate.grid.x.points=1000000": `the limit is 20000000`,
		"data.simulate.grid.t=":               `needs the time axis`,
	} {
		_, err := Load("ks", []string{set})
		checkMessage(t, err, want)
	}
}

func TestMissingConfig(t *testing.T) {
	_, err := Load("burger", nil)
	checkMessage(t, err, `no such file or built-in config; did you mean "burgers"?`)
	_, err = Load("ks.yml", nil)
	checkMessage(t, err, "ks.yml: no such file")
}

func TestBuiltInNamesAreDistinct(t *testing.T) {
	if names := slices.Sorted(slices.Values(Names())); len(slices.Compact(names)) != len(Names()) {
		t.Errorf("a name is hidden by another: %v", Names())
	}
}

func TestTermsUseTheDataNames(t *testing.T) {
	data := &dataset.Dataset{Coordinates: []string{"t", "x"}, Fields: []string{"h"}}
	spec, err := mustLoad(t, "ks", "library={terms: h_x^2, require: [h_x*h], forbid: [1], lhs: h_tt, grow: false}", "library.equations.h.fixed={h_xx: 1/4}").Spec(data)
	if got := fmt.Sprint(spec.Terms, spec.Require, spec.Forbid, spec.Left, spec.NoGrowth, spec.Equations["h"].Fixed); err != nil || got != "[h_x^2] [h*h_x] [1] [h_tt] true [{h_xx 0.25 0 0}]" {
		t.Errorf("got %s, %v", got, err)
	}
	for set, want := range map[string]string{"library.forbid=u": `unknown name "u"`, "library.lhs=u_t": "not a derivative of h"} {
		_, err = mustLoad(t, "ks", set).Spec(data)
		checkMessage(t, err, want)
	}
}

func FuzzParse(f *testing.F) {
	burgers, _ := readBuiltIn("burgers")
	f.Add(burgers, "data.simulate.grid.x={period: 2*pi, points: 8}")
	f.Add([]byte(everyKey), "data.window.t=[1, inf]")
	f.Add([]byte("data: &a {arrays: *a, <<: *a}"), "seed=*a")
	f.Fuzz(func(t *testing.T, text []byte, set string) {
		c, err := parse("case.yaml", text)
		if err == nil {
			_, err = c.finish([]string{set})
		}
		if err != nil && !errors.Is(err, fault.ErrInput) {
			t.Fatal(err)
		}
	})
}
