package training

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/patchwork"
)

func TestThreadsAndRowOrderChangeNoBit(t *testing.T) {
	for _, recipe := range []Recipe{Auto, Paper} {
		data, settings := measure(heat, 600, 0.05), defaults()
		settings.Recipe, settings.Threads = recipe, 1
		if recipe == Paper || testing.Short() {
			settings.MaxSteps = 30
		}
		want := run(t, data, settings)
		s, order := samplesOf(data), rand.New(rand.NewPCG(1, 1)).Perm(600)
		s.At, s.Values = pickPoints(s.At, order), pickPoints([][]float64{s.Values}, order)[0]
		settings.Threads = 0
		got := run(t, data, settings)
		var gotFields, wantFields bytes.Buffer
		if err := errors.Join(patchwork.Write(&gotFields, got.Fitted), patchwork.Write(&wantFields, want.Fitted)); err != nil || gotFields.String() != wantFields.String() {
			t.Errorf("%s: the fitted fields differ: %v", recipe, err)
		}
		got.Fitted, want.Fitted = nil, nil // they hold functions
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", recipe, got, want)
		}
	}
}

// Three experiments leave one core free to help within the last.
func TestThreadsChangeNoBitOfSeveralWindows(t *testing.T) {
	data, settings := measure(heat, 150, 0.05), defaults()
	for _, samples := range []int{160, 300} {
		data.Experiments = append(data.Experiments, measure(heat, samples, 0.05).Experiments...)
	}
	settings.MaxSteps, settings.Library.Degree, settings.Library.Order = 10, new(1), new(2)
	want := run(t, data, settings)
	settings.Threads = 0
	if got := run(t, data, settings); !reflect.DeepEqual(got.Equations, want.Equations) || !reflect.DeepEqual(got.Paths, want.Paths) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestUnitsDoNotMatter(t *testing.T) {
	slow(t)
	data := measure(heat, 1000, 0.1)
	want := run(t, data, defaults())
	wantDiffusion(t, want, 0.1)
	s := samplesOf(data)
	floats.Scale(1e-9, s.At[0])
	floats.AddConst(1e4, s.At[1])
	floats.Scale(1e9, s.At[1])
	floats.Scale(1e-9, s.Values)
	got := run(t, data, defaults())
	wantDiffusion(t, got, 0.1*1e27)
	if ratio := got.Equations[0].Terms[0].Coefficient / want.Equations[0].Terms[0].Coefficient; math.Abs(ratio/1e27-1) > 1e-3 {
		t.Errorf("the coefficient changed by %g", ratio)
	}
	if noise := got.Noise[0].StdDev; math.Abs(noise/1e-10-1) > 0.1 {
		t.Errorf("the noise is %g, want 1e-10", noise)
	}
}

func TestAwkwardFields(t *testing.T) {
	slow(t)
	rng := rand.New(rand.NewPCG(3, 4))
	for _, c := range []struct {
		name  string
		field func(t, x float64) float64
		noise float64
	}{
		{"offset", func(t, x float64) float64 { return 300 + heat(t, x) }, 0.1},
		{"no noise", heat, 0},
		{"quantised", func(t, x float64) float64 { return math.Round(4*heat(t, x)) / 4 }, 0},
		{"proportional", func(t, x float64) float64 { return heat(t, x) * (1 + 0.2*rng.NormFloat64()) }, 0},
		{"outliers", func(t, x float64) float64 { return heat(t, x) + 999*math.Floor(rng.Float64()*1.01) }, 0.1},
	} {
		t.Run(c.name, func(t *testing.T) { wantDiffusion(t, run(t, measure(c.field, 1500, c.noise), defaults()), 0.1) })
	}
}

func TestRequiredAndForbiddenTerms(t *testing.T) {
	slow(t)
	settings := defaults()
	settings.Library.Require, settings.Library.Forbid = parseTerms(t, "u_x^2"), parseTerms(t, "u*u_xx", "1")
	e := run(t, measure(heat, 1000, 0.05), settings).Equations[0]
	if len(e.Terms) != 2 || !hasTerm(e, "u_xx") || !hasTerm(e, "u_x^2") {
		t.Errorf("got %v", e)
	}
}

func TestACappedRunReportsAnEquationButDoesNotVouchForIt(t *testing.T) {
	for _, recipe := range []Recipe{Auto, Paper} {
		for _, limit := range []int{1, 40} {
			settings := defaults()
			settings.Recipe, settings.MaxSteps = recipe, limit
			if got := run(t, measure(heat, 300, 0.05), settings); got.Steps != limit || got.Verdict != finding.Ambiguous || len(got.Equations) != 1 {
				t.Errorf("%s with a cap of %d: %+v", recipe, limit, got)
			}
		}
	}
}

func TestCancellationStopsTheNextStep(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	settings, last := defaults(), finding.Progress{}
	settings.Progress = func(p finding.Progress) {
		if last = p; p.Steps >= 50 {
			cancel()
		}
	}
	if _, err := Run(ctx, measure(heat, 300, 0.05), settings); !errors.Is(err, context.Canceled) || last.Steps != 50 {
		t.Errorf("after %d steps: %v", last.Steps, err)
	}
}

func TestBadInput(t *testing.T) {
	for want, spoil := range map[string]func(*dataset.Dataset, *Settings){
		"too few samples":     func(d *dataset.Dataset, _ *Settings) { *d = *measure(heat, MinSamples-1, 0) },
		"is constant":         func(d *dataset.Dataset, _ *Settings) { fill(samplesOf(d).Values, 2.5) },
		"too few values of t": func(d *dataset.Dataset, _ *Settings) { fill(samplesOf(d).At[0], 1) },
		"unknown recipe":      func(_ *dataset.Dataset, s *Settings) { s.Recipe = "fast" },
		"degree and order":    func(_ *dataset.Dataset, s *Settings) { s.Library.Order = new(99) },
		"fewer in time":       func(_ *dataset.Dataset, s *Settings) { s.Library.Terms = parseTerms(t, "u_tt") },
		"u over t from 1": func(d *dataset.Dataset, s *Settings) {
			d.Coordinates, samplesOf(d).At, s.Recipe = d.Coordinates[:1], samplesOf(d).At[:1], Paper
		},
	} {
		data, settings := measure(heat, 200, 0), defaults()
		spoil(data, &settings)
		if _, err := Run(t.Context(), data, settings); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
