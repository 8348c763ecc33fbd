package training

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/deepmod-go/deepmod/equation"
)

const (
	// maxDoubt is the most doubt that a found equation may have.
	maxDoubt = 0.4
	// faint is the variance of the mean of the noise, over the signal's, from
	// which doubt weighs more: there, equations far from the best one fit too, and
	// the search does not meet them all. It is that of 2000 samples at 55% noise.
	faint = 1.5e-4
	// maxUnexplained is the share of the left side's mean square that a true
	// equation may leave on a trained network.
	maxUnexplained = 0.15
	// longMask is the number of terms from which an uncertain equation is more
	// likely a series for something that the library lacks.
	longMask = 6

	widenLibrary = "Offer more terms with library.terms, library.degree or library.order, and check whether anything else drives the field."
	measureMore  = "More samples, less noise or a longer record would settle it."
)

// A finding is a verdict with its grounds.
type finding struct {
	verdict        Verdict
	reason, advice string
}

// judge gives the verdict on the best mask.
func (c *contest) judge(ctx context.Context) (Outcome, error) {
	proposals, err := c.proposals(ctx, c.best)
	if err != nil {
		return Outcome{}, err
	}
	others := c.alternatives(proposals)
	f, best := c.find(others), c.reported(c.best)
	outcome := Outcome{Verdict: f.verdict, Reason: f.reason, Advice: f.advice, Noise: []Noise{c.noise()}}
	if f.verdict == None {
		outcome.Rivals = []Rival{{Equations: []equation.Equation{best}}}
	} else {
		outcome.Equations, outcome.Rivals = []equation.Equation{best}, c.rivals(others)
	}
	return outcome, nil
}

// find goes through the grounds for doubt, the gravest first.
func (c *contest) find(others []candidate) finding {
	fitting, doubt := c.best.fitting(), c.doubt(others)
	beaten, noise := len(others) > 0 && others[0].score < 0, c.noise().Share
	faintness := noise * noise / float64(c.samples()) / faint
	switch {
	case !c.allows(1):
		return finding{Ambiguous, fmt.Sprintf("The search stopped at its cap of %d steps, before it had compared the equations.", c.settings.MaxSteps),
			"Raise or remove training.max_steps."}
	case 2*fitting < len(c.windows) && !c.underfitted() || doubt > maxDoubt && c.length(c.best.Support) >= longMask:
		return c.unexplained()
	case fitting < len(c.windows):
		return finding{Ambiguous, "The equation fits most of the data, but a misfit is left where the network may not have followed the field.",
			"Take more samples where the field changes fastest, or choose a calmer part with data.window."}
	case len(c.best.Support) == 0:
		return finding{Ambiguous, "No change in time stands out from the noise, and many equations have such a steady state.",
			"Record the field for longer, or from a state that is not steady."}
	case slices.ContainsFunc(c.trials, c.isUnrelatedRival):
		return finding{Ambiguous, "An equation with none of these terms fits as well, as happens with one wave or one mode.",
			"Record a richer state: waves of several sizes, or waves that meet."}
	case c.best.unexplained() > maxUnexplained:
		return finding{Ambiguous, "The equation fits the samples, but the network could not make it hold between them.", measureMore}
	case doubt > maxDoubt || beaten:
		return finding{Ambiguous, "Other equations fit about as well: the data cannot settle " + c.disputed(others) + ".", c.adviceOn(others)}
	case doubt*math.Pow(faintness, 1.5) > maxDoubt:
		return finding{Ambiguous, "The noise is strong enough to hide a term.", measureMore}
	}
	return finding{verdict: Found}
}

// unexplained tells a field that the library nearly explains from one that it does not.
func (c *contest) unexplained() finding {
	if c.best.unexplained() < 0.1 {
		return finding{None, "No short equation in the library fits the data. The closest comes near, so a term is probably missing.", widenLibrary}
	}
	return finding{None, "The field has a clear pattern, but it follows no equation in the library, or changes too fast for these samples.",
		widenLibrary + " If the record is long, choose a part with data.window."}
}

// noSignal is the outcome for data in which no network finds a pattern.
func noSignal(p *problem) Outcome {
	return Outcome{
		Verdict: None, Reason: "The data looks like pure noise: no smooth field predicts a sample better than the mean does.",
		Advice: "Check that the columns were read as you meant. If the field varies between neighbouring samples, measure it more densely.",
		Noise:  []Noise{{Field: p.left.Field, StdDev: p.fieldUnit, Share: math.Inf(1)}},
	}
}

// reported returns a trial's equation, with its standard errors and probabilities.
func (c *contest) reported(t *trial) equation.Equation {
	return c.describe(t.Fit, t.stdErrors(c.windows))
}
