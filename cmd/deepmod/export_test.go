package main

import (
	"strings"
	"testing"
)

func TestExportWritesAStoredEquation(t *testing.T) {
	t.Chdir(t.TempDir())
	const (
		head   = `{"format": 1, "coordinates": ["t", "x", "y"], "fields": ["in"], `
		mean   = `"equations": [{"lhs": "in_t", "terms": [{"term": "x*in_xx", "coefficient": 0.123456789, "std_error": 0.02}]}]`
		second = `"equations": [{"lhs": "in_t", "terms": [{"term": "in", "coefficient": 7}]}]`
	)
	write(t, "found.json", head+`"verdict": "found", `+mean+`}`)
	write(t, "differ.json", head+`"verdict": "ambiguous", `+mean+`, "experiments": [{`+mean+`}, {`+second+`}]}`)
	write(t, "none.json", head+`"verdict": "none", "equations": []}`)
	for line, want := range map[string]struct{ stdout, stderr string }{
		"found.json":                 {`\mathrm{in}_{t} &= 0.1235\,x\,\mathrm{in}_{xx}`, ""},
		"found.json --errors":        {`0.123 \pm 0.020`, ""},
		"found.json --format sympy":  {`in2 = sp.Function("in")(t, x, y)`, ""},
		"found.json --format numpy":  {"rate[0] = 0.123456789*x*in2_xx", ""},
		"found.json --format matlab": {"0.123456789.*x.*in_xx", ""},
		"differ.json":                {"0.1235", "their mean"},
		"differ.json --experiment 2": {`7\,`, "ambiguous"},
	} {
		if got := command(t, "export "+line).want(t, exitFinished, want.stderr); !strings.Contains(got.stdout, want.stdout) {
			t.Errorf("%s: got %s", line, got.stdout)
		}
	}
	for line, want := range map[string]string{
		"none.json": "verdict is none", "missing": "missing", "differ.json --experiment 3": "no experiment 3", "found.json --format c": "latex",
		"found.json --format numpy --errors": "--errors goes", "found.json --columns u": "--format fields", "found.json --out no/such": "no/such",
	} {
		command(t, "export "+line).want(t, exitBadInput, want)
	}
	if command(t, "export found.json --out a.tex"); read(t, "a.tex") != command(t, "export found.json").stdout {
		t.Error("the file differs from standard output")
	}
}
