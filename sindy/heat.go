package sindy

import (
	"context"

	"github.com/deepmod-go/deepmod/sparsity"
)

// Where the likelihood is slow to work out, masks first run in a heat: a contest on a glimpse of the data.
// A misfit that shows there can only be plainer in the whole, so a heat may rule out, but never decides for.

// newHeat returns nil if the likelihood is quick enough without one.
func (r *referee) newHeat() *contest {
	if r.integrals != r.whole {
		return nil
	}
	glimpse := r.whole.Glimpse()
	if glimpse == nil {
		return nil
	}
	return newContest(r.on(glimpse))
}

// hopeless reports whether the whole library leaves far more than noise.
func (c *contest) hopeless() bool { return c.excess(c.least) > c.rows()+1e4*c.floor }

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
