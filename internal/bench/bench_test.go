package bench

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/shard"
)

func equations(t *testing.T, text string, stdError float64) []equation.Equation {
	t.Helper()
	e, err := equation.Parse(text, []string{"u"}, []string{"t", "x"})
	if err != nil {
		t.Error(err)
	}
	for i := range e.Terms {
		e.Terms[i].StdError = stdError
	}
	return []equation.Equation{e}
}

// scripted answers for Burgers, u_t = 0.1*u_xx - u*u_x, by the seed.
func scripted(t *testing.T, calls *atomic.Int32) Runner {
	t.Helper()
	results := []deepmod.Result{
		{Verdict: deepmod.Found, Seconds: 1, Equations: equations(t, "u_t = -1.02*u*u_x + 0.1*u_xx", 0.02)},
		{Verdict: deepmod.Found, Seconds: 2, Equations: equations(t, "u_t = 0.11*u_xx - 1.1*u*u_x", 0.02)},
		{Verdict: deepmod.Ambiguous, Seconds: 3, Equations: equations(t, "u_t = 0.1*u_xx - 0.9*u*u_x", 0.001)},
		{Verdict: deepmod.Found, Seconds: 4, Equations: equations(t, "u_t = 0.1*u_xx - u*u_x + u", 1)},
		{Verdict: deepmod.None, Seconds: 9},
	}
	return Runner{Jobs: 2, Threads: 1, Discover: func(_ context.Context, _ *dataset.Dataset, o deepmod.Options) (*deepmod.Result, error) {
		calls.Add(1)
		return &results[o.Seed%5], nil
	}}
}

func run(t *testing.T, runner Runner, spec Spec, dir string) (*Summary, error) {
	t.Helper()
	plan, err := spec.Plan(t.Context())
	if err != nil {
		return nil, err
	}
	journal, err := OpenJournal(dir, shard.Shard{})
	if err != nil {
		t.Fatal(err)
	}
	summary, err := runner.Run(t.Context(), plan, journal)
	return summary, errors.Join(err, journal.Close())
}

func mustRun(t *testing.T, runner Runner, spec Spec, dir string) *Summary {
	t.Helper()
	summary, err := run(t, runner, spec, dir)
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

func burgers(seeds int, sets ...string) Spec {
	return Spec{Sources: []string{"burgers"}, Seeds: seeds, Sets: sets}
}

func TestFigures(t *testing.T) {
	got := mustRun(t, scripted(t, new(atomic.Int32)), burgers(5), t.TempDir()).Total
	// The errors are 1%, 10%, 5% and two misses. Intervals hold 2, 1 and 1 of 2.
	for name, pair := range map[string][2]float64{
		"exact": {got.Exact, 0.6}, "found": {got.Found, 0.6}, "ambiguous": {got.Ambiguous, 0.2}, "none": {got.None, 0.2},
		"wrong found": {got.WrongFound, 0.2}, "median error": {got.MedianError, 0.1}, "worst error": {got.WorstError, 0.1},
		"coverage": {got.Coverage, 4.0 / 6}, "median seconds": {got.MedianSeconds, 3}, "max seconds": {got.MaxSeconds, 9},
	} {
		if !(math.Abs(pair[0]-pair[1]) < 1e-12) {
			t.Errorf("%s is %v, want %v", name, pair[0], pair[1])
		}
	}
}

func TestFoundIsWrongWhereAnotherVerdictIsExpected(t *testing.T) {
	got := mustRun(t, scripted(t, new(atomic.Int32)), burgers(5, "expect=[ambiguous]"), t.TempDir()).Total
	if got.WrongFound != 0.6 {
		t.Errorf("wrong found is %v, want every found", got.WrongFound)
	}
}

func TestResume(t *testing.T) {
	var calls atomic.Int32
	runner, dir := scripted(t, &calls), t.TempDir()
	unbroken := mustRun(t, runner, burgers(5), t.TempDir())
	mustRun(t, runner, burgers(3), dir)

	path := filepath.Join(dir, journalName)
	info, err := os.Stat(path)
	if err == nil {
		err = os.Truncate(path, info.Size()-20)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		why   string
		spec  Spec
		calls int32
	}{
		{"a torn run and two new ones", burgers(5), 3},
		{"nothing new", burgers(5), 0},
		{"a changed setting", burgers(5, "library.degree=2"), 5},
		{"the first settings again", burgers(5), 0},
	} {
		calls.Store(0)
		if got := mustRun(t, runner, step.spec, dir); calls.Load() != step.calls || got.Total != unbroken.Total {
			t.Errorf("%s: %d runs gave %+v, want %d to give %+v", step.why, calls.Load(), got.Total, step.calls, unbroken.Total)
		}
	}
}

func TestSettingsReachTheDiscovery(t *testing.T) {
	var samples atomic.Int64
	runner := Runner{Jobs: 3, Threads: 2, Discover: func(_ context.Context, data *dataset.Dataset, o deepmod.Options) (*deepmod.Result, error) {
		samples.Add(int64(data.Count(0)))
		if o.Threads != 2 || o.MaxSteps != 7 || o.Seed < 100 || o.Seed > 101 {
			t.Errorf("the options are %+v", o)
		}
		return &deepmod.Result{Verdict: deepmod.None}, nil
	}}
	summary := mustRun(t, runner, Spec{
		Sources: []string{"paper", "kdv"}, Only: []string{"kdv", "burgers"}, Sets: []string{"training.max_steps=7"},
		Seeds: 2, FirstSeed: 100, Noise: []float64{0, 0.1}, Samples: []int{100, 300},
	}, t.TempDir())
	if len(summary.Rows) != 8 || summary.Total.Runs != 16 || samples.Load() != 8*400 || !math.IsInf(summary.Total.MedianError, 1) {
		t.Errorf("%d samples gave %+v", samples.Load(), summary)
	}
}

func TestFailedRunIsAMissAndIsTriedAgain(t *testing.T) {
	dir := t.TempDir()
	failing := Runner{Discover: func(context.Context, *dataset.Dataset, deepmod.Options) (*deepmod.Result, error) {
		return nil, errors.New("diverged")
	}}
	if got := mustRun(t, failing, burgers(2), dir); len(got.Failures) != 2 || got.Total.Exact != 0 {
		t.Errorf("got %+v", got)
	}
	if got := mustRun(t, scripted(t, new(atomic.Int32)), burgers(2), dir); len(got.Failures) != 0 || got.Total.Exact != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestBadSpecs(t *testing.T) {
	for want, spec := range map[string]Spec{
		"--seeds":           burgers(0),
		"the suites are":    {Sources: []string{"papers"}, Seeds: 1},
		`--only names "kv"`: {Sources: []string{"paper"}, Seeds: 1, Only: []string{"kv"}},
		"libary":            {Sources: []string{"paper"}, Seeds: 1, Sets: []string{"libary.degree=2"}},
		"data.noise":        {Sources: []string{"burgers"}, Seeds: 1, Noise: []float64{-1}},
	} {
		_, err := run(t, scripted(t, new(atomic.Int32)), spec, t.TempDir())
		if !errors.Is(err, deepmod.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want bad input with %q", err, want)
		}
	}
}

func TestDrawnCasesShareARow(t *testing.T) {
	if testing.Short() {
		t.Skip("draws and simulates equations")
	}
	summary := mustRun(t, scripted(t, new(atomic.Int32)), Spec{Sources: []string{drawnSuite}, Seeds: 1, FirstSeed: 3}, t.TempDir())
	if len(summary.Rows) != 1 || summary.Rows[0].Case != drawnSuite || summary.Rows[0].Runs < 2 {
		t.Errorf("got %+v", summary.Rows)
	}
}

func TestSetChangesNothingElseInASuite(t *testing.T) {
	hashes := func(sets ...string) []string {
		plan, err := Spec{Sources: []string{"paper", "canonical", "null"}, Seeds: 1, Sets: sets}.Plan(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var all []string
		for _, trial := range plan.trials {
			all = append(all, trial.row+" "+trial.hash)
		}
		return all
	}
	if with, without := hashes("training.max_steps=0"), hashes(); !slices.Equal(with, without) {
		t.Errorf("setting a default gave %v, want %v", with, without)
	}
}
