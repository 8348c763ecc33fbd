package main

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
)

type discovery = func(context.Context, *dataset.Dataset, deepmod.Options) (*deepmod.Result, error)

// canned stands in for a discovery, so that the command is tested without training.
func canned(_ context.Context, _ *dataset.Dataset, options deepmod.Options) (*deepmod.Result, error) {
	burgers, err := equation.Parse("u_t = 0.1*u_xx - u*u_x", []string{"u"}, []string{"t", "x"})
	if err != nil {
		return nil, err
	}
	burgers.Terms[0].StdError, burgers.Terms[1].StdError = 0.002, math.Inf(1)
	equations := []equation.Equation{burgers}
	for step := 0; options.Progress != nil && step < 1000; step++ {
		options.Progress(deepmod.Progress{Fraction: float64(step) / 1000, Equations: equations})
	}
	return &deepmod.Result{Format: deepmod.Format, Verdict: deepmod.Found, Equations: equations, Seed: options.Seed}, nil
}

type outcome struct {
	status         int
	stdout, stderr string
}

func invoke(ctx context.Context, discover discovery, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	status := run(ctx, args, &environment{&stdout, &stderr, discover})
	return outcome{status, stdout.String(), stderr.String()}
}

func (o outcome) want(t *testing.T, status int, inStderr string) outcome {
	t.Helper()
	if o.status != status || !strings.Contains(o.stderr, inStderr) {
		t.Fatalf("got status %d and %q, want %d and %q", o.status, o.stderr, status, inStderr)
	}
	return o
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func wantFiles(t *testing.T, pattern string, count int) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.FromSlash(pattern))
	if err != nil || len(paths) != count {
		t.Fatalf("%s matches %v, want %d", pattern, paths, count)
	}
	return paths
}

// savedResult is the JSON that other programs rely on.
type savedResult struct {
	Format    int    `json:"format"`
	Verdict   string `json:"verdict"`
	Seed      uint64 `json:"seed"`
	Equations []struct {
		LHS   string `json:"lhs"`
		Terms []struct {
			Term        string  `json:"term"`
			Coefficient float64 `json:"coefficient"`
		} `json:"terms"`
	} `json:"equations"`
}

func decode[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return value
}

func TestTrainShowsTheEquationFirst(t *testing.T) {
	t.Chdir(t.TempDir())
	got := invoke(t.Context(), canned, "train", "burgers").want(t, exitFinished, "Saved in runs")
	if first, _, _ := strings.Cut(got.stdout, "\n"); first != "u_t = 0.1*u_xx - 1*u*u_x" || !strings.Contains(got.stdout, "Verdict: found") {
		t.Errorf("standard output is %q", got.stdout)
	}
	if strings.Count(got.stderr, "\n") > 10 || strings.ContainsAny(got.stderr, "\r\x1b") {
		t.Errorf("progress without a terminal must be a few plain lines: %q", got.stderr)
	}
}

func TestTrainJSON(t *testing.T) {
	t.Chdir(t.TempDir())
	got := invoke(t.Context(), canned, "train", "burgers", "--json", "--seed", "7", "--out", "a/b").want(t, exitFinished, "")
	if r := decode[savedResult](t, got.stdout); r.Format != 1 || r.Seed != 7 || r.Equations[0].LHS != "u_t" || r.Equations[0].Terms[1].Term != "u*u_x" {
		t.Errorf("got %+v", r)
	}
	if saved := read(t, "a/b/result.json"); saved != got.stdout || !strings.Contains(saved, `"rivals": []`) {
		t.Errorf("saved %s, printed %s", saved, got.stdout)
	}
}

func TestFlagsReachTheDiscovery(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "flow.csv", "Hour,p,w,note\n0,0,1,a\n0,1,2,b\n1,0,3,c\n1,1,4,d\n")
	var seen string
	spy := func(ctx context.Context, data *dataset.Dataset, o deepmod.Options) (*deepmod.Result, error) {
		seen = fmt.Sprint(data.Coordinates, data.Fields, o.Threads, o.Seed, *o.Degree, o.Forbid)
		return canned(ctx, data, o)
	}
	invoke(t.Context(), spy, "train", "flow.csv", "--threads", "3", "--set", "seed=4", "--set", "library.degree=2",
		"--set", "data.time=hour", "--set", "data.space=[p]", "--set", "library.forbid=[w, w*w_p]",
	).want(t, exitFinished, `flow.csv: 4 samples; time t ("Hour"); space p; field w`)
	if want := "[t p] [w] 3 4 2 [w w*w_p]"; seen != want {
		t.Errorf("the discovery got %s, want %s", seen, want)
	}
}

func TestBadInputGetsOneLineAndLeavesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "flow.csv", "t,u\n0,1\n1,2\n2,1.2.3\n")
	write(t, "typo.yaml", "data: {file: flow.csv}\nlibary: {}\n")
	for want, args := range map[string][]string{
		`flow.csv:4: column "u": "1.2.3" is not a number`: {"train", "flow.csv"},
		`typo.yaml:2: unknown key "libary"`:               {"train", "typo.yaml"},
		"absent.csv":                                      {"train", "absent.csv"},
		`a\u001b[2J\u000a.csv`:                            {"train", "a\x1b[2J\n.csv"},
		`"burgers"`:                                       {"train", "burger"},
		"one config":                                      {"train", "typo.yaml", "flow.csv"},
		"train needs":                                     {"train"},
		"--threads":                                       {"train", "burgers", "--threads", "-1"},
		"unknown flag --sed":                              {"train", "burgers", "--sed", "1"},
		"library.terms":                                   {"train", "burgers", "--set", "library.terms=[w]"},
		"cannot write to flow.csv":                        {"train", "burgers", "--out", "flow.csv/run"},
		"--seeds":                                         {"bench", "--seeds", "0"},
		"expected one of":                                 {},
	} {
		if got := invoke(t.Context(), canned, args...).want(t, exitBadInput, want); strings.Count(got.stderr, "\n") != 1 || got.stdout != "" {
			t.Errorf("%v printed %q and %q", args, got.stdout, got.stderr)
		}
	}
	wantFiles(t, "*", 2)
}

func TestFailedDiscoveryLeavesNoFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	for status, cause := range map[int]error{exitBadInput: deepmod.ErrInput, exitFailed: errors.New("diverged")} {
		failing := func(context.Context, *dataset.Dataset, deepmod.Options) (*deepmod.Result, error) { return nil, cause }
		invoke(t.Context(), failing, "train", "burgers").want(t, status, cause.Error())
		invoke(t.Context(), failing, "train", "burgers", "--out", "a/b").want(t, status, cause.Error())
	}
	wantFiles(t, "*", 0)
}

func TestNoRunOverwritesAnother(t *testing.T) {
	t.Chdir(t.TempDir())
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() { invoke(t.Context(), canned, "train", "burgers") })
	}
	runs.Wait()
	wantFiles(t, "runs/burgers-*/result.json", 4)

	var during outcome
	overlapping := func(ctx context.Context, data *dataset.Dataset, o deepmod.Options) (*deepmod.Result, error) {
		during = invoke(ctx, canned, "train", "burgers", "--out", "mine", "--seed", "2")
		return canned(ctx, data, o)
	}
	invoke(t.Context(), overlapping, "train", "burgers", "--out", "mine", "--seed", "1").want(t, exitFinished, "")
	during.want(t, exitBadInput, "another run is using mine")
	invoke(t.Context(), canned, "train", "burgers", "--out", "mine", "--seed", "3").want(t, exitBadInput, "another run's result")
	if r := decode[savedResult](t, read(t, "mine/result.json")); r.Seed != 1 {
		t.Errorf("the result is that of seed %d", r.Seed)
	}
}

func TestFailedSaveStillPrintsTheResult(t *testing.T) {
	t.Chdir(t.TempDir())
	blocking := func(ctx context.Context, data *dataset.Dataset, o deepmod.Options) (*deepmod.Result, error) {
		if err := os.MkdirAll("run/result.json/in-the-way", 0o700); err != nil {
			return nil, err
		}
		return canned(ctx, data, o)
	}
	got := invoke(t.Context(), blocking, "train", "burgers", "--json", "--out", "run").want(t, exitFailed, "was not saved")
	if decode[savedResult](t, got.stdout).Verdict != "found" {
		t.Errorf("standard output is %q", got.stdout)
	}
}

func TestInterruptDoesNotWaitForTheWork(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, command := range []string{"train", "bench"} {
		ctx, interrupt := context.WithCancel(t.Context())
		deaf := func(context.Context, *dataset.Dataset, deepmod.Options) (*deepmod.Result, error) {
			interrupt()
			<-t.Context().Done()
			return nil, context.Canceled
		}
		invoke(ctx, deaf, command, "burgers").want(t, exitInterrupted, "interrupted")
		interrupt()
	}
	wantFiles(t, "*", 0)
}

func TestHelp(t *testing.T) {
	for want, args := range map[string][]string{"deepmod train ks": {"--help"}, "--set=KEY=VALUE": {"train", "-h"}, "--first-seed": {"bench", "--help"}} {
		if got := invoke(t.Context(), nil, args...).want(t, exitFinished, ""); !strings.Contains(got.stdout, want) {
			t.Errorf("%v printed %q", args, got.stdout)
		}
	}
}

func TestThreadsLimitsTheWholeProcess(t *testing.T) {
	all := runtime.GOMAXPROCS(0)
	for threads, want := range map[string]int{"1": 1, "0": all, "60000": all} {
		spy := func(ctx context.Context, data *dataset.Dataset, options deepmod.Options) (*deepmod.Result, error) {
			if got := runtime.GOMAXPROCS(0); got != want {
				t.Errorf("--threads %s gives %d cores", threads, got)
			}
			return canned(ctx, data, options)
		}
		invoke(t.Context(), spy, "train", "burgers", "--threads", threads, "--out", t.TempDir()).want(t, exitFinished, "")
	}
}
