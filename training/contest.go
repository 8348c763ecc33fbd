package training

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/nn"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A contest trains one mask after another, until no other could beat the best.
type contest struct {
	*trainer
	*referee
	effort
	lineariser *lineariser
	// strength is the residual's weight at the end of a trial. It stays fixed, so
	// that masks compare fairly.
	strength float64
	// heldOut is the error of a fit to the data alone, at samples that it had not seen.
	heldOut float64
	// open is the trial of the whole library, which favours no mask.
	open *trial
	// direct regresses the left side on the terms, as open's networks have them.
	direct *sparsity.LeastSquares
	// selections keeps the estimator's outcome on each trial that it has been run on.
	selections map[*trial]sparsity.Selection
	// outliers counts the samples that were made to count for less.
	outliers int
}

// A challenge is a mask to train, with its coefficients, and the trial whose networks to start from.
type challenge struct {
	sparsity.Fit
	from *trial
}

const (
	maxTrials = 18
	// maxRounds is how often one mask may be trained.
	maxRounds = 4
	// linearStrength is how much more the residual weighs in a linearisation than in
	// training. A direct solve does not mind the stiffness.
	linearStrength = 3.3
)

func (t *trainer) newContest(windows []*window, e effort) *contest {
	return &contest{trainer: t, referee: newReferee(windows), effort: e, selections: map[*trial]sparsity.Selection{}}
}

// start trains on the whole library, and makes the first linearisation.
func (t *trainer) start(ctx context.Context, windows []*window, networks []nn.Network, e effort, heldOut float64) (*contest, error) {
	c := t.newContest(windows, e)
	c.heldOut = heldOut
	budget := 0.2 * (heldOut + smallMisfit)
	t.announce("training on the whole library")
	trained, laws := make([]nn.Network, len(windows)), make([]law, len(windows))
	strengths, outliers := make([]float64, len(windows)), make([]int, len(windows))
	err := t.each(windows, func(i int, w *window, _ *workspace) error {
		l, strength, err := w.fitLibrary(ctx, networks[i], e, budget)
		if err == nil {
			trained[i], laws[i], strengths[i] = l.network, l.law, strength
			outliers[i] = w.reweigh(l.errors[:len(w.values)])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, n := range outliers {
		c.outliers += n
	}
	slices.Sort(strengths)
	c.strength = middle(strengths)
	if c.windowed() {
		c.strength = min(c.strength, windowStrength)
	}
	return c, c.openAt(ctx, trained, laws)
}

// openAt makes the first linearisation, of networks that were trained on some laws.
func (c *contest) openAt(ctx context.Context, networks []nn.Network, laws []law) (err error) {
	c.lineariser = newLineariser(networks[0].Sizes, c.free, halton(len(c.windows[0].at), 4*c.points, c.rng), c.rng)
	c.open, err = c.linearise(ctx, networks, laws, c.windows[0].everyTerm())
	if err == nil {
		c.direct, err = sparsity.NewLeastSquares(linalg.Design(c.open.raw()))
	}
	return err
}

func (c *contest) linearise(ctx context.Context, networks []nn.Network, laws []law, support sparsity.Support) (*trial, error) {
	parts := make([]*linearisation, len(c.windows))
	err := c.each(c.windows, func(i int, w *window, scratch *workspace) (err error) {
		parts[i], err = c.lineariser.linearise(ctx, w, scratch, networks[i], laws[i], linearStrength*c.strength)
		return err
	})
	if err != nil {
		return nil, err
	}
	return newTrial(c.windows, networks, parts, support)
}

// run holds trials until there is no challenger left.
func (c *contest) run(ctx context.Context) error {
	// patience is how many trials in a row may fail to improve on the best.
	patience := 8
	if c.windowed() {
		patience = 4
	}
	for held, sinceGain := 0, 0; held < maxTrials && sinceGain < patience; held++ {
		before := c.best
		next, err := c.challenger(ctx)
		if err != nil || next.from == nil {
			return err
		}
		if err := c.try(ctx, next); err != nil {
			return err
		}
		if sinceGain++; before == nil || c.measured(before).Score > margin {
			sinceGain = 0
		}
		c.announce("comparing equations", c.windows[0].equation(c.best.Fit))
		if c.spent() {
			break
		}
	}
	return nil
}

// polish trains the best mask again, for longer, and reopens the contest.
func (c *contest) polish(ctx context.Context) error {
	c.pace *= 3
	for _, t := range c.trials {
		t.rounds = 0
	}
	if err := c.try(ctx, challenge{c.best.Fit, c.best}); err != nil {
		return err
	}
	return c.run(ctx)
}

// try trains the networks on a mask, and hands the outcome to the referee.
func (c *contest) try(ctx context.Context, next challenge) error {
	p := c.windows[0].problem
	if c.best == nil {
		c.announce("comparing equations", p.equation(next.Fit))
	}
	t, err := c.hold(ctx, next)
	if err != nil {
		return err
	}
	c.record(t)
	return nil
}

// inherit returns a trial on the networks that a challenge starts from, if it only
// drops terms that they hardly use. Training again would add its own chance to the χ².
func (c *contest) inherit(next challenge) (*trial, error) {
	from := next.from
	shift := from.shift + next.Residual - from.Residual
	if from == c.open || len(next.Support) >= len(from.Support) || len(next.Support.Without(from.Support...)) > 0 || shift > settled {
		return nil, nil
	}
	t, err := newTrial(c.windows, from.networks, from.parts, next.Support)
	if err == nil {
		t.shift = shift
	}
	return t, err
}

// hold trains the networks on a mask, and linearises there.
func (c *contest) hold(ctx context.Context, next challenge) (*trial, error) {
	if t, err := c.inherit(next); t != nil || err != nil {
		return t, err
	}
	p, networks := c.windows[0].problem, make([]nn.Network, len(c.windows))
	err := c.each(c.windows, func(i int, w *window, _ *workspace) error {
		l, err := w.fitLaw(ctx, next.from.networks[i], law{terms: p.termsOf(next.Support), coefficients: next.Coefficients}, c.effort, c.strength)
		if err == nil {
			networks[i] = l.network
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	t, err := c.linearise(ctx, networks, slices.Repeat([]law{p.lawOf(next.Fit)}, len(networks)), next.Support)
	if err != nil {
		return nil, err
	}
	shift := combine(t.pooled(c.windows), t.Support, floats.SubTo(make([]float64, len(t.Support)), t.Coefficients, next.Coefficients))
	t.shift = floats.Dot(shift, shift)
	return t, nil
}

// proposals returns the masks on the estimator's paths for a trial, and its own choice.
func (c *contest) proposals(ctx context.Context, at *trial) ([]sparsity.Support, error) {
	selection, ok := c.selections[at]
	if !ok {
		var err error
		if selection, err = c.selection(ctx, c.settings.Method, at, c.rng); err != nil {
			return nil, err
		}
		c.selections[at] = selection
	}
	return append(slices.Clone(selection.Visited), selection.Support), nil
}
