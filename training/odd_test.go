package training

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// drawData makes small records with gaps, repeated points, jumps, constant inputs and extreme units.
func drawData(t *rapid.T, coordinates []string, counts []int) *dataset.Dataset {
	rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	data := &dataset.Dataset{Coordinates: coordinates, Fields: []string{"u", "v"}[:rapid.IntRange(1, 2).Draw(t, "fields")]}
	data.Inputs = data.Fields[1:rapid.IntRange(1, len(data.Fields)).Draw(t, "inputs")]
	place := rapid.SampledFrom([]func(float64) float64{
		func(x float64) float64 { return x }, func(x float64) float64 { return math.Round(8 * x) }, func(x float64) float64 { return math.Exp(20 * x) },
		func(x float64) float64 { return x + 100*math.Round(x) }, func(x float64) float64 { return 1.7e9 + x },
	}).Draw(t, "places")
	for range rapid.IntRange(1, 2).Draw(t, "experiments") {
		var e dataset.Experiment
		for range data.Fields {
			shape := rapid.SampledFrom([]func(float64) float64{
				func(x float64) float64 { return math.Sin(9 * x) }, math.Exp, math.Round, func(x float64) float64 { return 1e30 * x }, func(float64) float64 { return 0 },
			}).Draw(t, "shape")
			n, noise := rapid.SampledFrom(counts).Draw(t, "samples"), rapid.SampledFrom([]float64{0, 0.1}).Draw(t, "noise")
			s := dataset.Samples{At: newPoints(len(coordinates), n), Values: make([]float64, n)}
			for i := range n {
				s.Values[i] = noise * rng.NormFloat64()
				for c := range s.At {
					x := rng.Float64()
					s.At[c][i], s.Values[i] = place(x), s.Values[i]+shape(x)
				}
			}
			e.Samples = append(e.Samples, s)
		}
		data.Experiments = append(data.Experiments, e)
	}
	return data
}

func wantAnAnswer(t *rapid.T, data *dataset.Dataset, settings Settings) {
	settings.Library.Degree, settings.Threads = new(rapid.IntRange(0, 2).Draw(t, "degree")), 1
	if rapid.Bool().Draw(t, "second order") {
		settings.Library.Left = []equation.Derivative{equation.D("u", equation.Time, 2)}
	}
	outcome, err := Run(t.Context(), data, settings)
	if err != nil && !errors.Is(err, fault.ErrInput) || err == nil && outcome.Verdict == "" {
		t.Fatal(outcome, err)
	}
	for _, e := range outcome.Equations {
		for _, s := range e.Terms {
			if outcome.Verdict == finding.Found && math.IsNaN(s.Coefficient-s.Coefficient+s.StdError) {
				t.Fatalf("found %+v", e)
			}
		}
	}
}

func TestOddSeriesNeverPanic(t *testing.T) {
	slow(t)
	rapid.Check(t, func(t *rapid.T) {
		settings := defaults()
		settings.Surrogate, settings.MaxSteps = Splines, rapid.SampledFrom([]int{0, 1, 20}).Draw(t, "cap")
		wantAnAnswer(t, drawData(t, []string{"t"}, []int{0, 4, 13, 13, 40, 40}), settings)
	})
}

func TestOddFieldsNeverPanic(t *testing.T) {
	slow(t)
	rapid.Check(t, func(t *rapid.T) {
		if rapid.IntRange(0, 3).Draw(t, "one in four") == 0 {
			settings := defaults()
			settings.MaxSteps, settings.Library.Order = 3, new(1)
			wantAnAnswer(t, drawData(t, []string{"t", "x", "y"}[:rapid.IntRange(1, 3).Draw(t, "coordinates")], []int{100}), settings)
		}
	})
}
