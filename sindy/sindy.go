// Package sindy finds equations behind data on a grid, without a network: from the weak
// form of the library, or from numerical derivatives. docs/grids.md explains both.
package sindy

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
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

// MaxUnknowns is the most terms that the equations may have to choose from, all together.
const MaxUnknowns = 1000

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

// Run finds the equations that the data obeys, one for each field's derivative in time.
func Run(ctx context.Context, data *dataset.Dataset, settings Settings) (finding.Outcome, error) {
	if !slices.Contains([]Derivatives{Weak, Polynomial, Central, Forward}, settings.Derivatives) {
		return finding.Outcome{}, fault.Input("unknown derivatives %q; use network, %s, %s, %s or %s", settings.Derivatives, Weak, Polynomial, Central, Forward)
	}
	if err := settings.Method.Validate(); err != nil {
		return finding.Outcome{}, err
	}
	p, err := newProblem(data, settings)
	if err != nil {
		return finding.Outcome{}, err
	}
	p.pool, p.rng = parallel.NewPool(settings.Threads), rand.New(rand.NewPCG(settings.Seed, 0x73696e6479))
	defer p.pool.Close()

	outcome, err := p.solve(ctx)
	if outcome.Noise = p.noiseFound(); outcome.Samples == 0 {
		outcome.Samples = p.samples()
	}
	if outcome.Notes = append(outcome.Notes, p.notes...); outcome.Samples < p.points {
		outcome.Notes = append(outcome.Notes, fmt.Sprintf("%d of the %d points were left out: short stretches between gaps, or parts of a very long record.", p.points-outcome.Samples, p.points))
	}
	return outcome, err
}

func (p *problem) solve(ctx context.Context) (finding.Outcome, error) {
	inWeakForm, leftOut := p.split()
	if p.Derivatives == Weak {
		for _, term := range slices.Concat(p.Library.Terms, p.Library.Require) {
			if slices.ContainsFunc(leftOut, term.Equal) {
				return finding.Outcome{}, fault.Input("the term %v has no weak form; use derivatives: polynomial or network", term)
			}
		}
		p.terms = inWeakForm
	}
	switch unknowns := len(p.terms) * len(p.fields); {
	case unknowns == 0:
		return finding.Outcome{}, fault.Input("no term of the library has a weak form; use derivatives: polynomial or network")
	case unknowns > MaxUnknowns:
		return finding.Outcome{}, fault.Input("%d equations of %d candidate terms are over the limit of %d in all; lower library.degree or library.order",
			len(p.fields), len(p.terms), MaxUnknowns)
	case p.isNoise():
		return judge.NoSignal().Outcome(), nil
	case p.Derivatives != Weak:
		return p.pointwise(ctx, inWeakForm)
	}
	library, err := p.integrate(p.terms)
	if err != nil {
		return finding.Outcome{}, err
	}
	outcome, err := p.search(ctx, library, p.terms)
	if err == nil && (p.NoReferee || p.Method.Fixed()) {
		// Neighbouring test functions overlap, so they are resampled together.
		outcome, err = p.classical(ctx, p.integrals(library, usualBlur), sparsity.Stability{Blocks: blocks}, outcome)
	}
	if len(leftOut) > 0 {
		outcome.Notes = append(outcome.Notes, fmt.Sprintf("%d terms have no weak form, and were left out: %s.", len(leftOut), spell(leftOut)))
	}
	return outcome, err
}

func spell(terms []equation.Term) string {
	names := make([]string, len(terms))
	for i, term := range terms {
		names[i] = term.String()
	}
	return strings.Join(names, ", ")
}
