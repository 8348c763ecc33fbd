package training

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/library"
)

// Real noise is not white, and real laws are not exact. Where no equation leaves a white
// misfit, the contest is held once more with some leeway, and its errors are widened to match.

// A leeway is what a misfit may hold besides white noise.
type leeway int

const (
	// strict allows nothing. A pattern is the fault of the equation, or of the surrogate.
	strict leeway = iota
	// correlated allows noise that near readings share.
	correlated
	// inexact also allows a smooth error, of the law or of the sensors.
	inexact
	// blind takes all of the misfit for such an error, where there is too little data to tell.
	blind
)

// samples is how many independent samples a smooth error counts for, however long the record. It
// follows the state or the sensor, so it comes back each time that they do.
func (l leeway) samples() float64 {
	if l == blind { // about half of its misfit is noise after all
		return 40
	}
	return 20
}

const (
	// inexactShare is the largest smooth error, as a share of the variance that the fields have in time.
	inexactShare = 0.03
	// plainNoise is the variance above which what a first fit leaves is not its own error.
	plainNoise = 0.002
)

// with returns the venue with some leeway.
func (v venue) with(allowed leeway) venue {
	v.grounds = slices.Clone(v.grounds)
	for i, w := range v.grounds {
		v.grounds[i] = w.clone()
		v.grounds[i].allow(allowed, v.starts[i])
	}
	return v
}

// allow gives a window some leeway. It may share its problem with strict ones.
func (w *window) allow(allowed leeway, fit surrogate) {
	p := *w.problem
	p.leeway, p.change, w.problem = allowed, changeOf(fit, w), &p
	if allowed == correlated {
		p.hierarchies = hierarchiesOf(&p)
	}
}

// isSlight reports whether the best mask's smooth misfit is small beside the change in the fields, in every window.
// Surrogates that are held loosely have little misfit under any law, so it has to hold on them too.
func (c *contest) isSlight() bool {
	share := inexactShare
	if c.isRaised() {
		share /= 10
	}
	for i, w := range c.windows {
		if c.best.accounts[i].discrepancy > share*changeOf(c.best.surrogates[i].surrogate, w) {
			return false
		}
	}
	return c.best.unexplained() < maxUnexplained
}

// isVacuous reports whether the best mask only fits by its leeway, and explains little.
func (c *contest) isVacuous() bool {
	return (c.leeway() == correlated || c.leeway() == inexact) && c.best.unexplained() > maxUnexplained
}

// isNear reports whether the best mask of a strict contest would do as an approximation.
func (c *contest) isNear() bool {
	return c.length(c.best.Support) <= c.lengths.Short && !c.hasGrown() && !c.isRaised() && c.isSlight()
}

// tolerate holds contests with as little leeway as it takes. It returns nil if no short equation fits even so.
// grow is for data that is known to have correlated noise.
func (t *trainer) tolerate(ctx context.Context, v venue, libraries []library.Library, grow bool) (*contest, error) {
	v, t.budget = v.with(correlated), max(t.budget, t.work+t.budget/4)
	for _, l := range libraries {
		c, err := t.start(ctx, v, l)
		if err != nil {
			return nil, err
		}
		if c.lost() {
			continue
		}
		// With leeway, the second order would come near anything that the first does.
		if c, err = c.settle(ctx, grow); err != nil || !c.promising() {
			return nil, err
		}
		return c, nil
	}
	return nil, nil
}

// settle holds an opened contest that allows for correlated noise. New terms get their
// chance where there is such noise, and failing that, the law may be inexact.
func (c *contest) settle(ctx context.Context, grow bool) (*contest, error) {
	c.final = true
	if err := c.run(ctx); err != nil {
		return nil, err
	}
	if grow || c.reach() > 1 {
		if grown, err := c.evolve(ctx); err != nil || grown != nil && grown.promising() {
			return grown, err
		}
	}
	if !c.promising() && c.isSlight() {
		return c, c.loosen(ctx)
	}
	return c, nil
}

// loosen takes the law to be inexact, and reopens the contest.
func (c *contest) loosen(ctx context.Context) error {
	// Few samples' worth of evidence is left, so no mask may win by having been trained for longer.
	c.pace, c.final = 3*c.pace, true
	err := c.try(ctx, challenge{c.best.Fit, c.best})
	if c.pace /= 3; err != nil {
		return err
	}
	for i, w := range c.windows {
		w.allow(inexact, c.best.surrogates[i].surrogate)
	}
	for _, held := range append(slices.Clip(c.trials), c.open) {
		if err := c.weigh(held); err != nil {
			return err
		}
	}
	c.rank()
	return c.run(ctx)
}

// approximate holds one contest at a venue that has leeway. It returns nil if no short equation comes near.
func (t *trainer) approximate(ctx context.Context, v venue, offer library.Library) (*contest, error) {
	c, err := t.start(ctx, v, offer)
	if err != nil {
		return nil, err
	}
	c.final = true
	if err = c.run(ctx); err != nil || !c.promising() {
		return nil, err
	}
	return c, nil
}

// changeOf returns the variance that the fields have in time, at a fixed place.
func changeOf(s surrogate, w *window) float64 {
	n, ok := s.(network)
	if !ok {
		return 1
	}
	// The places are in a random order, so these are random times.
	other := w.record
	other.at = slices.Clone(w.at)
	other.at[0] = slices.Concat(w.at[0][1:], w.at[0][:1])
	steps := n.fieldsAt(other, w.pool)
	floats.Sub(steps, n.fieldsAt(w.record, w.pool))
	return meanSquare(steps) / 2
}

// leeway is the same in all of a contest's windows.
func (r *referee) leeway() leeway { return r.windows[0].leeway }

// strays reports whether splines have had to leave the law between the readings. They have all
// the knots that they need, so the law is to blame, however faint that is beside the field's range.
func (c *contest) strays() bool {
	a := c.best.accounts[0]
	return c.settings.Surrogate == Splines && c.best.unexplained() > lostShare/20 && a.strain > 0.02*a.total
}
