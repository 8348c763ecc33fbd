package training

import (
	"context"
	"math"
	"slices"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/nn"
)

// auto is the default recipe. It starts with one small network, and spends more
// only where the misfit shows that the network, not the noise, is the limit.
func (t *trainer) auto(ctx context.Context, blank problem, samples dataset.Samples) (Outcome, error) {
	kept := withoutSpikes(samples, blank.withSamples(samples, toUnitRange, standardise).at, t.rng)
	whole := t.newWindow(blank.withSamples(kept, toUnitRange, standardise))

	t.announce("fitting the data")
	first, err := whole.survey(ctx)
	if err != nil {
		return Outcome{}, err
	}
	if !whole.hasSignal(first) && t.allows(1) {
		return noSignal(whole.problem), nil
	}
	c, err := t.compete(ctx, whole, first)
	if err == nil && !t.spent() && c.unpolished() {
		err = c.polish(ctx)
	}
	if err != nil {
		return Outcome{}, err
	}
	c.outliers += len(samples.Values) - len(kept.Values)
	return c.judge(ctx)
}

// compete holds a contest, and a second one with other networks if the first leaves doubt.
func (t *trainer) compete(ctx context.Context, whole *window, first dataFit) (*contest, error) {
	e := effortFor(first.heldOut)
	c, err := t.start(ctx, []*window{whole}, []nn.Network{first.network}, e, first.heldOut)
	if err != nil {
		return nil, err
	}
	parts := whole.parts(first.network)
	every := c.direct.Fit(whole.everyTerm()).Residual / c.direct.Fit(nil).Residual
	// Where the whole library explains little, the network's derivatives are of no use.
	lost := every > 0.1
	if !lost || parts == nil || t.spent() {
		if err := c.run(ctx); err != nil || !c.doubtful() || t.spent() {
			return c, err
		}
	}

	var again *contest
	switch {
	case parts != nil && (lost || c.best.fitting() == 0):
		again, err = t.startWindows(ctx, whole, first, parts, e)
	case !lost:
		e.lenient = true
		if first, err = whole.survey(ctx); err == nil {
			again, err = t.start(ctx, c.windows, []nn.Network{first.network}, e, first.heldOut)
		}
	default:
		return c, nil
	}
	if err == nil {
		err = again.run(ctx)
	}
	if err != nil || c.best == nil || again.betterThan(c) {
		return again, err
	}
	return c, nil
}

// effortFor suits the effort to the held-out error of a fit to the data alone.
func effortFor(heldOut float64) effort {
	e := effort{points: 256, pace: 1, free: 1000}
	if heldOut > 0.01 { // the noise hides the finer moves of the network
		e.free = 640
	}
	return e
}

// betterThan compares two contests, whose χ² are not on one scale.
func (c *contest) betterThan(other *contest) bool {
	share := func(c *contest) float64 { return float64(c.best.fitting()) / float64(len(c.windows)) }
	if share(c) != share(other) {
		return share(c) > share(other)
	}
	return share(c) > 0 && c.cost(c.best.Support) < other.cost(other.best.Support)
}

// unpolished reports whether the network's error leaves a coefficient much less
// certain than the noise would, so that longer training pays.
func (c *contest) unpolished() bool {
	if 2*c.best.fitting() < len(c.windows) && c.best.unexplained() > 0.1 {
		return false
	}
	strained := slices.ContainsFunc(c.best.accounts, func(a account) bool { return a.uncertainty() > 1.3*a.noise() })
	for i, stdError := range c.best.stdErrors(c.windows) {
		if strained && stdError > 0.002*math.Abs(c.best.Coefficients[i]) {
			return true
		}
	}
	return false
}
