package main

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/testdata"
)

func TestInspectListsAndExplains(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "flow.csv", "Hour,h (mm),note\n0,1,a\n1,,b\n2,4,c\n")
	listing := `# flow.csv (text):
#   Hour    3 values  0 to 2
#   h (mm)  3 values  1 to 4 mm; 1 missing
#   note    -         text
#
`
	if got := invoke(t.Context(), nil, "inspect", "flow.csv").want(t, exitBadInput, "--set data.time=NAME"); got.stdout != listing {
		t.Errorf("printed\n%s", got.stdout)
	}
	got := invoke(t.Context(), nil, "inspect", "flow.csv", "--set", "data.time=hour").want(t, exitFinished, "")
	for _, want := range []string{listing, `flow.csv: 2 samples; time t ("Hour"); no space (an ODE); field h [mm]`, "  time: Hour\n  space: []\n  fields: [h (mm)]\n"} {
		if !strings.Contains(got.stdout, want) {
			t.Errorf("%q is not in\n%s", want, got.stdout)
		}
	}
	invoke(t.Context(), nil, "inspect", "burgers").want(t, exitBadInput, "no file to inspect")
	wantFiles(t, "*", 1)
}

func TestInspectsConfigReadsTheSameData(t *testing.T) {
	shared := func(name string) string { return testdata.Path(t, "data/"+name) }
	t.Chdir(t.TempDir())
	write(t, "wide.csv", "t,0,1,2\n0,1,2,3\n1,4,5,6\n")
	write(t, "bare.txt", "0 1 2\n1 3 4\n")
	write(t, "psi.csv", "\"time\x1b[2J [s]\",psi: 1,f\n0,1+2j,1\n1,3j,2\n")
	for _, args := range [][]string{
		{"wide.csv", "--set", "data.exclude=[{t: [1, 1], x: [2, .inf]}]"},
		{"bare.txt", "--set", "data.time=2"},
		{"psi.csv", "--set", "data.time=1", "--set", "data.inputs=f"},
		{shared("simulated/NLS.mat")},
		{shared("simulated/Duffing.mat"), "--set", "data.names={t: xs, x: U.1, y: U.2}"},
		{shared("measured/cable/data_V1.csv"), shared("measured/cable/data_V2.csv"), "--set", "data.across_files=x", "--set", "data.time=t"},
	} {
		var seen []*dataset.Dataset
		spy := func(ctx context.Context, data *dataset.Dataset, o deepmod.Options) (*deepmod.Result, error) {
			seen = append(seen, data)
			return canned(ctx, data, o)
		}
		starter := invoke(t.Context(), nil, slices.Concat([]string{"inspect"}, args)...).want(t, exitFinished, "").stdout
		write(t, "starter.yaml", starter)
		invoke(t.Context(), spy, slices.Concat([]string{"train"}, args)...).want(t, exitFinished, "")
		invoke(t.Context(), spy, "train", "starter.yaml").want(t, exitFinished, "")
		if !reflect.DeepEqual(seen[0], seen[1]) || strings.Contains(starter, "\x1b") {
			t.Errorf("%v is read otherwise by\n%s", args, starter)
		}
	}
}
