package training

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A venue is where contests are held: windows, each with a surrogate that has seen only the data.
type venue struct {
	grounds []*window
	starts  []surrogate
	effort
	// heldOut is the error of a fit to the data alone, at samples that it had not seen.
	heldOut float64
	// cut is set if the windows are parts of experiments, with new networks. depth counts
	// how often they have been refined instead.
	cut   bool
	depth int
}

const (
	// trainedWidth is the most terms of an equation that a surrogate is trained on together.
	trainedWidth = 48
	// refereed is about the most columns that the referee chooses among.
	refereed = 160
)

// newContest gives the contest windows of its own, because it weighs their samples anew.
func (t *trainer) newContest(v venue, offer library.Library) *contest {
	c := &contest{trainer: t, venue: v, offer: offer, selections: map[*trial]sparsity.Selection{}, outliers: make([]int, len(v.grounds[0].fields))}
	windows := make([]*window, len(v.grounds))
	for i, w := range v.grounds {
		windows[i] = w.clone()
	}
	c.referee = newReferee(windows, offer)
	c.lineariser = newLineariser(v.starts[0], v.effort, len(offer.Coordinates), t.rng)
	return c
}

// start trains on a library, and makes the first linearisation. It narrows the library
// down to a menu, unless it is given the columns of one.
func (t *trainer) start(ctx context.Context, v venue, offer library.Library, menu ...library.Column) (*contest, error) {
	c := t.newContest(v, offer)
	t.announce("training on the whole library")
	surrogates, strengths := make([]fitted, len(c.windows)), make([]float64, len(c.windows))
	for i, s := range v.starts {
		surrogates[i].surrogate = s
	}
	trained, width := trainedWidth, max(refereed/len(offer.Left), trainedWidth/2)
	if menu != nil {
		offer.Columns, trained, width = menu, 4*trainedWidth/3, len(menu)
	}
	working, err := c.narrow(ctx, surrogates, offer, trained)
	if err != nil {
		return nil, err
	}
	outliers := make([][]int, len(c.windows))
	err = t.each(c.windows, func(i int, w *window) error {
		budget := 0.2 * (v.heldOut + smallMisfit)
		if w.leeway != strict { // the fit to the data alone has followed the noise, so its error is no guide
			budget = max(5*budget, 0.01)
		}
		fit, err := v.starts[i].fitLibrary(ctx, w, newMenu(working, c.windows[0].problem), c.effort, budget)
		if err == nil {
			surrogates[i], strengths[i], outliers[i] = fit.fitted, fit.strength, w.reweigh(fit.misfit)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, counts := range outliers {
		addCounts(c.outliers, counts)
	}
	slices.Sort(strengths)
	if c.strength = middle(strengths); c.cut {
		c.strength = min(c.strength, windowStrength)
	}
	if c.leeway() == blind { // between the snapshots, only the law holds the network
		c.strength *= 40
	}
	narrowed, err := c.narrow(ctx, surrogates, offer, width)
	if err != nil {
		return nil, err
	}
	c.referee = newReferee(c.windows, narrowed)
	if c.leeway() == blind && len(c.search.Require) > 0 { // weak evidence should not add to a model that the user has in mind
		floats.AddConst(judge.UnrelatedCost/2, c.search.Costs)
	}
	return c, c.openAt(ctx, surrogates)
}

func addCounts(counts, more []int) {
	for f, count := range more {
		counts[f] += count
	}
}

// openAt makes the first linearisation.
func (c *contest) openAt(ctx context.Context, surrogates []fitted) (err error) {
	if c.open, err = c.linearise(ctx, surrogates, c.menu.All()); err == nil {
		for _, part := range c.open.parts {
			part.mask = nil // no trial inherits from it
		}
	}
	return err
}

// narrow returns a library's most promising terms on some surrogates, up to a width for each equation.
func (c *contest) narrow(ctx context.Context, surrogates []fitted, l library.Library, width int) (library.Library, error) {
	wide := false
	for e := range l.Left {
		from, to := l.Span(e)
		wide = wide || to-from > width
	}
	if !wide {
		return l, nil
	}
	kept, err := judge.Narrow(ctx, l, c.regressions(surrogates, l), width, c.settings.Method, c.rng, c.pool)
	return l.Only(kept), err
}

// regressions returns each equation's terms and left side on some surrogates, at points from every window.
func (c *contest) regressions(surrogates []fitted, l library.Library) []linalg.Matrix {
	const enoughPoints = 4000
	parts, m := make([][]linalg.Matrix, len(l.Left)), newMenu(l, c.windows[0].problem)
	for i, w := range c.windows {
		for e, regression := range surrogates[i].balance(w, m, c.lineariser).regressions() {
			parts[e] = append(parts[e], thin(regression, enoughPoints/len(c.windows)))
		}
	}
	regressions := make([]linalg.Matrix, len(parts))
	for e := range parts {
		regressions[e] = linalg.Join(parts[e])
	}
	return regressions
}

// thin keeps at most some of a matrix's columns, evenly spread.
func thin(m linalg.Matrix, most int) linalg.Matrix {
	thinned := linalg.NewMatrix(m.Rows, min(m.Columns, max(most, 1)))
	for j := range m.Rows {
		for i := range thinned.Columns {
			thinned.Row(j)[i] = m.Row(j)[i*m.Columns/thinned.Columns]
		}
	}
	return thinned
}

// lostShare is how much of the left sides a library may leave, for its terms to be worth comparing.
const lostShare = 0.1

// lost reports whether the whole library explains little: it is the wrong one, or the derivatives are of no use.
func (c *contest) lost() bool { return c.depth == 0 && c.open.leastShare() > lostShare }
