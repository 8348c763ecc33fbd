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

const (
	// maxUnknowns is the most columns that the likelihood is worked out for. More are narrowed down.
	maxUnknowns = 1000
	// A mask that leaves less than this share of its left sides is no imitation of transport terms, and spares their cost.
	beyondImitation = 1e-4
)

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
		case c.promising() && len(p.coordinates) == 1 && !c.linear():
			// A few powers imitate a sine too well to take them on trust, and a time series is cheap.
			return c.evolve(ctx)
		case c.promising() && (!widens(libraries, i+1) || c.unexplained(c.best().at) < beyondImitation):
			return c, nil
		case !widens(libraries, i) || len(contests) == 0:
			contests = append(contests, c)
		case contests[len(contests)-1].promising():
			return contests[len(contests)-1], nil
		case c.shortfall() < contests[len(contests)-1].shortfall()/2:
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

// widens reports whether a library is the one before it with its transport terms.
func widens(libraries []library.Library, i int) bool {
	return i > 0 && i < len(libraries) && slices.EqualFunc(libraries[i].Left, libraries[i-1].Left, equation.Derivative.Equal)
}

// holdOnce returns the contest on one of the libraries, which is held only the first time.
func (p *problem) holdOnce(ctx context.Context, libraries []library.Library, i int) (*contest, error) {
	if c := p.held[i]; c != nil {
		return c, nil
	}
	l, err := p.narrow(ctx, libraries[i], maxUnknowns/len(libraries[i].Left))
	if err != nil {
		return nil, err
	}
	var entrants []sparsity.Fit
	if before := p.held[i-1]; before != nil && widens(libraries, i) && before.promising() {
		l = l.With(before.offer.Only(before.best().Support).Columns...)
		entrants = append(entrants, before.bestIn(l))
	}
	c, err := p.hold(ctx, l, widens(libraries, i+1), entrants...)
	if err == nil {
		p.held[i] = c
	}
	return c, err
}

// bestIn returns the best mask as one of a library that has its columns, in any order.
func (c *contest) bestIn(l library.Library) (fit sparsity.Fit) {
	best := c.best()
	places := make([]int, len(best.Support))
	for i, j := range best.Support {
		places[i] = l.Find(c.offer.Columns[j])
	}
	fit.Support = fit.Support.With(places...)
	for _, place := range fit.Support {
		fit.Coefficients = append(fit.Coefficients, best.Coefficients[slices.Index(places, place)])
	}
	return fit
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
			next, err = c.hold(ctx, wide, false, parent.bestIn(wide))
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
