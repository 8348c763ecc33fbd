package training

import (
	"context"
	"math"
	"slices"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/nn"
)

// auto is the default recipe. It starts with one small network, and spends more
// only where the misfit shows that the network, not the noise, is the limit.
func (t *trainer) auto(ctx context.Context, blank problem, samples dataset.Samples) (finding.Outcome, error) {
	kept := withoutSpikes(samples, blank.withSamples(samples, toUnitRange, standardise).at, t.rng)
	whole := t.newWindow(blank.withSamples(kept, toUnitRange, standardise))

	t.announce("fitting the data")
	first, err := whole.survey(ctx)
	if err != nil {
		return finding.Outcome{}, err
	}
	if !whole.hasSignal(first) && t.allows(1) {
		return noSignal(whole.problem), nil
	}
	c, err := t.compete(ctx, whole, first)
	if err == nil && !t.spent() && c.unpolished() {
		err = c.polish(ctx)
	}
	if err != nil {
		return finding.Outcome{}, err
	}
	c.outliers += len(samples.Values) - len(kept.Values)
	return c.judge(ctx)
}

// compete holds a contest, and further ones on other networks while doubt is left.
func (t *trainer) compete(ctx context.Context, whole *window, first dataFit) (*contest, error) {
	e := effortFor(first.heldOut)
	best, err := t.start(ctx, []*window{whole}, []nn.Network{first.network}, e, first.heldOut)
	if err != nil {
		return nil, err
	}
	grids := whole.grids(first.network)
	// Where the whole library explains little, the network's derivatives are of no use.
	lost := best.plainShare(whole.everyTerm()) > 0.1
	if !lost || grids == nil || t.spent() {
		err = best.run(ctx)
	}

	afresh := func() (*contest, error) {
		other, err := whole.survey(ctx)
		if err != nil {
			return nil, err
		}
		return t.start(ctx, []*window{whole}, []nn.Network{other.network}, e.leniently(), other.heldOut)
	}
	var attempts []func() (*contest, error)
	if !lost {
		attempts = append(attempts, afresh)
	}
	for _, parts := range grids {
		attempts = append(attempts, func() (*contest, error) { return t.startWindows(ctx, whole, first, parts, e) })
	}
	for _, attempt := range attempts {
		if err != nil || best.best != nil && (best.promising() || t.spent()) {
			break
		}
		var again *contest
		if again, err = attempt(); err == nil {
			err = again.run(ctx)
		}
		if err == nil && (best.best == nil || again.betterThan(best)) {
			best = again
		}
	}
	return best, err
}

// effortFor suits the effort to the held-out error of a fit to the data alone.
func effortFor(heldOut float64) effort {
	e := effort{points: 256, pace: 1, free: 1000}
	if heldOut > 0.01 { // the noise hides the finer moves of the network
		e.free = 640
	}
	return e
}

// promising reports whether the best mask is short and fits, or is held back by its networks alone.
func (c *contest) promising() bool {
	return !c.doubtful() || c.length(c.best.Support) <= judge.ShortMask && c.windowed() && c.underfitted()
}

// betterThan compares two contests, whose χ² are not on one scale.
func (c *contest) betterThan(other *contest) bool {
	share := func(c *contest) float64 { return float64(c.best.fitting()) / float64(len(c.windows)) }
	if c.promising() != other.promising() {
		return c.promising()
	}
	if share(c) != share(other) {
		return share(c) > share(other)
	}
	return share(c) > 0 && c.cost(c.best.Support) < other.cost(other.best.Support)
}

// unpolished reports whether the network's error leaves a coefficient much less
// certain than the noise would, so that longer training pays.
func (c *contest) unpolished() bool {
	if c.best.fitting() < len(c.windows) {
		return c.best.unexplained() < maxUnexplained
	}
	strained := slices.ContainsFunc(c.best.accounts, func(a account) bool { return a.bias() > 0.3*a.noise() })
	for i, stdError := range c.best.stdErrors(c.windows) {
		if strained && stdError > 0.002*math.Abs(c.best.Coefficients[i]) {
			return true
		}
	}
	return false
}
