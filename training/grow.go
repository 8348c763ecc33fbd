package training

import (
	"context"
	"slices"

	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/sparsity"
)

// evolve returns a contest with the terms outside the menu that promise to help: those that
// were narrowed away, and new ones. It returns nil if there are none, or if none of them wins or, with splines, comes near.
func (c *contest) evolve(ctx context.Context) (*contest, error) {
	recruits, err := c.recruits(ctx)
	// Where a product of slopes is missing, the surrogates have bent too far for a linearisation to see it.
	if c.best != nil && c.best.fitting() < len(c.windows) && c.depth == 0 && !c.cut && !c.triedSlopes && len(c.menu.Space()) > 0 {
		c.triedSlopes = true
		recruits = append(recruits, slices.DeleteFunc(c.settings.Library.Offspring(c.offer, nil), func(k library.Column) bool { return !k.IsSlopeProduct() })...)
	}
	if err != nil || len(recruits) == 0 {
		return nil, err
	}
	next, err := c.rematch(ctx, recruits)
	if err != nil || next.best != nil && !next.uses(recruits) && (c.settings.Surrogate != Splines || !next.promising()) {
		return nil, err
	}
	return next, nil
}

// uses reports whether the best mask has one of some columns.
func (c *contest) uses(columns []library.Column) bool {
	mask := c.menu.Only(c.best.Support)
	return slices.ContainsFunc(columns, func(column library.Column) bool { return mask.Find(column) >= 0 })
}

func (c *contest) hasGrown() bool {
	return slices.ContainsFunc(c.best.Support, func(j int) bool { return c.menu.Columns[j].Among > 0 })
}

// rematch holds a new contest with further columns. A winner that fitted gets to defend itself.
func (c *contest) rematch(ctx context.Context, recruits []library.Column) (*contest, error) {
	c.announce("growing the library")
	offer, menu := c.offer.With(recruits...), c.menu.With(recruits...)
	if c.depth > 0 {
		v := c.venue
		v.starts = c.best.starts()
		next, err := c.carry(ctx, v, offer, menu, c.best.Fit, c.strength)
		if err != nil {
			return nil, err
		}
		next.final = c.final
		return next, next.run(ctx)
	}
	next, err := c.start(ctx, c.venue, offer, menu.Columns...)
	if err != nil {
		return nil, err
	}
	if next.final, next.triedSlopes = c.final, c.triedSlopes; !next.inHaste() && c.settings.Surrogate != Splines {
		if err := next.tryFirst(ctx); err != nil || !next.uses(recruits) {
			return next, err
		}
	}
	err = next.run(ctx)
	if err != nil || c.best == nil || next.best == nil || c.best.fitting() < len(c.windows) {
		return next, err
	}
	old := sparsity.Support(next.menu.Places(c.menu.Only(c.best.Support))).With()
	if next.trialOf(old) != nil {
		return next, nil
	}
	if err := next.try(ctx, challenge{next.best.problem.Fit(old), next.best}); err != nil {
		return nil, err
	}
	return next, next.run(ctx)
}

// recruits linearises the leader over every candidate. It returns those in the likeliest
// masks, if the likeliest of all needs one.
func (c *contest) recruits(ctx context.Context) ([]library.Column, error) {
	const mostRecruits = 12
	from, parents := c.leader(), []int(nil)
	if c.best != nil && c.depth == 0 && c.best.fitting() < len(c.windows) { // a wrong mask has bent its surrogates
		from = c.open
	}
	if c.best != nil {
		parents = c.offer.Places(c.menu.Only(c.best.Support))
	}
	all := c.offer.With(c.settings.Library.Offspring(c.offer, parents)...)
	if len(all.Columns) == len(c.menu.Columns) {
		return nil, nil
	}
	// Each column costs memory for every reading.
	further := min(max(1_200_000/c.samples(), 24*len(all.Left)), refereed)
	all, err := c.narrow(ctx, from.surrogates, all, (len(c.menu.Columns)+further)/len(all.Left))
	if err != nil {
		return nil, err
	}
	scout := *c
	scout.referee = newReferee(c.windows, c.menu.With(all.Columns...))
	if c.lost() && c.best == nil {
		// A linearisation would be wasted, unless a plain regression has hope.
		plain, err := judge.NewPlain(scout.menu.Library, scout.regressions(from.surrogates, scout.menu.Library), scout.menu.constraints())
		if hope := (&trial{plain: plain}); err != nil || hope.share(hope.guess(scout.league(scout.lengths.Short, nil))) > lostShare {
			return nil, err
		}
	}
	if scout.open, err = scout.linearise(ctx, from.surrogates, scout.menu.All()); err != nil {
		return nil, err
	}
	known := sparsity.Support(scout.menu.Places(c.menu.Library))
	fresh := sparsity.Support(scout.menu.All()).Without(known...)
	masks, err := scout.likeliest(ctx, c, known, fresh)

	var recruits sparsity.Support
	for _, mask := range masks {
		if more := recruits.With(mask.Without(known...)...); len(more) <= mostRecruits {
			recruits = more
		}
	}
	if len(recruits) == 0 {
		return nil, err
	}
	return scout.menu.Only(recruits).Columns, err
}

// likeliest returns the best masks of a scout's wider menu, or none if it has little to add to a contest's.
func (c *contest) likeliest(ctx context.Context, old *contest, known, fresh sparsity.Support) (masks []sparsity.Support, err error) {
	league := c.league(c.lengths.Long, nil)
	starts := []sparsity.Support{c.open.guess(league).Support}
	if old.best == nil || old.doubtful() {
		selection, err := c.selection(ctx, c.settings.Method, c.open, c.rng)
		if err != nil {
			return nil, err
		}
		starts = append(starts, selection.Visited...)
	}
	for _, t := range old.trials {
		starts = append(starts, t.Support.Among(known))
	}
	with, without := c.shortlist(c.open, league, starts, 20), c.shortlist(c.open, c.league(c.lengths.Max, fresh), starts, 5)[0]
	lead := float64(margin)
	if c.settings.Surrogate == Splines { // a contest is cheap, so even a close rival is worth one
		lead = -margin
	}
	if first := slices.IndexFunc(with, func(k judge.Candidate) bool { return len(k.Support.Without(known...)) > 0 }); first < 0 || with[first].Score > without.Score-lead {
		return nil, nil
	}
	// Where a misfit is left, it is only worth a contest to take most of it away.
	if old.leader().count(account.rough) > 0 && c.open.smoothAt(c.windows, with[0].Fit) > 0.6*c.open.smoothAt(c.windows, without.Fit) {
		return nil, nil
	}
	for _, k := range with {
		masks = append(masks, k.Support)
	}
	return masks, nil
}
