package training

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/library"
)

// heat solves u_t = 0.1·u_xx.
func heat(t, x float64) float64 {
	return math.Exp(-0.1*t)*math.Sin(x) + 0.8*math.Exp(-0.4*t)*math.Cos(2*x) + 0.6*math.Exp(-1.6*t)*math.Sin(4*x+1)
}

// measure samples a field at random points of [0, 2] x [0, 6], and adds normal noise.
func measure(field func(t, x float64) float64, n int, noise float64) *dataset.Dataset {
	rng := rand.New(rand.NewPCG(7, uint64(n)))
	s := dataset.Samples{At: newPoints(2, n), Values: make([]float64, n)}
	for i := range n {
		s.At[0][i], s.At[1][i] = 2*rng.Float64(), 6*rng.Float64()
		s.Values[i] = field(s.At[0][i], s.At[1][i]) + noise*rng.NormFloat64()
	}
	return &dataset.Dataset{
		Coordinates: []string{"t", "x"}, Fields: []string{"u"}, Experiments: []dataset.Experiment{{Samples: []dataset.Samples{s}}},
	}
}

func samplesOf(data *dataset.Dataset) *dataset.Samples { return &data.Experiments[0].Samples[0] }

// defaults uses one core, so that tests side by side waste none.
func defaults() Settings {
	return Settings{Recipe: Auto, Threads: 1}
}

func run(t *testing.T, data *dataset.Dataset, settings Settings) finding.Outcome {
	t.Helper()
	outcome, err := Run(t.Context(), data, settings)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// slow runs a test that makes whole discoveries beside the others, or skips it under the race detector.
func slow(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("makes whole discoveries")
	}
	t.Parallel()
}

func parseTerms(t testing.TB, texts ...string) (terms []equation.Term) {
	t.Helper()
	for _, text := range texts {
		term, err := equation.ParseTerm(text, []string{"u"}, []string{"t", "x"})
		if err != nil {
			t.Fatal(err)
		}
		terms = append(terms, term)
	}
	return terms
}

func hasTerm(e equation.Equation, term string) bool {
	return slices.ContainsFunc(e.Terms, func(s equation.Summand) bool { return s.Term.String() == term })
}

// wantDiffusion checks for the verdict found, with u_xx alone and within 3.5 standard errors.
func wantDiffusion(t *testing.T, outcome finding.Outcome, coefficient float64) {
	t.Helper()
	if outcome.Verdict != finding.Found || len(outcome.Equations[0].Terms) != 1 || !hasTerm(outcome.Equations[0], "u_xx") {
		t.Fatalf("%s %v: %s", outcome.Verdict, outcome.Equations, outcome.Reason)
	}
	if s := outcome.Equations[0].Terms[0]; math.Abs(s.Coefficient-coefficient) > 3.5*s.StdError || s.StdError > 0.05*coefficient {
		t.Errorf("the coefficient is %g ± %g, want %g", s.Coefficient, s.StdError, coefficient)
	}
}

// windowOn prepares the default problem on some data, as a recipe would. It also returns the trainer.
func windowOn(t testing.TB, data *dataset.Dataset) (*window, *trainer) {
	t.Helper()
	trainer, blank, records, err := prepare(data.Sorted(), Settings{Recipe: Auto})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(trainer.pool.Close)
	return trainer.newWindow(blank.withRecord(records[0], toUnitRange, standardise)), trainer
}

// menuOf returns a menu for u_t with just some terms.
func menuOf(t testing.TB, w *window, texts ...string) menu {
	t.Helper()
	l := library.Library{Left: []equation.Derivative{equation.D("u", equation.Time, 1)}}
	for _, term := range parseTerms(t, texts...) {
		l.Columns = append(l.Columns, library.Column{Term: term})
	}
	return newMenu(l, w.problem)
}
