package sindy

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/sparsity"
)

// challenge tries the masks that a linearisation at the best one misjudges.
func (c *contest) challenge(ctx context.Context, best *trial) error {
	if c.steps < maxSteps {
		if err := c.simplify(ctx, best); err != nil {
			return err
		}
	}
	return c.seekTwins(ctx, best)
}

// simplify tries the likeliest masks that lack a term of the best one. A wrong term
// carries noise that is taken for the data's, so at its own trial it looks needed.
func (c *contest) simplify(ctx context.Context, best *trial) error {
	const reach = 1e4 // in χ², past which no prediction is that far off
	var dropped, swapped []judge.Candidate
	for _, j := range best.Support.Without(c.search.Require...) {
		if support := best.Support.Without(j); c.trialOf(support) == nil {
			dropped = append(dropped, c.predict(best, support))
		}
	}
	slices.SortStableFunc(dropped, judge.ByScore)
	league := c.search
	league.MaxColumns = league.Longest(best.Support)
	swapped = slices.DeleteFunc(c.shortlist(best, league, nil, 10*len(c.offer.Left)), func(k judge.Candidate) bool {
		return len(k.Support) > len(best.Support) || len(k.Support.Without(best.Support...)) == 0
	})
	for _, k := range slices.Concat(dropped[:min(len(dropped), 2)], swapped[:min(len(swapped), 1)]) {
		if k.Chi2 < reach && !c.idle(c.spread(k.Fit)) {
			if err := c.pursue(ctx, best, k.Fit); err != nil {
				return err
			}
		}
	}
	return nil
}

// seekTwins tries, for each equation, the likeliest mask that has none of its terms.
func (c *contest) seekTwins(ctx context.Context, best *trial) error {
	c.twins[best] = nil
	for e := range c.offer.Left {
		league := c.search
		if league.Forbid = c.offer.Own(e, best.Support.Without(league.Require...)); len(league.Forbid) == 0 {
			continue
		}
		league.MaxColumns = max(league.Longest(best.Support.Without(league.Forbid...)), 3)
		for _, fit := range c.unrelated(best, league) {
			if err := c.pursue(ctx, best, fit); err != nil {
				return err
			}
		}
		for _, t := range c.trials {
			if league.Allows(t.Support) && judge.Affordable(c.search, best.Support, t.Support) && c.chi2(t) < c.chi2(best)+c.luck() {
				c.twins[best] = append(c.twins[best], t)
			}
		}
	}
	return nil
}

// luck is by how much χ² may differ between two true masks with nothing in
// common. They look at different parts of the noise.
func (c *contest) luck() float64 { return 10 + 2*math.Sqrt(float64(c.integrals.Tests()))/c.unit() }

// unrelated returns the masks of a league that explain most of what the best one does.
func (c *contest) unrelated(best *trial, league sparsity.Search) (fits []sparsity.Fit) {
	for _, plain := range []plain{c.usual, c.wide} {
		fit := plain.guess(league, 0.02)
		near := plain.unexplained(c.spread(fit)) < 2*plain.unexplained(best.at)+0.1
		if near && judge.Affordable(c.search, best.Support, fit.Support) && c.trialOf(fit.Support) == nil {
			fits = []sparsity.Fit{fit}
		}
	}
	signal := (best.problem.Fit(best.Support.Without(league.Forbid...)).Residual - best.Residual) / c.unit()
	for _, k := range c.shortlist(best, league, nil, 30) {
		if len(fits) < 2 && judge.Affordable(c.search, best.Support, k.Support) && k.Chi2 < 0.25*signal+c.luck() {
			fits = append(fits, k.Fit)
		}
	}
	return fits
}

// pursue tries a mask and follows it, unless a heat knocks it out.
func (c *contest) pursue(ctx context.Context, best *trial, fit sparsity.Fit) error {
	if out, err := c.knockedOut(ctx, fit); out || err != nil {
		return err
	}
	t, err := c.try(fit)
	if err != nil {
		return err
	}
	return c.follow(ctx, best, t)
}

// follow takes a trial's steps for as long as it gains fast on the best one.
func (c *contest) follow(ctx context.Context, best, t *trial) (err error) {
	for err == nil && c.canStep(t) && c.chi2(t)-4*c.gain(t) < c.chi2(best)+c.luck() {
		err = cmp.Or(ctx.Err(), c.step(t))
	}
	return err
}
