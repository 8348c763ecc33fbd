package sindy

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/patchwork"
	"github.com/deepmod-go/deepmod/sparsity"
)

func TestTheWeakFormNamesTheTermsThatItLeavesOut(t *testing.T) {
	outcome := run(t, measure(usualAxes(), 0.1, fronts), defaults())
	if wantFound(t, outcome, frontsLaw); !strings.Contains(strings.Join(outcome.Notes, ""), "20 terms have no weak form, and were left out: u*u_xx,") {
		t.Errorf("the notes are %q", outcome.Notes)
	}
	if got := outcome.Noise[0].StdDev; math.Abs(got-0.1) > 0.005 {
		t.Errorf("the noise is %g", got)
	}
}

func TestEveryEstimatorWithEveryKindOfDerivative(t *testing.T) {
	clean, noisy := measure([][]float64{span(100, 2), span(200, 6)}, 0, fronts), measure(usualAxes(), 0.05, fronts)
	for _, name := range sparsity.Methods() {
		settings := defaults()
		settings.Method.Name = name
		wantFound(t, run(t, noisy, settings), frontsLaw)
		for _, settings.Derivatives = range []Derivatives{Weak, Polynomial, Central, Forward} {
			settings.NoReferee = true
			// An estimator may be wrong, but then it does not say found.
			if outcome := run(t, clean, settings); outcome.Verdict == finding.Found || name == "stlsq" && settings.Derivatives != Forward {
				wantFound(t, outcome, frontsLaw)
			} else if len(outcome.Rivals) != 1 || len(outcome.Rivals[0].Equations[0].Terms) != 2 {
				t.Errorf("%s with %s: %s %v, with the rivals %v", name, settings.Derivatives, outcome.Verdict, outcome.Equations, outcome.Rivals)
			}
			if testing.Short() {
				return
			}
		}
	}
}

func TestUnevenSpacing(t *testing.T) {
	axes, rng := usualAxes(), rand.New(rand.NewPCG(1, 2))
	for i := range axes[0] {
		axes[0][i] = axes[0][i] * (1 + axes[0][i]) / 3
	}
	for i := range axes[1] {
		axes[1][i] += 0.04 * (rng.Float64() - 0.5)
	}
	wantFound(t, run(t, measure(axes, 0, fronts), defaults()), frontsLaw)
	wantFound(t, run(t, measure(axes, 0.05, fronts), defaults()), frontsLaw)
	settings := defaults()
	settings.Derivatives, settings.Method.Name = Polynomial, "stlsq"
	wantFound(t, run(t, measure(axes, 0, heat), settings), heatLaw)
}

func TestGapsInTheRecord(t *testing.T) {
	axes := usualAxes()
	axes[0] = slices.Concat(axes[0][:20], axes[0][40:], []float64{9, 9.03})
	outcome := run(t, measure(axes, 0.02, fronts), defaults())
	if wantFound(t, outcome, frontsLaw); outcome.Samples != 40*120 || !strings.Contains(strings.Join(outcome.Notes, ""), "240 of the 5040") {
		t.Errorf("%d samples, with the notes %q", outcome.Samples, outcome.Notes)
	}
}

func TestMissingValuesInASystem(t *testing.T) {
	wave := func(phase float64) field {
		return func(at []float64) float64 { return math.Exp(-0.2*at[0]) * math.Cos(at[0]-phase) }
	}
	data, settings := measure([][]float64{span(300, 15)}, 0.01, wave(0), wave(math.Pi/2)), defaults()
	for f, row := range []int{40, 200} {
		s := &data.Experiments[0].Samples[f]
		s.At[0], s.Values = slices.Delete(s.At[0], row, row+1), slices.Delete(s.Values, row, row+1)
	}
	settings.Library.Degree = new(3)
	outcome := run(t, data, settings)
	if wantFound(t, outcome, "u_t = -0.2*u - v", "v_t = u - 0.2*v"); outcome.Samples != 298 || len(outcome.Notes) != 1 {
		t.Errorf("%d samples, with the notes %q", outcome.Samples, outcome.Notes)
	}
}

func TestUnitsAndOffsetsDoNotMatter(t *testing.T) {
	for _, c := range [][4]float64{{1e-9, 1e9, 1e-9, 0}, {1e9, 1e-9, 1e9, 0}, {1e9, 1e9, 1e-9, 0}, {1, 1, 1, 300}, {1, 1, 1, 1e5}} {
		data := measure(usualAxes(), 0.05, heat)
		s := samplesOf(data)
		for axis, values := range append(s.At, s.Values) {
			floats.AddConst([]float64{1e4, -50, c[3]}[axis], values)
			floats.Scale(c[axis], values)
		}
		wantFound(t, run(t, data, defaults()), fmt.Sprintf("u_t = %g*u_xx", 0.1*c[1]*c[1]/c[0]))
	}
}

func TestThreadsAndRowOrderDoNotChangeABit(t *testing.T) {
	data, settings := measure([][]float64{span(60, 2), span(700, 60)}, 0.1, heat), defaults()
	want := run(t, data, settings)
	data = measure([][]float64{span(60, 2), span(700, 60)}, 0.1, heat) // the first's fitted fields have yet to read theirs
	s := samplesOf(data)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(s.Values), func(i, j int) {
		for _, column := range [][]float64{s.At[0], s.At[1], s.Values} {
			column[i], column[j] = column[j], column[i]
		}
	})
	settings.Threads = 1
	got := run(t, data, settings)
	var gotFields, wantFields bytes.Buffer
	if err := errors.Join(patchwork.Write(&gotFields, got.Fitted), patchwork.Write(&wantFields, want.Fitted)); err != nil || gotFields.String() != wantFields.String() {
		t.Errorf("the fitted fields differ: %v", err)
	}
	got.Fitted, want.Fitted = nil, nil // they hold functions
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestNoiseThatIsNotGaussian(t *testing.T) {
	for name, spoil := range map[string]func(u float64, rng *rand.Rand) float64{
		"outliers": func(u float64, rng *rand.Rand) float64 {
			if rng.Float64() < 0.01 {
				return u + 8
			}
			return u + 0.05*rng.NormFloat64()
		},
		"proportional": func(u float64, rng *rand.Rand) float64 { return u * (1 + 0.15*rng.NormFloat64()) },
		"rounded":      func(u float64, _ *rand.Rand) float64 { return math.Round(u*20) / 20 },
	} {
		t.Run(name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, 2))
			wantFound(t, run(t, measure(usualAxes(), 0, func(at []float64) float64 { return spoil(fronts(at), rng) }), defaults()), frontsLaw)
		})
	}
}

func TestOtherShapesOfProblem(t *testing.T) {
	settings := defaults()
	settings.Library.Degree = new(3)
	mode := func(k, phase float64) field {
		return func(at []float64) float64 { return math.Exp(-0.1*k*k*at[0]) * math.Cos(k*at[1]-2*at[0]+phase) }
	}
	sum := func(shift float64) field {
		return func(at []float64) float64 {
			return mode(1, shift)(at) + mode(-2, 1+shift)(at) + mode(3, 2+shift)(at) + mode(-4, shift)(at)
		}
	}
	wantFound(t, run(t, measure(usualAxes(), 0.05, sum(0), sum(math.Pi/2)), settings), "u_t = 0.1*u_xx - 2*v", "v_t = 0.1*v_xx + 2*u")

	plane := func(at []float64) float64 {
		return heat([]float64{at[0], at[1]}) * heat([]float64{at[0], at[2] - 0.5*at[0]})
	}
	settings.Library.Order = new(2)
	wantFound(t, run(t, measure([][]float64{span(20, 2), span(36, 6), span(36, 6)}, 0.02, plane), settings), "u_t = 0.1*u_xx + 0.1*u_yy - 0.5*u_y")

	// One run of logistic growth leaves the equation open, and runs from above and below do not.
	logistic := func(start float64) *dataset.Dataset {
		return measure([][]float64{span(200, 5)}, 0.01, func(at []float64) float64 { return 1 / (1 + (1/start-1)*math.Exp(-at[0])) })
	}
	runs := logistic(0.05)
	runs.Experiments = append(runs.Experiments, logistic(3).Experiments...)
	wantFound(t, run(t, runs, settings), "u_t = u - u^2")
}

// carried solves u_t = 0.2·u_xx - v·u_x where v is fronts, as does any solution of the heat equation over that of the transform.
func carried(at []float64) float64 {
	var waves, sum float64
	for i, wave := range frontWaves {
		k, weight := float64(i+1), frontWeight(wave, at)
		waves, sum = waves+weight*math.Exp(-0.2*k*k*at[0])*math.Sin(k*(at[1]-wave[0]*at[0])), sum+weight
	}
	return waves / sum
}

func TestATransportTermIsFoundThoughItHasNoWeakForm(t *testing.T) {
	settings := defaults()
	settings.Library.Degree, settings.Library.Order = new(1), new(2)
	outcome := run(t, measure(usualAxes(), 0.02, carried, fronts), settings)
	wantFound(t, outcome, "u_t = 0.2*u_xx - v*u_x", "v_t = 0.2*v_xx - v*v_x")
	if notes := strings.Join(outcome.Notes, " "); !strings.Contains(notes, "v*u_xx,") || strings.Contains(notes, "v*u_x,") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestHeatsSpareALargePlaneMostOfItsTrials(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	plane := func(at []float64) float64 { return heat(at) * heat([]float64{at[0], at[2]}) }
	outcome := run(t, measure([][]float64{span(41, 2), span(25, 6), span(25, 6)}, 0.005, plane), defaults())
	if wantFound(t, outcome, "u_t = 0.1*u_xx + 0.1*u_yy"); outcome.Steps > 3 {
		t.Errorf("the whole likelihood was worked out %d times", outcome.Steps)
	}
}

func TestVerdictsOtherThanFound(t *testing.T) {
	if testing.Short() {
		t.Skip("is slow under the race detector")
	}
	for _, c := range []struct {
		field  field
		want   finding.Verdict
		reason string
	}{
		{func([]float64) float64 { return 3 }, finding.None, "pure noise"},
		{func(at []float64) float64 { return math.Sin(2 * at[1]) }, finding.Ambiguous, "No change in time"},
		{func(at []float64) float64 { return math.Exp(-at[0]) * math.Sin(2*at[1]) }, finding.Ambiguous, "none of these terms"},
		{func(at []float64) float64 { return heat(at) + math.Sin(3*at[0])*math.Exp(-(at[1]-3)*(at[1]-3)) }, finding.None, "library"},
	} {
		if got := run(t, measure(usualAxes(), 0.02, c.field), defaults()); got.Verdict != c.want || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("got %s %v: %s; want %s: %s", got.Verdict, got.Equations, got.Reason, c.want, c.reason)
		}
	}
}

func TestBadInput(t *testing.T) {
	product, _ := equation.ParseTerm("u*u_xx", []string{"u"}, []string{"t", "x"})
	for want, change := range map[string]func(*dataset.Dataset, *Settings){
		"use derivatives: network": func(d *dataset.Dataset, _ *Settings) { samplesOf(d).At[1][5] += 0.001 },
		"constant":                 func(d *dataset.Dataset, _ *Settings) { clear(samplesOf(d).Values) },
		"other units":              func(d *dataset.Dataset, _ *Settings) { floats.Scale(1e200, samplesOf(d).Values) },
		"needs 7 values of t":      func(d *dataset.Dataset, _ *Settings) { *d = *measure([][]float64{span(4, 1), span(99, 6)}, 0, heat) },
		"u*u_xx has no weak form":  func(_ *dataset.Dataset, s *Settings) { s.Library.Require = []equation.Term{product} },
		"unknown derivatives":      func(_ *dataset.Dataset, s *Settings) { s.Derivatives = "fourier" },
		"unknown method":           func(_ *dataset.Dataset, s *Settings) { s.Method.Name = "ridge" },
	} {
		data, settings := measure(usualAxes(), 0, heat), defaults()
		change(data, &settings)
		if _, err := Run(t.Context(), data, settings); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, measure(usualAxes(), 0, heat), defaults()); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gives %v", err)
	}
}

func TestTinyAndOddGridsNeverPanic(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		axes := make([][]float64, rapid.IntRange(1, 2).Draw(r, "axes"))
		for c := range axes {
			axes[c] = rapid.SliceOfN(rapid.SampledFrom([]float64{1, 1, 1, 0.5, 1e-6, 1e3}), 1, 24).Draw(r, "steps")
			floats.CumSum(axes[c], axes[c])
		}
		shape := rapid.SampledFrom([]field{
			func(at []float64) float64 { return at[0] }, func(at []float64) float64 { return math.Sin(floats.Sum(at)) },
			func(at []float64) float64 { return at[len(at)-1] }, func(at []float64) float64 { return math.Floor(1 / at[0]) },
		}).Draw(r, "field")
		settings := defaults()
		settings.Derivatives = rapid.SampledFrom([]Derivatives{Weak, Polynomial, Central, Forward}).Draw(r, "derivatives")
		settings.Method.Name, settings.Threads = rapid.SampledFrom(sparsity.Methods()).Draw(r, "method"), 1
		settings.Library.Degree, settings.Library.Order = new(rapid.IntRange(0, 3).Draw(r, "degree")), new(rapid.IntRange(0, 6).Draw(r, "order"))
		outcome, err := Run(t.Context(), measure(axes, rapid.SampledFrom([]float64{0, 0.1}).Draw(r, "noise"), shape), settings)
		if err != nil && !errors.Is(err, fault.ErrInput) || err == nil && outcome.Verdict == "" {
			r.Fatal(outcome, err)
		}
	})
}
