package sindy

import (
	"context"
	"errors"
	"math"

	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/library/spectrum"
)

// Differences measure the noise at the finest scale, and test functions see it at a far coarser one.
// Where each reading keeps a share ρ of the last one's noise, with τ = (1+ρ)/(1-ρ), the first is
// 1/τ of its variance and the second τ times it.

// calibrate raises correlated noise until it accounts for the best mask's misfit.
func (p *problem) calibrate(ctx context.Context, libraries []library.Library) error {
	var fields []int
	for f := range p.fields {
		if spectrum.IsCorrelated(p.grids[0], f) {
			fields = append(fields, f)
		}
	}
	const rounds, enough = 4, 1.15
	for round := 0; round < rounds && fields != nil; round++ {
		c, err := p.sound(ctx, libraries)
		if err != nil {
			return err
		}
		if round == 0 && c.promising() { // as after rounding, the correlation does no harm
			break
		}
		excess := c.least / c.rows()
		if round > 0 { // the first has taken in further terms, to fit the noise
			excess = max(excess, c.idleGain())
		}
		if excess < enough {
			break
		}
		for _, f := range fields {
			p.noise[f].Variance *= math.Sqrt(excess)
			p.reach[f] *= math.Sqrt(excess)
		}
		p.restart()
	}
	return nil
}

// sound holds a contest on each library in turn, until one explains most of its left sides. It returns the one that leaves least.
func (p *problem) sound(ctx context.Context, libraries []library.Library) (best *contest, err error) {
	for i := range libraries {
		c, err := p.holdOnce(ctx, libraries, i)
		if i > 0 && errors.Is(err, fault.ErrInput) { // the grid is too small for it
			break
		} else if err != nil {
			return nil, err
		}
		if best == nil || c.least/c.rows() < best.least/best.rows() {
			best = c
		}
		if c.unexplained(c.best().at) < 0.1 {
			break
		}
	}
	return best, nil
}

// idleGain returns what each term outside the best mask would take off its χ². That is 1 if the noise is
// as large as it is taken to be, on the terms' own scale, which is coarser still than that of the test functions.
func (c *contest) idleGain() float64 {
	best := c.best()
	return (best.Residual - best.rest) / float64(max(len(c.offer.Columns)-len(best.Support), 1))
}
