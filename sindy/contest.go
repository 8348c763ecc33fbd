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
	"github.com/deepmod-go/deepmod/library/stencil"
	"github.com/deepmod-go/deepmod/sparsity"
)

const (
	// blocks is the number of runs of rows that resampling draws from.
	blocks = 24
	// maxSteps bounds the evaluations of the likelihood.
	maxSteps = 80
	// margin is how far behind the best a mask may be predicted to score, and get a trial.
	margin = 3
)

// A contest is the search for the likeliest mask.
type contest struct {
	*referee
	// plain has each field's regression without regard to the noise.
	plain []*sparsity.LeastSquares
	// selection is the estimator's work at the mask selectedAt.
	selection  sparsity.Selection
	selectedAt *trial
	twins      []*trial
}

func (p *problem) newContest(terms []equation.Term) (*contest, error) {
	r, err := p.newReferee(terms)
	if err != nil {
		return nil, err
	}
	c := &contest{referee: r}
	for _, integrals := range r.integrals {
		plain, err := sparsity.NewLeastSquares(linalg.Design(integrals))
		if err != nil {
			return nil, err
		}
		c.plain = append(c.plain, plain)
	}
	return c, nil
}

// run tries the masks that a plain fit suggests, and then those that look
// better from the best so far, until none does and no unrelated one is left.
func (c *contest) run(ctx context.Context) (finding.Outcome, error) {
	for _, worth := range []float64{0.01, 0.002, 0.04} {
		if fit := c.opening(c.search, worth); c.trialOf(fit.Support) == nil {
			if _, err := c.try(fit); err != nil {
				return finding.Outcome{}, err
			}
		}
	}
	for searched := (*trial)(nil); ; {
		if err := c.improve(ctx); err != nil {
			return finding.Outcome{}, err
		}
		if c.best() == searched {
			return c.judge(), nil
		}
		searched = c.best()
		if err := c.seekTwins(ctx, searched); err != nil {
			return finding.Outcome{}, err
		}
	}
}

// opening picks each equation's terms by a plain fit. A unit of a term's cost has to be
// paid with a share of what the whole library leaves.
func (c *contest) opening(league sparsity.Search, worth float64) (joint sparsity.Fit) {
	width := c.width()
	for f, plain := range c.plain {
		own := func(columns sparsity.Support) (terms sparsity.Support) {
			for _, j := range columns {
				if j/width == f {
					terms = append(terms, j%width)
				}
			}
			return terms
		}
		left := plain.Fit(stencil.Every(0, width, 1)).Residual + 1e-6*plain.Fit(nil).Residual
		search := sparsity.Search{
			Variance: max(worth*left, 1e-300), Costs: league.Costs[:width], Require: own(league.Require), Forbid: own(league.Forbid),
			MaxColumns: judge.MaxMask, Beam: league.Beam,
		}
		fit := plain.Fit(search.Run(plain, nil)[0].Support)
		for i, j := range fit.Support {
			joint.Support, joint.Coefficients = append(joint.Support, f*width+j), append(joint.Coefficients, fit.Coefficients[i])
		}
	}
	return joint
}

// improve goes on while a trial could take the lead, or a new mask is predicted to.
func (c *contest) improve(ctx context.Context) (err error) {
	for err = ctx.Err(); err == nil; err = cmp.Or(err, ctx.Err()) {
		best := c.best()
		c.least = min(c.least, best.problem.Fit(stencil.Every(0, len(c.columns), 1)).Residual+float64(len(c.columns)))
		best = c.best()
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
func (c *contest) luck() float64 { return 10 + 2*math.Sqrt(c.rows())/c.unit() }

func (c *contest) affordable(best *trial, support sparsity.Support) bool {
	return judge.Cost(c.search, support) <= judge.Cost(c.search, best.Support)+judge.UnrelatedCost
}

// unrelated returns the masks of a league that explain most of what the best one does.
func (c *contest) unrelated(best *trial, league sparsity.Search) (fits []sparsity.Fit) {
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
