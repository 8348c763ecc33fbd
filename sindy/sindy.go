// Package sindy finds equations behind data on a grid, without a network: from the weak
// form of the library, or from numerical derivatives. docs/grids.md explains both.
package sindy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/sparsity"
)

// Derivatives is a way to take the derivatives of data on a grid.
type Derivatives string

const (
	// Weak moves them onto test functions, and stands the most noise.
	Weak Derivatives = "weak"
	// Polynomial takes them from local polynomial fits.
	Polynomial Derivatives = "polynomial"
	// Central takes central differences.
	Central Derivatives = "central"
	// Forward takes a forward difference in time, and central ones in space.
	Forward Derivatives = "forward"
)

// Settings control a discovery.
type Settings struct {
	Derivatives Derivatives
	Library     library.Spec
	Method      sparsity.Method
	// NoReferee lets the estimator's own choice stand, where it would only make proposals.
	NoReferee bool
	// Threads caps the cores. Zero means no cap.
	Threads int
	Seed    uint64
}

// Run finds the equations that the data obeys, one for each field that is no input.
func Run(ctx context.Context, data *dataset.Dataset, settings Settings) (finding.Outcome, error) {
	if !slices.Contains([]Derivatives{Weak, Polynomial, Central, Forward}, settings.Derivatives) {
		return finding.Outcome{}, fault.Input("unknown derivatives %q; use network, spline, %s, %s, %s or %s", settings.Derivatives, Weak, Polynomial, Central, Forward)
	}
	if err := settings.Method.Validate(); err != nil {
		return finding.Outcome{}, err
	}
	pool := parallel.NewPool(settings.Threads)
	defer pool.Close()
	p, err := newProblem(data, settings, pool)
	if err != nil {
		return finding.Outcome{}, err
	}
	outcome, err := p.solve(ctx)
	outcome.Fitted = p.fittedFields()
	if outcome.Noise = p.noiseFound(); outcome.Samples == 0 {
		outcome.Samples = p.samples()
	}
	if outcome.Notes = append(outcome.Notes, p.notes...); outcome.Samples < p.points {
		outcome.Notes = append(outcome.Notes, fmt.Sprintf("%d of the %d points were left out: short stretches between gaps, or parts of a very long record.", p.points-outcome.Samples, p.points))
	}
	return outcome, err
}

func (p *problem) solve(ctx context.Context) (finding.Outcome, error) {
	// The estimator's own choice stands on the library as it was asked for.
	classical := p.Derivatives != Weak || p.NoReferee || p.Method.Fixed()
	if classical {
		p.libraries, p.Library.NoGrowth = p.libraries[:1], true
	}
	inWeakForm := p.inWeakForm()
	_, leftOut := p.split(p.libraries[0], true)
	switch asked := leftOut.Where(isAskedFor); {
	case p.Derivatives == Weak && asked != nil:
		return finding.Outcome{}, fault.Input("the term %v has no weak form; use derivatives: polynomial or network", leftOut.Columns[asked[0]].Term)
	case p.Derivatives == Weak && len(inWeakForm[0].Columns) == 0 && len(leftOut.Columns) > 0:
		return finding.Outcome{}, fault.Input("no term of the library has a weak form; use derivatives: polynomial or network")
	case p.isNoise():
		return judge.NoSignal().Outcome(), nil
	case p.Derivatives != Weak:
		return p.pointwise(ctx, inWeakForm)
	}
	if err := p.calibrate(ctx, inWeakForm); err != nil {
		return finding.Outcome{}, err
	}
	c, err := p.search(ctx, inWeakForm)
	if err != nil {
		return finding.Outcome{}, err
	}
	outcome := c.judge()
	if classical {
		// Neighbouring test functions overlap, so they are resampled together.
		outcome, err = p.classical(ctx, c.offer, regressionsOf(c.offer, c.whole, usualBlur), sparsity.Stability{Blocks: blocks, Pool: p.pool}, outcome)
	}
	return p.withLeftOut(outcome, c.offer), err
}

// withLeftOut adds a note on the terms that a contest's library lacks for want of a weak form.
func (p *problem) withLeftOut(outcome finding.Outcome, offer library.Library) finding.Outcome {
	l := p.libraries[0]
	if offer.SecondOrder() {
		l = p.libraries[len(p.libraries)-1]
	}
	_, leftOut := p.split(l, false)
	leftOut = leftOut.Only(leftOut.Where(func(c library.Column) bool { return offer.Find(c) < 0 }))
	if names := judge.Spell(leftOut.Terms()); names != "" {
		outcome.Notes = append(outcome.Notes, fmt.Sprintf("%d terms have no weak form, and were left out: %s.", 1+strings.Count(names, ", "), names))
	}
	return outcome
}
