// Package weak builds the library in its weak form: each term is integrated against
// smooth test functions, which take over its derivatives. No data is differentiated,
// but for transport terms such as v*u_x.
//
// It also follows the noise from the readings into those integrals. That gives the
// likelihood of a set of equations, by which they can be compared.
package weak

import (
	"slices"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/library/spectrum"
)

// A Problem is data on grids, and the terms to integrate.
type Problem struct {
	Grids               []dataset.Grid
	Fields, Coordinates []string
	// Library's terms all have a weak form, or are transport terms.
	Library library.Library
	// Noise is that of each field's readings. Error is the variance of what else may
	// be wrong with them, and is positive.
	Noise []spectrum.Noise
	Error []float64
	// Features has each grid's [spectrum.Features]. If it is nil, they are worked out.
	Features [][]float64
}

// A Library is a problem's integrals. One goroutine uses it at a time.
type Library struct {
	// Samples counts the points of the grids that it uses.
	Samples int
	problem Problem
	forms   []form
	// columns has the problem's, and lefts each equation's left side.
	columns, lefts []combination
	layouts        []layout
	patches        []*patch
	// small is set if the patches are those of a glimpse.
	small bool
	pool  *parallel.Pool
}

// New integrates the terms. It fails if a grid is too small.
func New(p Problem, pool *parallel.Pool) (*Library, error) {
	if p.Features == nil {
		for _, g := range p.Grids {
			p.Features = append(p.Features, spectrum.Features(g, p.Noise))
		}
	}
	return (&Library{problem: p, pool: pool}).For(p.Library)
}

// For is [New] for other terms on the same data. It takes over what integrals it can.
func (l *Library) For(terms library.Library) (*Library, error) {
	next := &Library{problem: l.problem, pool: l.pool}
	next.problem.Library = terms
	if err := next.combineAll(terms); err != nil {
		return nil, err
	}
	p, orders := l.problem, make([]int, len(l.problem.Coordinates))
	for _, f := range next.forms {
		for c, order := range f.orders {
			orders[c] = max(orders[c], order)
		}
	}
	for i, g := range p.Grids {
		layout := layout{grid: g, features: p.Features[i], share: 1 / float64(len(p.Grids))}
		for c, axis := range g.Axes {
			r := ruler{order: orders[c]}
			if layout.rulers = append(layout.rulers, r); len(axis) < r.minPoints() {
				return nil, fault.Input("the weak form needs %d values of %s, and there are %d", r.minPoints(), p.Coordinates[c], len(axis))
			}
		}
		next.layouts = append(next.layouts, layout.withDetail(usualDetail))
	}
	if next.cut(maxRows, false); slices.EqualFunc(l.layouts, next.layouts, func(a, b layout) bool { return slices.Equal(a.rulers, b.rulers) }) && !l.small {
		for i, own := range next.patches {
			own.inherit(l.patches[i], l.forms, next.forms)
		}
	}
	next.integrate()
	return next, nil
}

// Finer returns the library with narrower test functions, or nil if there is no room for many more.
func (l *Library) Finer() *Library {
	finer, gain := *l, 0.0
	finer.layouts = nil
	for i, layout := range l.layouts {
		finer.layouts = append(finer.layouts, layout.withDetail(finerDetail))
		gain += finer.layouts[i].rows() - 1.4*layout.rows()
	}
	if gain < 0 {
		return nil
	}
	finer.cut(maxRows, false)
	finer.integrate()
	return &finer
}

// Glimpse returns the library on a few small parts of the data, where its likelihood is far
// quicker to work out. It returns nil if that is quick anyway.
func (l *Library) Glimpse() *Library {
	const quick, saving = 1e9, 3
	if l.effort() < quick {
		return nil
	}
	glimpse := *l
	// A budget counts the inputs too, which have no rows.
	budget := max(glimpseRows, 8*float64(len(l.columns))) * float64(len(l.problem.Fields)) / float64(len(l.lefts))
	if glimpse.cut(budget, true); saving*glimpse.effort() > l.effort() {
		return nil
	}
	glimpse.integrate()
	return &glimpse
}

// effort is roughly the number of operations in [Library.Linearise].
func (l *Library) effort() (sum float64) {
	const perRow = 1e5 // for all but the factor of the covariance
	for _, p := range l.patches {
		rows := float64(len(l.lefts))
		for axis, r := range p.rulers {
			rows *= float64(r.cells(p.to[axis] - p.from[axis]))
		}
		band := rows * min(float64(p.rulers[0].span())/float64(p.rulers[0].cells(p.to[0]-p.from[0])), 0.5)
		sum += rows * (perRow + band*band)
	}
	return sum
}

func (l *Library) cut(budget float64, small bool) {
	l.patches, l.small = nil, small
	for _, layout := range l.layouts {
		l.patches = append(l.patches, layout.patches(budget, small)...)
	}
}

func (l *Library) integrate() {
	sizes := make([]int, len(l.patches))
	l.eachPatch(func(i int, pool *parallel.Pool) {
		// A patch has its own copy of the readings only while it needs them.
		p := l.patches[i]
		p.grid = p.grid.Box(p.from, p.to)
		p.integrate(l.forms, l.problem.Noise, pool)
		p.traceNoise(l.forms, l.problem.Noise, l.problem.Error)
		sizes[i], p.grid.Fields = p.grid.Size(), nil
	})
	l.Samples = 0
	for _, size := range sizes {
		l.Samples += size
	}
}

// eachPatch runs a job for the patches side by side. Its pool has the cores that are left over.
func (l *Library) eachPatch(job func(i int, pool *parallel.Pool)) {
	l.pool.Run(len(l.patches), func(worker, i int) { job(i, l.pool.Within(worker)) })
}

// Tests counts the test functions.
func (l *Library) Tests() int {
	count := 0
	for _, p := range l.patches {
		count += p.tests
	}
	return count
}
