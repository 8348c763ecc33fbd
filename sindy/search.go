package sindy

import (
	"context"
	"errors"
	"slices"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/library/weak"
	"github.com/deepmod-go/deepmod/sparsity"
)

// maxUnknowns is the most columns that the likelihood is worked out for. More are narrowed down.
const maxUnknowns = 1000

// search tries the libraries of [problem.inWeakForm], and then lets one of each order in time grow,
// until one is promising. It returns the contest that stands.
func (p *problem) search(ctx context.Context, libraries []library.Library) (*contest, error) {
	var contests []*contest
	for i := range libraries {
		c, err := p.holdOnce(ctx, libraries, i)
		switch {
		case i > 0 && errors.Is(err, fault.ErrInput): // the grid is too small for it
		case err != nil:
			return nil, err
		case c.promising() && (len(p.coordinates) > 1 || c.linear()):
			return c, nil
		case c.promising():
			// A few powers imitate a sine too well to take them on trust, and a time series is cheap.
			return c.evolve(ctx)
		case len(contests) == 0 || !slices.EqualFunc(c.offer.Left, contests[len(contests)-1].offer.Left, equation.Derivative.Equal):
			contests = append(contests, c)
		case c.shortfall() < contests[len(contests)-1].shortfall()/2: // with the transport terms
			contests[len(contests)-1] = c
		}
	}
	for _, c := range contests {
		if grown, err := c.evolve(ctx); err != nil || grown != c {
			return grown, err
		}
	}
	return contests[0], nil
}

// holdOnce returns the contest on one of the libraries, which is held only the first time.
func (p *problem) holdOnce(ctx context.Context, libraries []library.Library, i int) (c *contest, err error) {
	if p.held[i] == nil {
		p.held[i], err = p.holdNarrowed(ctx, libraries[i])
	}
	return p.held[i], err
}

func (p *problem) holdNarrowed(ctx context.Context, l library.Library) (*contest, error) {
	narrowed, err := p.narrow(ctx, l, maxUnknowns/len(l.Left))
	if err != nil {
		return nil, err
	}
	return p.hold(ctx, narrowed)
}

// promising reports whether the best mask is short and fits.
func (c *contest) promising() bool {
	best := c.best()
	return c.fits(best) && c.search.Longest(best.Support) <= c.lengths.Short && !judge.Hollow(c.libraries[0], c.offer, best.Fit, c.usual.Size)
}

// shortfall is the best mask's misfit that is not noise, for each row.
func (c *contest) shortfall() float64 { return c.excess(c.best().misfit()) / c.rows() }

// linear reports whether the best mask has no power or product. It then imitates no function, and a
// sine in its place would only fit the noise.
func (c *contest) linear() bool {
	return !slices.ContainsFunc(c.offer.Only(c.best().Support).Columns, func(column library.Column) bool {
		factors := column.Term.Factors
		return len(factors) > 1 || len(factors) == 1 && factors[0].Power > 1
	})
}

// narrow returns a library's most promising terms, up to a width for each equation.
func (p *problem) narrow(ctx context.Context, l library.Library, width int) (library.Library, error) {
	if len(l.Columns) <= width*len(l.Left) {
		return l, nil
	}
	integrals, err := p.integrate(l)
	if err != nil {
		return l, err
	}
	kept, err := judge.Narrow(ctx, l, regressionsOf(l, integrals, usualBlur), width, p.Method.Unfixed(), p.rng, p.pool)
	return l.Only(kept), err
}

// evolve holds further contests with grown terms. It returns the first that one of those makes promising, or else c.
func (c *contest) evolve(ctx context.Context) (*contest, error) {
	const mostColumns = 120
	parent := c
	for range library.Generations {
		best := parent.best()
		offspring := slices.DeleteFunc(slices.Concat(c.Library.Offspring(parent.offer, best.Support), c.Library.Brackets(parent.offer)), func(column library.Column) bool {
			return !weak.Has(column.Term, c.fields, c.coordinates)
		})
		if len(offspring) == 0 || len(parent.offer.Columns) > maxUnknowns/2 {
			break
		}
		narrowed, err := c.narrow(ctx, parent.offer.With(offspring...), max(mostColumns/len(c.offer.Left), len(parent.offer.Columns)/len(c.offer.Left)+16))
		var next *contest
		if err == nil {
			wide := parent.offer.With(narrowed.Columns...)
			// Columns join at the end of their equations, so a mask keeps its order.
			next, err = c.hold(ctx, wide, sparsity.Fit{Support: wide.Places(parent.offer.Only(best.Support)), Coefficients: best.Coefficients})
		}
		if errors.Is(err, fault.ErrInput) { // the grid is too small for them
			break
		} else if err != nil {
			return nil, err
		}
		if len(next.best().Support.Without(next.offer.Places(parent.offer)...)) == 0 {
			break
		}
		if next.promising() {
			return next, nil
		}
		// Only terms that have taken away most of the misfit are worth breeding from.
		if next.shortfall() > parent.shortfall()/2 {
			break
		}
		parent = next
	}
	return c, nil
}
