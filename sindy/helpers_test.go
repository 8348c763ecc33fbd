package sindy

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/finding"
)

// A field takes time, and then the coordinates of space.
type field func(at []float64) float64

// heat solves u_t = 0.1·u_xx.
func heat(at []float64) float64 {
	t, x := at[0], at[1]
	return math.Exp(-0.1*t)*math.Sin(x) + 0.8*math.Exp(-0.4*t)*math.Cos(2*x) + 0.6*math.Exp(-1.6*t)*math.Sin(4*x+1)
}

// frontWaves has the speed and the place of three exponentials, which solve φ_t = 0.2·φ_xx.
var frontWaves = [][2]float64{{2, 1}, {0.5, 3}, {-0.5, 3.5}}

func frontWeight(wave [2]float64, at []float64) float64 {
	speed, place := wave[0], wave[1]
	return math.Exp((-speed*(at[1]-place) + speed*speed*at[0]/2) / 0.4)
}

// fronts solves u_t = 0.2·u_xx - u·u_x, by the Cole-Hopf transform of frontWaves.
func fronts(at []float64) float64 {
	var flux, sum float64
	for _, wave := range frontWaves {
		weight := frontWeight(wave, at)
		flux, sum = flux+wave[0]*weight, sum+weight
	}
	return flux / sum
}

const heatLaw, frontsLaw = "u_t = 0.1*u_xx", "u_t = 0.2*u_xx - u*u_x"

func span(points int, to float64) []float64 { return floats.Span(make([]float64, points), 0, to) }

func usualAxes() [][]float64 { return [][]float64{span(60, 2), span(120, 6)} }

// measure reads fields, named u and v, at every point of a grid, with normal noise.
func measure(axes [][]float64, noise float64, fields ...field) *dataset.Dataset {
	rng, lengths := rand.New(rand.NewPCG(7, 8)), make([]int, len(axes))
	for c, axis := range axes {
		lengths[c] = len(axis)
	}
	samples := make([]dataset.Samples, len(fields))
	for f, field := range fields {
		s, at := &samples[f], make([]float64, len(axes))
		s.At = make([][]float64, len(axes))
		for _, indices := range combin.Cartesian(lengths) {
			for c, i := range indices {
				at[c], s.At[c] = axes[c][i], append(s.At[c], axes[c][i])
			}
			s.Values = append(s.Values, field(at)+noise*rng.NormFloat64())
		}
	}
	return &dataset.Dataset{Coordinates: []string{"t", "x", "y"}[:len(axes)], Fields: []string{"u", "v"}[:len(fields)], Experiments: []dataset.Experiment{{Samples: samples}}}
}

func samplesOf(data *dataset.Dataset) *dataset.Samples { return &data.Experiments[0].Samples[0] }

func defaults() Settings {
	return Settings{Derivatives: Weak}
}

func run(t *testing.T, data *dataset.Dataset, settings Settings) finding.Outcome {
	t.Helper()
	outcome, err := Run(t.Context(), data, settings)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// wantFound checks for the verdict found, with the true terms, each within 3.5 standard errors and 10%.
func wantFound(t *testing.T, outcome finding.Outcome, laws ...string) {
	t.Helper()
	if outcome.Verdict != finding.Found {
		t.Errorf("%s %v %v: %s", outcome.Verdict, outcome.Equations, outcome.Rivals, outcome.Reason)
		return
	}
	for f, law := range laws {
		want, err := equation.Parse(law, []string{"u", "v"}, []string{"t", "x", "y"})
		if err != nil {
			t.Fatal(err)
		}
		got := outcome.Equations[f]
		for _, w := range want.Terms {
			i := slices.IndexFunc(got.Terms, func(s equation.Summand) bool { return s.Term.Equal(w.Term) })
			if i < 0 || len(got.Terms) != len(want.Terms) || math.Abs(got.Terms[i].Coefficient-w.Coefficient) > min(3.5*got.Terms[i].StdError, 0.1*math.Abs(w.Coefficient)) {
				t.Errorf("got %+v, want %v", got.Terms, want)
				break
			}
		}
	}
}
