package sindy

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/library/weak"
	"github.com/deepmod-go/deepmod/sparsity"
)

const (
	// blocks is the number of runs of rows that resampling draws from.
	blocks = 24
	// maxSteps bounds the evaluations of the likelihood.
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
	twins      []*trial
}

// search holds a contest on a library, and checks its winner with finer test
// functions. If they have more to say, it holds another on those.
func (p *problem) search(ctx context.Context, library *weak.Library, terms []equation.Term) (finding.Outcome, error) {
	r, err := p.newReferee(library, terms)
	if err != nil {
		return finding.Outcome{}, err
	}
	c := &contest{referee: r}
	if err = c.run(ctx); err == nil && c.fits(c.best()) {
		c, err = c.refine(ctx, terms)
	}
	if err != nil {
		return finding.Outcome{}, err
	}
	return c.judge(), nil
}

// refine returns the contest that stands.
func (c *contest) refine(ctx context.Context, terms []equation.Term) (*contest, error) {
	library := c.library.Finer()
	if library == nil {
		return c, nil
	}
	r, err := c.newReferee(library, terms)
	if err != nil {
		return nil, err
	}
	check, err := r.try(c.best().Fit)
	if err != nil {
		return nil, err
	}
	if luck := float64(len(c.columns)); (check.chi2-check.rest)/r.unit() < luck+4*math.Sqrt(2*luck) && r.excess(check.chi2) == 0 {
		return c, nil
	}
	finer := &contest{referee: r}
	return finer, finer.run(ctx)
}

// run starts from the masks that plain fits suggest, and from more if the winner is doubtful.
func (c *contest) run(ctx context.Context) error {
	if err := c.compete(ctx, c.usual.guess(c.search, 0.01), c.wide.guess(c.search, 0.03)); err != nil {
		return err
	}
	if best := c.best(); c.excess(best.misfit()) == 0 && best.surcharge == 0 && c.longest(best) <= judge.ShortMask && len(c.twins) == 0 {
		return nil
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
		if _, err := c.try(fit); cmp.Or(err, ctx.Err()) != nil {
			return cmp.Or(err, ctx.Err())
		}
	}
	for {
		if err := c.improve(ctx); err != nil {
			return err
		}
		best := c.best()
		if best.challenged || c.steps >= maxSteps {
			return nil
		}
		best.challenged = true
		if err := cmp.Or(c.simplify(ctx, best), c.seekTwins(ctx, best)); err != nil {
			return err
		}
	}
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
	league.MaxColumns = len(best.Support)
	swapped = slices.DeleteFunc(c.shortlist(best, league, nil, 10), func(k judge.Candidate) bool { return len(k.Support.Without(best.Support...)) == 0 })
	for _, k := range slices.Concat(dropped[:min(len(dropped), 2)], swapped[:min(len(swapped), 1)]) {
		if k.Chi2 < reach && !c.idle(c.spread(k.Fit)) {
			if err := c.pursue(ctx, best, k.Fit); err != nil {
				return err
			}
		}
	}
	return nil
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
	method := sparsity.Method{Name: c.Method.Name} // a penalty in the data's units means nothing on these rows
	stability := sparsity.Stability{Blocks: blocks, MaxColumns: c.search.MaxColumns + 2}
	c.selection, err = method.Proposer(stability, c.search.Costs).Select(ctx, x, y, c.rng)
	c.selectedAt = at
	return err
}

// seekTwins tries, for each equation, the likeliest mask that has none of its terms.
func (c *contest) seekTwins(ctx context.Context, best *trial) error {
	c.twins = nil
	for f := range c.fields {
		league := c.search
		league.Forbid = slices.DeleteFunc(best.Support.Without(league.Require...), func(j int) bool { return j/c.width() != f })
		if len(league.Forbid) == 0 {
			continue
		}
		league.MaxColumns = len(best.Support) - len(league.Forbid) + 3
		for _, fit := range c.unrelated(best, league) {
			if err := c.pursue(ctx, best, fit); err != nil {
				return err
			}
		}
		for _, t := range c.trials {
			if league.Allows(t.Support) && c.affordable(best, t.Support) && c.chi2(t) < c.chi2(best)+c.luck() {
				c.twins = append(c.twins, t)
			}
		}
	}
	return nil
}

// luck is by how much χ² may differ between two true masks with nothing in
// common. They look at different parts of the noise.
func (c *contest) luck() float64 { return 10 + 2*math.Sqrt(float64(c.library.Tests()))/c.unit() }

func (c *contest) affordable(best *trial, support sparsity.Support) bool {
	return judge.Cost(c.search, support) <= judge.Cost(c.search, best.Support)+judge.UnrelatedCost
}

// unrelated returns the masks of a league that explain most of what the best one does.
func (c *contest) unrelated(best *trial, league sparsity.Search) (fits []sparsity.Fit) {
	for _, plain := range []plain{c.usual, c.wide} {
		fit := plain.guess(league, 0.02)
		near := plain.unexplained(c.spread(fit)) < 2*plain.unexplained(best.at)+0.1
		if near && c.affordable(best, fit.Support) && c.trialOf(fit.Support) == nil {
			fits = []sparsity.Fit{fit}
		}
	}
	signal := (best.problem.Fit(best.Support.Without(league.Forbid...)).Residual - best.Residual) / c.unit()
	for _, k := range c.shortlist(best, league, nil, 30) {
		if len(fits) < 2 && c.affordable(best, k.Support) && k.Chi2 < 0.25*signal+c.luck() {
			fits = append(fits, k.Fit)
		}
	}
	return fits
}

// pursue tries a mask, and follows it for as long as it gains fast on the best one.
func (c *contest) pursue(ctx context.Context, best *trial, fit sparsity.Fit) error {
	t, err := c.try(fit)
	for err == nil && c.canStep(t) && c.chi2(t)-4*c.gain(t) < c.chi2(best)+c.luck() {
		err = cmp.Or(ctx.Err(), c.step(t))
	}
	return err
}
