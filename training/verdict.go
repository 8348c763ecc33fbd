package training

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/library"
)

// maxUnexplained is the share of the left side's mean square that a true
// equation may leave on a trained network.
const maxUnexplained = 0.15

// judge gives the verdict on the best mask.
func (c *contest) judge(ctx context.Context) (finding.Outcome, error) {
	proposals, err := c.proposals(ctx, c.best)
	if err != nil {
		return finding.Outcome{}, err
	}
	standings := judge.Standings{Best: c.best.Support, Others: c.alternatives(proposals), Search: c.search, Library: c.menu.Library}
	outcome := c.rule(standings).Outcome()
	if outcome.Noise, outcome.Library = c.noise(), judge.List(c.offer); outcome.Verdict != finding.None {
		outcome.Notes = judge.Notes(c.libraries[0], c.menu.Library, c.best.Fit)
	}
	if reach := c.reach(); reach > 1 && outcome.Verdict != finding.None {
		outcome.Notes = append(outcome.Notes, judge.Correlated(reach))
	}
	if err := c.slacken(ctx); err != nil {
		return finding.Outcome{}, err
	}
	outcome.Fitted, outcome.Paths = c.fittedFields(), judge.Paths(c.menu.Library, c.selections[c.best])
	stdErrors := c.best.stdErrors(c.windows)
	if c.refined { // such windows shrink the coefficients by about a standard error, which a loose account has allowed for
		floats.Scale(math.Sqrt(max(2/c.best.accounts[0].looseness, 1)), stdErrors)
	}
	return outcome.WithBest(c.describe(c.best.Fit, stdErrors), c.rivals(standings)), nil
}

// rule goes through the grounds for doubt, the gravest first.
func (c *contest) rule(standings judge.Standings) judge.Ruling {
	ambiguous := func(reason, advice string) judge.Ruling {
		return judge.Ruling{Verdict: finding.Ambiguous, Reason: reason, Advice: advice}
	}
	switch fitting := c.best.fitting(); {
	case !c.allows(1):
		return ambiguous(fmt.Sprintf("The search stopped at its cap of %d steps, before it had compared the equations.", c.settings.MaxSteps),
			"Raise or remove training.max_steps.")
	case 2*fitting < len(c.windows) && !c.underfitted() || standings.Doubtful() && c.length(c.best.Support) >= c.lengths.Long:
		return judge.Unexplained(c.best.unexplained())
	case c.isVacuous() || fitting == len(c.windows) && c.isFarFetched(standings):
		return judge.Unexplained(c.best.unexplained())
	case fitting < len(c.windows):
		return ambiguous("The equation fits most of the data, but a misfit is left where the network may not have followed the field.",
			"Take more samples where the field changes fastest, or choose a calmer part with data.window.")
	case len(c.best.Support) == 0:
		return judge.Steady()
	case c.leeway() == blind:
		return ambiguous("A few noisy snapshots cannot show whether this equation is exact, or the noise independent. The errors allow for neither being so.",
			"Take snapshots at more times, and read each at more places.")
	case slices.ContainsFunc(c.trials, c.isUnrelatedRival):
		return judge.Twin()
	case c.leeway() == inexact:
		return judge.Approximate()
	case c.best.unexplained() > maxUnexplained:
		return ambiguous("The equation fits the samples, but the network could not make it hold between them.", judge.MeasureMore)
	}
	worst := 0.0
	for f, noise := range c.noise() {
		if !c.windows[0].inputs[f] {
			worst = max(worst, noise.Share)
		}
	}
	return standings.Rule(worst, int(float64(c.samples()/len(c.windows[0].fields))/c.reach()))
}

// isFarFetched reports whether a mask that fits may owe that to the breadth of the search, and has a flaw besides.
func (c *contest) isFarFetched(standings judge.Standings) bool {
	loose := c.best.unexplained() > maxUnexplained
	grown := c.menu.Only(c.best.Support).Where(func(k library.Column) bool { return k.Among > 0 })
	switch {
	case c.isRaised() && (!c.promising() || loose || standings.Doubtful() && c.length(c.best.Support) >= c.lengths.Short-1):
		return true
	case len(grown) > 1 && standings.Doubtful():
		return true
	}
	return c.leeway() == strict && loose && c.best.count(account.suspect) == len(c.windows)
}

// noSignal is the outcome for data in which no network finds a pattern.
func noSignal(p *problem) finding.Outcome {
	outcome := judge.NoSignal().Outcome()
	for f, field := range p.fields {
		outcome.Noise = append(outcome.Noise, finding.Noise{Field: field, StdDev: p.levels[f].Unit, Share: math.Inf(1)})
	}
	return outcome
}
