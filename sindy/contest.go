package sindy

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/sparsity"
)

const (
	// blocks is the number of runs of rows that resampling draws from.
	blocks = 24
	// maxSteps is the number of evaluations of the likelihood after which only the leader is challenged.
	maxSteps = 60
	// margin is how far behind the best a mask may be predicted to score, and get a trial.
	margin = 3
)

// A contest is the search for the likeliest mask.
type contest struct {
	*referee
	// selection is the estimator's work at the mask selectedAt.
	selection  sparsity.Selection
	selectedAt *trial
	// twins has, for each mask that has been challenged, the unrelated ones that fit as well.
	twins map[*trial][]*trial
	// heat gives the contest on a glimpse of the data, or nil.
	heat func() *contest
}

func newContest(r *referee) *contest {
	return &contest{referee: r, twins: map[*trial][]*trial{}, heat: sync.OnceValue(r.newHeat)}
}

// hold holds a contest on a library, which some masks may enter from the start. It checks
// the winner with finer test functions and, if they have more to say, holds another on those.
// A heat that shows the library to be hopeless stands in for the contest.
func (p *problem) hold(ctx context.Context, l library.Library, widerNext bool, entrants ...sparsity.Fit) (*contest, error) {
	integrals, err := p.integrate(l)
	if err != nil {
		return nil, err
	}
	r, err := p.newReferee(l, integrals)
	if err != nil {
		return nil, err
	}
	c := newContest(r)
	// In a plane or a volume, the likelihood is nearly all of the work.
	if len(p.coordinates) > 2 && c.heat() != nil {
		if err := c.heat().run(ctx, entrants...); err != nil || c.heat().hopeless(widerNext) {
			return c.heat(), err
		}
		if winner := c.heat().best(); c.heat().fits(winner) {
			entrants = append([]sparsity.Fit{winner.Fit}, entrants...)
		}
	}
	if err = c.run(ctx, entrants...); err != nil || !c.fits(c.best()) {
		return c, err
	}
	return c.refine(ctx)
}

// refine returns the contest that stands.
func (c *contest) refine(ctx context.Context) (*contest, error) {
	integrals := c.integrals.Finer()
	if integrals == nil {
		return c, nil
	}
	r, err := c.newReferee(c.offer, integrals)
	if err != nil {
		return nil, err
	}
	check, err := r.try(c.best().Fit)
	if err != nil {
		return nil, err
	}
	// By chance alone, each column takes one off χ².
	if chance := float64(len(c.offer.Columns)); (check.chi2-check.rest)/r.unit() < chance+4*math.Sqrt(2*chance) && r.excess(check.chi2) == 0 {
		return c, nil
	}
	finer := newContest(r)
	return finer, finer.run(ctx)
}

// run starts from the masks that plain fits suggest, and from more if the winner is doubtful.
func (c *contest) run(ctx context.Context, entrants ...sparsity.Fit) error {
	if err := c.compete(ctx, append(entrants, c.usual.guess(c.search, 0.01), c.wide.guess(c.search, 0.03))...); err != nil {
		return err
	}
	if best := c.best(); c.excess(best.misfit()) == 0 && best.surcharge == 0 && c.search.Longest(best.Support) <= c.lengths.Short && len(c.twins[best]) == 0 {
		return nil
	}
	if c.isHeat() { // its steps are cheap
		c.steps = 0
	}
	return c.compete(ctx, c.sharp.guess(c.search, 0.002), c.sharp.guess(c.search, 0.02), c.usual.guess(c.search, 0.002), c.usual.guess(c.search, 0.05),
		c.wide.guess(c.search, 0.005), c.wide.guess(c.search, 0.15))
}

// compete tries masks until none looks better than the best, and that has been challenged.
func (c *contest) compete(ctx context.Context, openings ...sparsity.Fit) error {
	for _, fit := range openings {
		if old := c.trialOf(fit.Support); old != nil && c.excess(old.misfit()) == 0 {
			continue
		}
		out, err := c.knockedOut(ctx, fit)
		if err == nil && !out {
			_, err = c.try(fit)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	for {
		if err := c.improve(ctx); err != nil {
			return err
		}
		best := c.best()
		if _, challenged := c.twins[best]; challenged {
			return nil
		}
		if err := c.challenge(ctx, best); err != nil {
			return err
		}
	}
}

// improve goes on while a trial could take the lead, or a new mask is predicted to.
func (c *contest) improve(ctx context.Context) (err error) {
	for err = ctx.Err(); err == nil; err = cmp.Or(err, ctx.Err()) {
		best := c.best()
		var next []judge.Candidate
		if c.steps < maxSteps {
			next = c.shortlist(best, c.search, c.selection.Visited, 12)
		}
		hopeful := slices.IndexFunc(c.trials, func(t *trial) bool {
			return c.steps < maxSteps && c.canStep(t) && c.score(t)-c.gain(t) < c.score(best)+margin
		})
		switch {
		case hopeful >= 0 && c.isHeat() && !c.fits(best): // on little data, predictions at a wrong mask are worth little
			err = c.step(c.trials[hopeful])
		case len(next) > 0 && next[0].Score < -margin:
			_, err = c.try(next[0].Fit)
		case c.canStep(best):
			err = c.step(best)
		case len(next) > 0 && next[0].Score < margin:
			_, err = c.try(next[0].Fit)
		case hopeful >= 0:
			err = c.step(c.trials[hopeful])
		case c.selectedAt != best:
			err = c.propose(ctx, best)
		default:
			return nil
		}
	}
	return err
}

// propose runs the estimator at a trial, where the rows' errors are the measurements' own.
func (c *contest) propose(ctx context.Context, at *trial) (err error) {
	x, y := linalg.Design(at.regression)
	method := c.Method.Unfixed() // a penalty in the data's units means nothing on these rows
	stability := sparsity.Stability{Blocks: blocks, MaxColumns: len(c.offer.Left)*c.lengths.Max + 2, Pool: c.pool}
	c.selection, err = method.Proposer(stability, c.search.Costs).Select(ctx, x, y, c.rng)
	c.selectedAt = at
	return err
}
