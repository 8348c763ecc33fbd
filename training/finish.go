package training

import (
	"context"
	"math"
	"slices"
)

// finish trains the winner for longer, where the surrogates and not the noise limit its coefficients.
func (c *contest) finish(ctx context.Context) (err error) {
	if c.leeway() != strict || c.spent() {
		return nil
	}
	if c.unpolished() {
		return c.polish(ctx)
	}
	// Along a direction that the data hardly pins down, loose windows go only part of the way in each trial.
	const rounds, uncertain = 2, 0.088
	if !c.refined || c.best.accounts[0].looseness <= 4 || c.worstError() <= uncertain {
		return nil
	}
	for round, winner := 0, c.best.Support; round < rounds && err == nil && !c.spent(); round++ {
		t := c.trialOf(winner)
		err = c.try(ctx, challenge{t.Fit, t})
	}
	return err
}

// worstError returns the largest standard error of the winner's, as a share of its coefficient.
func (c *contest) worstError() (worst float64) {
	for i, stdError := range c.best.stdErrors(c.windows) {
		worst = max(worst, stdError/(math.Abs(c.best.Coefficients[i])+1e-300))
	}
	return worst
}

// unpolished reports whether the surrogate's error leaves a coefficient much less
// certain than the noise would, so that longer training pays.
func (c *contest) unpolished() bool {
	if c.best.fitting() < len(c.windows) {
		return c.best.unexplained() < maxUnexplained
	}
	strained := slices.ContainsFunc(c.best.accounts, func(a account) bool { return a.bias() > 0.3*a.noise() })
	return strained && c.worstError() > 0.002
}

// polish trains the best mask again, for longer, and reopens the contest.
func (c *contest) polish(ctx context.Context) error {
	c.pace, c.final = 3*c.pace, true
	for _, t := range c.trials {
		t.rounds = 0
	}
	if err := c.try(ctx, challenge{c.best.Fit, c.best}); err != nil {
		return err
	}
	return c.run(ctx)
}

// slacken trains the winner's networks again, held far less to the equation, wherever
// that hold costs a misfit which shows above the noise. It is for after the verdict.
func (c *contest) slacken(ctx context.Context) error {
	const slack = 0.03 // of the residual's weight
	const faint = 0.02 // noise under this share of the field's standard deviation may be the network's own error
	// Each round is for a misfit above some such share.
	rounds := []struct {
		pace   int
		misfit float64
	}{{2, 0.0015}, {6, 0.004}}
	if c.settings.Recipe == Paper || c.leeway() != strict {
		return nil
	}
	c.best.surrogates = slices.Clone(c.best.surrogates)
	return c.each(c.windows, func(i int, w *window) error {
		held, a, e := &c.best.surrogates[i], c.best.accounts[i], c.effort
		for _, round := range rounds {
			n, ok := held.surrogate.(network)
			if !ok || !c.allows(1) || !a.fits() {
				return nil
			}
			before := meanSquare(n.misfit(w))
			if noise := a.total - a.smooth(); before < round.misfit*round.misfit || before < 1.2*noise && noise > faint*faint {
				return nil
			}
			e.pace = round.pace
			looser, err := n.fitLaw(ctx, w, held.law, e, slack*c.strength)
			if err != nil || meanSquare(looser.surrogate.(network).misfit(w)) >= before {
				return err
			}
			*held = looser
		}
		return nil
	})
}
