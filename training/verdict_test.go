package training

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/deepmod-go/deepmod/finding"
)

func TestNoEquationIsClaimed(t *testing.T) {
	slow(t)
	for _, c := range []struct {
		name    string
		field   func(t, x float64) float64
		noise   float64
		verdict finding.Verdict
		reason  string
	}{
		{"pure noise", func(_, _ float64) float64 { return 0 }, 1, finding.None, "pure noise"},
		{"steady state", func(_, x float64) float64 { return heat(0, x) }, 0.1, finding.Ambiguous, "No change in time"},
		{"one mode", func(t, x float64) float64 { return math.Exp(-t) * math.Sin(2*x) }, 0.02, finding.Ambiguous, "none of these terms"},
		{"a source that comes and goes", func(t, x float64) float64 { return heat(t, x) + math.Sin(3*t)*math.Exp(-(x-3)*(x-3)) }, 0.05, finding.None, "library"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := run(t, measure(c.field, 600, c.noise), defaults())
			if got.Verdict != c.verdict || !strings.Contains(got.Reason, c.reason) || got.Advice == "" || (len(got.Equations) == 0) != (c.verdict == finding.None) {
				t.Errorf("%s %v: %s %s", got.Verdict, got.Equations, got.Reason, got.Advice)
			}
		})
	}
}

func TestOneSolitonIsAdvectionOrKdV(t *testing.T) {
	slow(t)
	soliton := func(t, x float64) float64 { return 1 / math.Pow(math.Cosh(math.Sqrt(0.5)*(2*x-2*t-4)), 2) }
	got := run(t, measure(soliton, 1500, 0.01), defaults())
	kdv := slices.ContainsFunc(got.Rivals, func(r finding.Rival) bool {
		return hasTerm(r.Equations[0], "u*u_x") && hasTerm(r.Equations[0], "u_xxx")
	})
	if got.Verdict != finding.Ambiguous || !hasTerm(got.Equations[0], "u_x") || !kdv {
		t.Errorf("%s %v, with the rivals %v", got.Verdict, got.Equations, got.Rivals)
	}
}

func TestStrongNoiseIsNotVouchedFor(t *testing.T) {
	slow(t)
	if got := run(t, measure(heat, 1000, 1.5), defaults()); got.Verdict != finding.Ambiguous {
		t.Errorf("%s %v", got.Verdict, got.Equations)
	}
}
