// Package training finds an equation by training a network on the data and on a
// masked library of its own derivatives. docs/method.md explains the recipes.
package training

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/autodiff"
	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A Recipe is a way to train the network and to choose its mask.
type Recipe string

const (
	// Auto adapts to the data, and lets the likelihood choose between masks.
	Auto Recipe = "auto"
	// Paper is the recipe of Tod, Both and Kusters, as published.
	Paper Recipe = "paper"
)

func (r Recipe) typicalSteps() int {
	if r == Paper {
		return 20000
	}
	return 2000
}

const (
	// MinSamples is the fewest samples that a field may have.
	MinSamples = 100
	// MaxSamples is the most that are used. More are thinned at random.
	MaxSamples = 20000
	// MaxTerms is the size of the largest library.
	MaxTerms = 200
)

// Settings control a discovery.
type Settings struct {
	Recipe  Recipe
	Library library.Spec
	Method  sparsity.Method
	// MaxSteps caps the optimiser's steps, and Threads the cores. Zero means no cap.
	MaxSteps, Threads int
	Seed              uint64
	// Progress may be nil.
	Progress func(finding.Progress)
}

// Run finds the equations that the data obeys.
func Run(ctx context.Context, data *dataset.Dataset, settings Settings) (finding.Outcome, error) {
	if err := checkData(data); err != nil {
		return finding.Outcome{}, err
	}
	p, err := newProblem(data, settings.Library)
	if err != nil {
		return finding.Outcome{}, err
	}
	t := &trainer{settings: settings, rng: rand.New(rand.NewPCG(settings.Seed, 0x747261696e))}
	recipe, ok := map[Recipe]func(context.Context, problem, dataset.Samples) (finding.Outcome, error){Auto: t.auto, Paper: t.paper}[settings.Recipe]
	if !ok {
		return finding.Outcome{}, fault.Input("unknown recipe %q; use %s or %s", settings.Recipe, Auto, Paper)
	}
	// Sorting first makes the result independent of the order of the rows.
	samples := data.Sorted().Experiments[0].Samples[0]
	samples = pick(samples, t.rng.Perm(len(samples.Values))[:min(len(samples.Values), MaxSamples)])
	if err := checkSpread(samples, data); err != nil {
		return finding.Outcome{}, err
	}

	t.pool = parallel.NewPool(settings.Threads)
	defer t.pool.Close()
	t.scratch = make([]workspace, t.pool.Workers())
	outcome, err := recipe(ctx, p, samples)
	outcome.Samples, outcome.Steps = len(samples.Values), t.progress.Steps
	return outcome, err
}

func checkData(data *dataset.Dataset) error {
	if err := data.Validate(); err != nil {
		return err
	}
	const limit = "this version finds the equation of one field along one space coordinate, from one experiment"
	switch space := data.Coordinates[1:]; {
	case len(data.Fields) > 1:
		return fault.Input("the data has %d fields (%s), but %s", len(data.Fields), strings.Join(data.Fields, ", "), limit)
	case len(space) != 1:
		return fault.Input("the data has %d space coordinates, but %s", len(space), limit)
	case len(data.Experiments) > 1:
		return fault.Input("the data has %d experiments, but %s", len(data.Experiments), limit)
	case data.Count(0) < MinSamples:
		return fault.Input("too few samples: %s has %d, and at least %d are needed", data.Fields[0], data.Count(0), MinSamples)
	}
	return nil
}

// checkSpread makes sure that there is something to differentiate.
func checkSpread(samples dataset.Samples, data *dataset.Dataset) error {
	const needed = 3
	if floats.Min(samples.Values) == floats.Max(samples.Values) {
		return fault.Input("the field %s is constant (%g everywhere), so it has no equation to find", data.Fields[0], samples.Values[0])
	}
	for c, values := range samples.At {
		if n := len(slices.Compact(slices.Sorted(slices.Values(values)))); n < needed {
			return fault.Input("too few values of %s: there are %d, and at least %d are needed", data.Coordinates[c], n, needed)
		}
	}
	return nil
}

// newProblem lists the terms, and leaves the samples to be set.
func newProblem(data *dataset.Dataset, spec library.Spec) (problem, error) {
	if spec.Degree < 0 || spec.Degree > autodiff.MaxOrder || spec.Order < 0 || spec.Order > autodiff.MaxOrder {
		return problem{}, fault.Input("the library's degree and order must be from 0 to %d", autodiff.MaxOrder)
	}
	field, space := data.Fields[0], data.Coordinates[1]
	for _, term := range slices.Concat(spec.Terms, spec.Require) {
		for _, f := range term.Factors {
			order := len(f.Derivative.Along)
			if order > autodiff.MaxOrder || f.Function != "" || f.Power < 1 || f.Power > 2*autodiff.MaxOrder || !f.Derivative.Equal(equation.D(field, space, order)) {
				return problem{}, fault.Input("the term %v must be a product of %s and its first %d derivatives along %s, with powers up to %d, for a network; on a grid, derivatives: weak takes more",
					term, field, autodiff.MaxOrder, space, 2*autodiff.MaxOrder)
			}
		}
	}
	terms, err := spec.Build(data.Fields, data.Coordinates[1:])
	if err != nil {
		return problem{}, err
	}
	if len(terms) > MaxTerms {
		return problem{}, fault.Input("the library has %d terms, and the limit is %d", len(terms), MaxTerms)
	}
	p := problem{coordinates: data.Coordinates, left: equation.D(field, equation.Time, 1), terms: terms}
	for _, term := range spec.Require {
		p.required = p.required.With(slices.IndexFunc(terms, term.Equal))
	}
	return p, nil
}
