package training

import (
	"cmp"
	"context"
	"slices"

	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/sparsity"
)

// The masks compete in leagues. Each is a search with its own limits, and has a
// champion: the best trial within them. A linearisation knows little of masks far
// from its own, so a league keeps its champion's neighbourhood in view.

const (
	// settled is the shift within which a linearisation can be trusted to correct the coefficients.
	settled = 16
	// margin is how far behind a mask may be predicted to score, and still be tried.
	margin = 4
)

// challenger picks the next mask to train. Its from is nil when there is none.
func (c *contest) challenger(ctx context.Context) (challenge, error) {
	proposals, err := c.proposals(ctx, cmp.Or(c.best, c.open))
	if err != nil {
		return challenge{}, err
	}
	near := func() challenge { return c.advance(c.search, proposals, margin) }
	better := func() challenge { return c.advance(c.search, proposals, -margin) }
	switch {
	case c.best == nil && c.windowed():
		// On rough networks a plain regression misses terms, but takes few false ones.
		league := c.league(judge.ShortMask, nil)
		core, _ := c.plain(c.league(judge.ShortMask-1, nil))
		league.Require = core.Support
		return challenge{c.shortlist(c.open, league, proposals, 20)[0].Fit, c.open}, nil
	case c.best == nil:
		return challenge{c.shortlist(c.open, c.search, proposals, 20)[0].Fit, c.open}, nil
	case !c.doubtful():
		return firstOf(near, c.pruned, c.unrelated), nil
	case c.windowed():
		return firstOf(c.travelling, better), nil
	}
	return firstOf(c.shorter, better), nil
}

// firstOf asks each source in turn, until one has a challenge.
func firstOf(sources ...func() challenge) challenge {
	for _, source := range sources {
		if next := source(); next.from != nil {
			return next
		}
	}
	return challenge{}
}

// travelling returns the best mask while its coefficients are far from where they
// lead, and then the best short mask near it. Windows have few samples each, so
// they take several trials to find their shape.
func (c *contest) travelling() challenge {
	const far, rounds = 100, 6
	if c.best.shift > far && c.best.rounds < rounds {
		return challenge{c.best.Fit, c.best}
	}
	from := []*trial{c.best}
	if c.best.unexplained() > maxUnexplained { // it has led nowhere
		from = []*trial{c.open, c.best}
	}
	for _, t := range from {
		if next := c.shortlist(t, c.league(judge.ShortMask, nil), nil, 20)[0]; c.trialOf(next.Support) == nil {
			return challenge{next.Fit, t}
		}
	}
	return challenge{}
}

// doubtful reports whether the best mask is long or fits badly. A network that has
// gone wrong in some place gives such a mask, and hides the true one.
func (c *contest) doubtful() bool {
	return c.length(c.best.Support) > judge.ShortMask || c.best.fitting() < len(c.windows)
}

// league returns the search among masks of at most some terms, none of them banned.
func (c *contest) league(terms int, banned sparsity.Support) sparsity.Search {
	league := c.search
	league.MaxColumns, league.Forbid = len(league.Require)+terms, banned.Without(league.Require...)
	return league
}

// champion returns the best trial in a league, or nil.
func (c *contest) champion(league sparsity.Search) *trial {
	var best *trial
	for _, t := range c.trials {
		if league.Allows(t.Support) && (best == nil || c.score(t) < c.score(best)) {
			best = t
		}
	}
	return best
}

// advance returns the league's champion, if its coefficients have not settled, or
// else a mask that is predicted to score within a margin of it. A mask that was
// tried on worse networks gets a second chance.
func (c *contest) advance(league sparsity.Search, starts []sparsity.Support, margin float64) challenge {
	champion := c.champion(league)
	if champion == nil {
		return challenge{}
	}
	if champion.shift > settled && champion.rounds < maxRounds {
		return challenge{champion.Fit, champion}
	}
	for _, next := range c.shortlist(champion, league, starts, 20) {
		limit, t := margin, c.trialOf(next.Support)
		// A linearisation predicts well what further terms gain, so those need no margin.
		if t != nil || len(champion.Support.Without(next.Support...)) == 0 {
			limit = min(margin, -1)
		}
		if next.Score < limit && (t == nil || t != champion && t.rounds < 2) {
			return challenge{next.Fit, champion}
		}
	}
	return challenge{}
}

// pruned returns the best mask without one of its terms, if that might win. A
// linearisation can overstate the loss threefold, because the network has grown
// around the term.
func (c *contest) pruned() challenge {
	for _, j := range slices.Backward(c.best.Support.Without(c.search.Require...)) {
		next := c.predict(c.best, c.best.Fit, c.best.Support.Without(j))
		if next.Score < next.Chi2*0.67 && c.trialOf(next.Support) == nil {
			return challenge{next.Fit, c.best}
		}
	}
	return challenge{}
}

// plainShare returns the share of the left side that some terms leave, as the open network has them.
func (c *contest) plainShare(support sparsity.Support) float64 {
	return c.direct.Fit(support).Residual / c.direct.Fit(nil).Residual
}

// plain returns the league's best fit to the left side as the open network has
// it, and the share that it leaves. This is crude, but fair to all masks alike.
func (c *contest) plain(league sparsity.Search) (sparsity.Fit, float64) {
	league.Variance = c.direct.Fit(nil).Residual * 2e-3
	fit := c.direct.Fit(league.Run(c.direct, nil)[0].Support)
	return fit, c.plainShare(fit.Support)
}

// shorter challenges a doubtful mask with short ones. Some leave out the terms
// that explain most, because a travelling wave's u_x can hide what drives it.
func (c *contest) shorter() challenge {
	first, _ := c.plain(c.league(1, nil))
	pair, _ := c.plain(c.league(2, nil))
	withoutFirst, _ := c.plain(c.league(2, first.Support))
	withoutPair, _ := c.plain(c.league(2, pair.Support))
	likeliest := c.shortlist(c.open, c.league(judge.ShortMask-1, nil), c.selections[c.open].Visited, 1)[0].Fit
	for _, mask := range []sparsity.Fit{likeliest, withoutPair, withoutFirst} {
		if len(mask.Support) > 0 && c.trialOf(mask.Support) == nil {
			return challenge{mask, c.open}
		}
	}
	for terms := 2; terms <= judge.ShortMask; terms += 2 {
		// A league that cannot come near the best mask is not worth its trials.
		next := c.advance(c.league(terms, nil), nil, -margin)
		if next.from != nil && c.inReach(next) {
			return next
		}
	}
	return challenge{}
}

// inReach reports whether a challenge promises to close a good part of the gap
// between the trial that it starts from and the best one.
func (c *contest) inReach(next challenge) bool {
	from, gain := next.from, next.from.shift
	if !slices.Equal(next.Support, from.Support) {
		gain = from.Residual - next.Residual
	}
	// The gain is on the trial's own scale, and the gap on the referee's.
	return gain*c.chi2(from)/from.Residual > 0.2*c.measured(from).Chi2
}

// unrelated returns a mask that shares no term with the best one and might fit as
// well, as KdV fits one soliton as well as u_t = -c·u_x does.
func (c *contest) unrelated() challenge {
	league := c.league(3, c.best.Support)
	if len(league.Forbid) == 0 || slices.ContainsFunc(c.trials, c.isUnrelatedRival) {
		return challenge{}
	}
	affordable := func(s sparsity.Support) bool { return judge.Affordable(c.search, c.best.Support, s) }
	if next := c.advance(league, nil, -margin); next.from != nil && affordable(next.Support) && c.inReach(next) {
		return next
	}
	// One term leaves a field free to have any shape, so it has rivals most often.
	for terms := 1; terms <= 3; terms++ {
		limit := 0.1 / float64(len(league.Forbid)*len(league.Forbid))
		if len(league.Forbid) == 1 && terms == 2 {
			limit = 0.25
		}
		fit, left := c.plain(c.league(terms, c.best.Support))
		if left < limit && affordable(fit.Support) && c.trialOf(fit.Support) == nil {
			return challenge{fit, c.open}
		}
	}
	return challenge{}
}

// isUnrelatedRival reports whether a trial shares no term with the best one, is
// not much costlier, and fits as well for the freedom that it has.
func (c *contest) isUnrelatedRival(t *trial) bool {
	return t != c.best && c.league(judge.MaxMask, c.best.Support).Allows(t.Support) &&
		judge.Affordable(c.search, c.best.Support, t.Support) &&
		c.measured(t).Chi2+t.freedom()-c.best.freedom() < 10
}
