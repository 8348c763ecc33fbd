package sindy

import (
	"context"
	"slices"

	"github.com/deepmod-go/deepmod/sparsity"
)

// Where the likelihood is slow to work out, masks first run in a heat: a contest on a glimpse of the data.
// A misfit that shows there can only be plainer in the whole, so a heat may rule out, but never decides for.

func (r *referee) isHeat() bool { return r.integrals != r.whole }

// newHeat returns nil if the likelihood is quick enough without one.
func (r *referee) newHeat() *contest {
	if r.isHeat() {
		return nil
	}
	glimpse := r.whole.Glimpse()
	if glimpse == nil {
		return nil
	}
	return newContest(r.on(glimpse))
}

// hopeless reports whether the whole library leaves far more than noise or, if a wider one comes next, clearly more. A search
// that has lost its way can think so too, so no mask may come near in the plain fits either, which see all the data.
func (c *contest) hopeless(widerNext bool) bool {
	slack := 3.0
	if widerNext {
		slack = 0.25
	}
	return c.excess(c.least) > slack*c.rows()+1e4*c.floor && !slices.ContainsFunc(c.trials, func(t *trial) bool { return c.unexplained(t.at) < 1e-3 })
}

// knockedOut reports whether a mask, in a heat, ends further behind a leader that fits than luck could put it.
func (c *contest) knockedOut(ctx context.Context, fit sparsity.Fit) (bool, error) {
	if len(c.trials) == 0 || !c.fits(c.best()) || c.heat() == nil {
		return false, nil
	}
	h, best := c.heat(), c.best()
	if len(best.Support.Without(fit.Support...)) == 0 { // the leader's own trial shows what further terms would gain
		return true, nil
	}
	leader, err := h.entry(best.Fit)
	if err != nil {
		return false, err
	}
	t, err := h.entry(fit)
	if err == nil {
		err = h.follow(ctx, leader, t)
	}
	return err == nil && min(h.chi2(t)-h.chi2(leader), h.score(t)-h.score(leader))-h.gain(t) > h.luck(), err
}

// entry returns a mask's trial, and makes one only if it has none.
func (c *contest) entry(fit sparsity.Fit) (*trial, error) {
	if t := c.trialOf(fit.Support); t != nil {
		return t, nil
	}
	return c.try(fit)
}
