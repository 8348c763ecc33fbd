package check

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/deepmod-go/deepmod/configs"
	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/patchwork"
)

const budget = 5e5

// claim makes a record from a case, and an outcome that has found some equations in it.
// The fit is a spline through the record, and knows nothing of them.
func claim(t testing.TB, name, equations string, noise float64, sets ...string) (*dataset.Dataset, *finding.Outcome) {
	t.Helper()
	config, err := configs.Load(name, append(sets, "data.samples=0"))
	if err != nil {
		t.Fatal(err)
	}
	config.Data.Noise = noise
	data, _, err := config.Dataset(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	outcome := &finding.Outcome{Verdict: finding.Found}
	if outcome.Equations, _ = config.Truth(); equations != "" {
		outcome.Equations = nil
		for text := range strings.SplitSeq(equations, ";") {
			e, err := equation.Parse(text, data.Fields, data.Coordinates)
			if err != nil {
				t.Fatal(err)
			}
			outcome.Equations = append(outcome.Equations, e)
		}
	}
	for f, deviation := range data.StdDevs() {
		outcome.Noise = append(outcome.Noise, finding.Noise{Field: data.Fields[f], StdDev: noise * deviation / math.Hypot(1, noise), Share: noise})
	}
	grids, _ := data.Grids()
	cutoff := 2.0
	if noise > 0 {
		cutoff = 0.5
	}
	for _, g := range grids {
		outcome.Fitted = append(outcome.Fitted, patchwork.New(data.Coordinates, data.Fields, func() (patches []patchwork.Patch) {
			for _, part := range g.Stretches(15) {
				patches = append(patches, patchwork.Smooth(part, slices.Repeat([]float64{cutoff}, len(g.Axes))))
			}
			return patches
		}))
	}
	return data, outcome
}

// series replaces lorenz's record with a closed form of x.
func series(form, until string) []string {
	return []string{"data.simulate={solution: {x: " + form + "}, grid: {t: {to: " + until + ", points: 400}}}"}
}

func TestStatuses(t *testing.T) {
	const few = "data.simulate.grid.t.points=2000"
	for _, c := range []struct {
		why, name, equations string
		noise                float64
		sets                 []string
		want                 finding.CheckStatus
	}{
		{"the true equation", "heat", "", 0.2, nil, finding.Reproduces},
		{"an input and a second order", "forced-oscillator", "", 0.1, []string{few}, finding.Reproduces},
		{"a record with a gap", "heat", "", 0, []string{"data.exclude=[{t: [1, 2]}]"}, finding.Reproduces},
		{"chaos", "lorenz", "", 0.02, []string{few}, finding.ShortHorizons},
		{"many periods, each 1% off", "lorenz", "x_tt = -1.02*x", 0, series("sin(t)", "150"), finding.ShortHorizons},
		{"a wrong equation", "heat", "u_t = -u_x", 0.05, nil, finding.Departs},
		{"backward heat", "heat", "u_t = -0.5*u_xx", 0.05, nil, finding.IllPosed},
		{"a missing saturation", "lorenz", "x_t = x^2", 0, series("1 + tanh(t)", "4"), finding.BlowsUp},
		{"the same in a PDE", "fisher", "u_t = 0.1*u_xx + u + u^2", 0, nil, finding.BlowsUp},
	} {
		t.Run(c.why, func(t *testing.T) {
			if testing.Short() && c.name != "heat" {
				t.Skip("slow under the race detector")
			}
			data, outcome := claim(t, c.name, c.equations, c.noise, c.sets...)
			if err := Add(t.Context(), outcome, data, budget, 0); err != nil {
				t.Fatal(err)
			}
			check, fatal := outcome.Check, c.want == finding.BlowsUp || c.want == finding.IllPosed
			if check.Status != c.want || (outcome.Verdict != finding.Found) != fatal || (len(check.Errors) == 0) != fatal || (check.Horizon > 0) != (c.want == finding.ShortHorizons) {
				t.Fatalf("got the verdict %s, with %+v", outcome.Verdict, check)
			}
			for _, e := range check.Errors {
				if c.want == finding.Reproduces && math.Abs(e.Share-c.noise) > 0.002+0.1*c.noise || c.want == finding.Departs && e.Share < 0.3 {
					t.Errorf("the error is %+v", e)
				}
			}
		})
	}
}

func TestANoisyVelocityDoesNotSpoilAWave(t *testing.T) {
	// The spline follows the noise from one time to the next, so its slope there is mostly noise.
	data, outcome := claim(t, "heat", "u_tt = u_xx", 0.03, "data.simulate={solution: {u: sin(x - t) + cos(2*x + 2*t)}, grid: {t: {to: 3, points: 100}, x: {to: 6, points: 40}}}")
	grids, _ := data.Grids()
	outcome.Fitted[0] = patchwork.New(data.Coordinates, data.Fields, func() []patchwork.Patch { return []patchwork.Patch{patchwork.Smooth(grids[0], []float64{2, 0.7})} })
	if err := Add(t.Context(), outcome, data, 4*budget, 0); err != nil || outcome.Check.Status != finding.Reproduces || outcome.Check.Errors[0].Share > 0.09 {
		t.Errorf("got %+v and %v", outcome.Check, err)
	}
}

func TestTheVerdictAndTheSummaryHideNothing(t *testing.T) {
	data, outcome := claim(t, "heat", "u_t = -0.5*u_xx", 0.05)
	outcome.Verdict, outcome.Reason = finding.Ambiguous, "A rival fits."
	if err := Add(t.Context(), outcome, data, budget, 0); err != nil || !strings.Contains(outcome.Reason, "ill posed") || !strings.HasSuffix(outcome.Reason, ". A rival fits.") {
		t.Errorf("with a rival, the reason is %q, with %v", outcome.Reason, err)
	}
	for _, understated := range []bool{false, true} {
		if data, outcome = claim(t, "heat", "", 0.2); understated {
			outcome.Noise[0].StdDev, outcome.Noise[0].Share = outcome.Noise[0].StdDev/2, 0.1
		}
		if err := Add(t.Context(), outcome, data, budget, 0); err != nil || strings.Contains(outcome.Check.Summary, "above the noise") != understated {
			t.Errorf("got %+v and %v", outcome.Check, err)
		}
	}
}

func TestDoubtAloneLeavesTheVerdict(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	data, outcome := claim(t, "heat", "", 0)
	if err := Add(t.Context(), outcome, data, 10, 0); err != nil || outcome.Verdict != finding.Found || outcome.Check.Status != finding.NotSimulated || outcome.Check.Simulated[0] != nil {
		t.Errorf("with no budget, got %+v and %v", outcome.Check, err)
	}
	// The true singularity is just after the record, and a coefficient that is 3% high brings it within.
	data, outcome = claim(t, "lorenz", "x_t = 1.03*x^2", 0, series("1/(1 - t)", "0.99")...)
	if err := Add(t.Context(), outcome, data, budget, 0); err != nil || outcome.Verdict != finding.Found {
		t.Errorf("near a singularity, got %+v and %v", outcome.Check, err)
	}
	data, outcome = claim(t, "heat", "u_t = -0.01*u_xx", 0)
	outcome.Equations[0].Terms[0].StdError = 0.01
	if err := Add(t.Context(), outcome, data, budget, 0); err != nil || outcome.Verdict != finding.Found || !strings.Contains(outcome.Check.Summary, marginal) {
		t.Errorf("with a sign in doubt, got %+v and %v", outcome.Check, err)
	}
	// Noise makes the fitted density negative in half of the empty space around a narrow pulse.
	data, outcome = claim(t, "heat", "u_t = (u^2)_xx", 0.2, "data.simulate={solution: {u: 'let b = 1/(t + 1)^(1/3) - x^2/(12*(t + 1)); (b + abs(b))/2'}, grid: {t: {to: 3, points: 40}, x: {from: -90, to: 200, points: 1500}}}")
	if err := Add(t.Context(), outcome, data, budget, 0); err != nil || outcome.Verdict != finding.Found {
		t.Errorf("in a porous medium, got %+v and %v", outcome.Check, err)
	}
	data, outcome = claim(t, "lorenz", "x_t = -sqrt(x)", 0, series("1/(1 + t)", "4")...)
	if err := Add(t.Context(), outcome, data, budget, 0); err != nil || outcome.Verdict != finding.Found || outcome.Check.Status == finding.Reproduces {
		t.Errorf("with the root of a negative number, got %+v and %v", outcome.Check, err)
	}
}

func TestCleanCanonicalCasesAreWithinOnePercent(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	for _, name := range []string{"airy", "burgers-steep", "fisher", "kawahara", "kdv-fission", "swift-hohenberg"} {
		data, outcome := claim(t, name, "", 0)
		if err := Add(t.Context(), outcome, data, budget, 0); err != nil || outcome.Check.Status != finding.Reproduces || outcome.Check.Errors[0].Share > 0.01 {
			t.Errorf("%s: got %+v and %v", name, outcome.Check, err)
		}
	}
}

func TestEachExperimentHasItsOwnEquations(t *testing.T) {
	data, outcome := claim(t, "heat", "", 0, "data.simulate.experiments=[{}, {equation: u_t = 3*u_xx}]")
	faster, _ := equation.Parse("u_t = 3*u_xx", data.Fields, data.Coordinates)
	if err := Add(t.Context(), outcome, data, budget, 0); err != nil || outcome.Check.Status != finding.Departs || !strings.Contains(outcome.Check.Summary, "experiment 2") {
		t.Errorf("with shared coefficients, got %+v and %v", outcome.Check, err)
	}
	outcome.Experiments = []finding.Experiment{{Equations: outcome.Equations}, {Equations: []equation.Equation{faster}}}
	if err := Add(t.Context(), outcome, data, budget, 0); err != nil || outcome.Check.Status != finding.Reproduces || outcome.Check.Errors[0].Share > 0.01 {
		t.Errorf("with their own, got %+v and %v", outcome.Check, err)
	}
}

func TestTheOrderOfTheSamplesDoesNotMatter(t *testing.T) {
	data, outcome := claim(t, "heat", "", 0.2)
	_ = Add(t.Context(), outcome, data, budget, 0)
	want, s := outcome.Check.Errors, data.Experiments[0].Samples[0]
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(s.Values), func(i, j int) {
		for _, column := range [][]float64{s.Values, s.At[0], s.At[1]} {
			column[i], column[j] = column[j], column[i]
		}
	})
	if _ = Add(t.Context(), outcome, data, budget, 0); !reflect.DeepEqual(outcome.Check.Errors, want) || len(want) == 0 {
		t.Errorf("got %v, want %v", outcome.Check.Errors, want)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Add(cancelled, outcome, data, budget, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled, got %v", err)
	}
}

func BenchmarkCheck(b *testing.B) {
	for _, name := range []string{"heat", "ks-window", "ks-whole", "wave", "advection-diffusion-2d"} {
		b.Run(name, func(b *testing.B) {
			data, outcome := claim(b, name, "", 0.02)
			for b.Loop() {
				if err := Add(b.Context(), outcome, data, budget, 0); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
