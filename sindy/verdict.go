package sindy

import (
	"math"
	"slices"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/sparsity"
)

// minSignal is the χ² that the terms have to explain. With less, their common scale is not known to a tenth.
const minSignal = 100

// judge gives the verdict on the best mask.
func (c *contest) judge() finding.Outcome {
	best := c.best()
	others := c.shortlist(best, c.search, c.selection.Visited, 150)
	for _, t := range c.trials {
		if t != best {
			others = append(others, judge.Candidate{Fit: t.Fit, Chi2: c.chi2(t) - c.chi2(best), Score: c.score(t) - c.score(best)})
		}
	}
	slices.SortStableFunc(others, judge.ByScore)
	standings := judge.Standings{Best: best.Support, Others: others, Search: c.search, Library: c.offer}
	var rivals []finding.Rival
	for _, k := range standings.Close(false, func(k judge.Candidate) bool { return slices.Contains(c.twins[best], c.trialOf(k.Support)) }) {
		rivals = append(rivals, finding.Rival{Equations: c.describe(k.Fit), DeltaChi2: k.Chi2})
	}
	outcome := c.rule(best, standings).Outcome()
	if outcome.Samples, outcome.Steps, outcome.Library = c.whole.Samples, c.steps, judge.List(c.offer); outcome.Verdict != finding.None {
		outcome.Notes = judge.Notes(c.libraries[0], c.offer, best.Fit)
	}
	outcome.Paths = judge.Paths(c.offer, c.selection)
	return outcome.WithBest(c.describe(best.Fit), rivals)
}

// rule goes through the grounds for doubt, the gravest first.
func (c *contest) rule(best *trial, standings judge.Standings) judge.Ruling {
	longest := c.search.Longest(best.Support)
	switch {
	case !c.fits(best) || standings.Doubtful() && longest >= c.lengths.Long:
		return judge.Unexplained(c.unexplained(best.at))
	case len(best.Support) == 0:
		return judge.Steady()
	case c.integrals.Tests() < 2*longest+4:
		return judge.Ruling{Verdict: finding.Ambiguous, Reason: "The record is too short to test an equation of this length.", Advice: judge.MeasureMore}
	case longest >= c.lengths.Long && len(c.coordinates) > 1:
		return judge.Ruling{Verdict: finding.Ambiguous, Reason: "An equation this long may stand in for a term that has no weak form.", Advice: "Use derivatives: network."}
	case len(c.twins[best]) > 0:
		return judge.Twin()
	case slices.Max(c.reach) > 1:
		return judge.Ruling{Verdict: finding.Ambiguous, Reason: "Near readings share their noise. The errors allow for it, but the weak form cannot tell it from a small missing term.",
			Advice: "Use derivatives: network, or spline for a time series."}
	case (best.problem.Fit(nil).Residual-best.Residual)/c.unit() < minSignal && !slices.ContainsFunc(c.offer.Columns, isFixed):
		return judge.Ruling{Verdict: finding.Ambiguous, Reason: "The change in time hardly stands out from the noise in these terms.", Advice: judge.MeasureMore}
	}
	// The weak form learns little from the edges of a record, so it counts for fewer samples.
	return standings.Rule(c.worstNoiseShare(), c.integrals.Samples/3)
}

func isFixed(c library.Column) bool { return c.Value != nil }

// fits reports whether a trial's misfit is noise, but for what the covariance
// may be off by, and for a part too faint to matter.
func (c *contest) fits(t *trial) bool {
	return c.excess(t.misfit()) < 0.25*c.rows()+1e4*c.floor
}

// describe returns a fit's equations, with their standard errors and probabilities.
func (c *contest) describe(fit sparsity.Fit) []equation.Equation {
	errors := fit.StdErrors()
	// What is left of clean data is no noise, and does not average out.
	scale := math.Sqrt(max(c.least/c.rows(), 1) + c.excess(c.best().chi2)/50)
	return c.offer.Equations(fit.Support, func(i int) equation.Summand {
		return equation.Summand{Coefficient: fit.Coefficients[i], StdError: scale * errors[i], Probability: c.selection.Probability[fit.Support[i]]}
	})
}
