package training

import (
	"cmp"
	"context"
	"slices"

	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A network may follow a field, but not in its detail. The residual that it cannot remove then
// passes for further terms, and shrinks the true ones. So such a window is cut into smaller ones,
// each with a copy of the network, which then has far less to hold.

// maxDepth is how often a window may be cut.
const maxDepth = 3

// leader is the best trial, or the open one until there is another.
func (c *contest) leader() *trial { return cmp.Or(c.best, c.open) }

// refinement returns the parts into which to cut each of the leader's windows, or nil if none needs it and can be cut.
func (c *contest) refinement() [][]int {
	if c.cut || c.lenient || c.final || c.depth == maxDepth || c.lost() {
		return nil
	}
	parts, count := make([][]int, len(c.windows)), 0
	for i, w := range c.windows {
		n, ok := c.leader().surrogates[i].surrogate.(network)
		if !ok {
			return nil
		}
		needs := make([]float64, len(w.at))
		// A leader that does not hold between the samples only fits because no retraining of it could.
		strained := c.leader().accounts[i].strained() || c.depth > 0 && c.best.unexplained() > maxUnexplained && c.trials[len(c.trials)-1].accounts[i].strained()
		for axis := 0; axis < len(needs) && strained; axis++ {
			needs[axis] = 1e3 * n.wavenumber(w, axis, 2)
		}
		// Each cut costs information, because the equation no longer ties the two sides together.
		a, most := c.leader().accounts[i], []int{4, 3, 2}[c.depth]
		if len(needs) > 2 && c.depth == 0 && a.smooth() > 0.1*a.total {
			most = 9
		}
		var own int
		parts[i], own = partsFor(needs, min(most, w.fewest()/w.enoughSamples()))
		count += own
	}
	if 5*count < 6*len(c.windows) { // a few do not pay for a new contest
		return nil
	}
	return parts
}

// inHaste reports whether smaller windows are about to take over, so that it does not pay to finish the contest.
func (c *contest) inHaste() bool {
	return (c.depth > 0 || 2*c.open.count(account.strained) > len(c.windows)) && c.refinement() != nil
}

// refine carries the contest over to smaller windows, and holds the first trial there.
// It returns nil if none of them has enough samples.
func (c *contest) refine(ctx context.Context, parts [][]int) (*contest, error) {
	v := venue{effort: c.effort, heldOut: c.heldOut, depth: c.depth + 1}
	if c.depth == 0 {
		v.points, v.free = v.points/2, min(v.free, 640)
	}
	for i, w := range c.windows {
		for box, own := range c.split(w, parts[i]) {
			copied := c.leader().surrogates[i].surrogate.(network).Clone()
			own.unweighted = w.unweighted
			for axis, half := range box.half {
				copied.RescaleInput(axis, half, box.centre[axis])
			}
			v.grounds, v.starts = append(v.grounds, own), append(v.starts, network{copied})
		}
	}
	if len(v.grounds) == 0 {
		return nil, nil
	}
	mask := c.leader().Fit
	if c.depth == 0 && c.length(mask.Support) > c.lengths.Short {
		// The terms that a strained network adds are hard to drop, and a missing one is easy to add.
		proposals, err := c.proposals(ctx, c.leader())
		if err != nil {
			return nil, err
		}
		mask = c.shortlist(c.leader(), c.league(c.lengths.Short, nil), proposals, 20)[0].Fit
	}
	c.announce("cutting the record into windows")
	// Smaller windows bear more. Held loosely, they would favour the coefficients that leave them most freedom.
	most := fullStrength * float64(min(max(len(c.menu.Space()), 1), 2))
	strength := min(3*c.strength, most)
	if c.depth == 0 {
		strength = min(20*c.strength, most)
	}
	return c.carry(ctx, v, c.offer, c.menu.Library, mask, strength)
}

// excuse passes over a tenth of the windows, where they are small already and their networks are to blame.
func (c *contest) excuse(t *trial) {
	if c.depth < 2 || 10*t.fitting() < 9*len(t.accounts) {
		return
	}
	for i, a := range t.accounts {
		t.accounts[i].excused = a.excused || a.strained()
	}
}

// tighten holds the contest again with more weight on the residual, if the small windows can bear much more.
// Held loosely, they fit an equation that is only roughly right.
func (c *contest) tighten(ctx context.Context) (*contest, error) {
	if c.depth == 0 || c.strength > fullStrength/3 || c.best.count(account.rough) > 0 || c.spent() {
		return c, nil
	}
	rise := 30.0
	for _, a := range c.best.accounts {
		rise = min(rise, a.bearable()/a.strain)
	}
	if rise < 3 {
		return c, nil
	}
	v := c.venue
	v.starts = c.best.starts()
	next, err := c.carry(ctx, v, c.offer, c.menu.Library, c.best.Fit, min(rise*c.strength, fullStrength))
	if err != nil {
		return nil, err
	}
	next.final = true
	return next, next.run(ctx)
}

// carry opens a contest with the trial of one of c's masks, on surrogates that have nearly fitted it already.
func (c *contest) carry(ctx context.Context, v venue, offer, menu library.Library, mask sparsity.Fit, strength float64) (*contest, error) {
	next := c.newContest(v, offer)
	next.referee, next.outliers, next.strength = newReferee(next.windows, menu), slices.Clone(c.outliers), strength
	next.refined = true
	fit := sparsity.Fit{Support: menu.Places(c.menu.Only(mask.Support))}
	for i, j := range mask.Support {
		fit.Coefficients = append(fit.Coefficients, mask.Coefficients[i]*c.menu.units[j]/next.menu.units[fit.Support[i]])
	}
	first, err := next.train(ctx, v.starts, fit)
	if err != nil {
		return nil, err
	}
	next.record(first)
	next.open = first
	return next, nil
}

// smootherThan reports whether smaller windows have taken away much of the misfit that is not noise. If
// the equation were to blame, holding them harder to it would have left more of a pattern.
func (c *contest) smootherThan(coarser *contest) bool {
	mean := func(c *contest) (strain, pattern float64) {
		for _, a := range c.leader().accounts {
			share := float64(a.samples) / float64(c.samples())
			strain, pattern = strain+share*a.strain, pattern+share*max(a.pattern, 0)
		}
		return strain, pattern
	}
	strain, pattern := mean(c)
	oldStrain, oldPattern := mean(coarser)
	return strain*coarser.strength/c.strength+pattern < 0.7*(oldStrain+oldPattern) && (pattern < 0.7*oldPattern || strain+pattern < 0.7*(oldStrain+oldPattern))
}
