package training

import (
	"context"

	"github.com/deepmod-go/deepmod/library"
)

// pursue holds an opened contest, and then further ones: on smaller windows where the networks are the
// limit, and with the terms outside its menu that promise to help. It returns the one that
// stands, or nil. It passes over a library that explains little, unless it is told to insist.
func (c *contest) pursue(ctx context.Context, insist bool) (stands *contest, err error) {
	if c.final = c.spent(); c.lost() && !insist && !c.spent() {
		return c.follow(ctx)
	}
	if !c.inHaste() && !c.cut {
		// A term is probably missing if the likeliest mask does not fit, and then no other will.
		if err := c.tryFirst(ctx); err != nil {
			return nil, err
		}
		if c.best.count(account.strained) == 0 && c.best.fitting() < len(c.windows) && !c.spent() {
			if c.settings.OnMisfit != nil {
				if err := c.settings.OnMisfit(); err != nil {
					return nil, err
				}
			}
			grown, err := c.evolve(ctx)
			if err == nil && grown != nil {
				grown, err = grown.follow(ctx)
			}
			if err != nil || grown != nil && grown.promising() {
				return grown, err
			}
		}
	}
	if err := c.run(ctx); err != nil {
		return nil, err
	}
	return c.follow(ctx)
}

func (c *contest) tryFirst(ctx context.Context) error {
	first, err := c.challenger(ctx)
	if err != nil {
		return err
	}
	return c.try(ctx, first)
}

// follow holds the contests that come after c.
func (c *contest) follow(ctx context.Context) (stands *contest, err error) {
	for generations := 0; err == nil && c != nil; {
		if c, err = c.tighten(ctx); err != nil {
			return nil, err
		}
		// A long equation of grown terms is a series for something else, however well it fits.
		if c.best != nil && (c.promising() || !c.hasGrown() && (stands == nil || !stands.promising())) {
			stands = c
		}
		var next *contest
		parts := c.refinement()
		// On a strained network, some new term always seems to help.
		if generations < library.Generations && !c.spent() && parts == nil {
			if next, err = c.evolve(ctx); next != nil {
				generations++
			}
		}
		if err == nil && next == nil && parts != nil {
			next, err = c.subdivide(ctx, parts)
		}
		c = next
	}
	return stands, err
}

// subdivide returns the contest on smaller windows if they help, and otherwise finishes c.
func (c *contest) subdivide(ctx context.Context, parts [][]int) (*contest, error) {
	if !c.spent() {
		next, err := c.refine(ctx, parts)
		if err == nil && next != nil {
			err = next.run(ctx)
		}
		if err != nil || next != nil && next.smootherThan(c) {
			return next, err
		}
	}
	c.final = true
	return c, c.run(ctx)
}
