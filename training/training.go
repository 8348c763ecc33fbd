// Package training finds an equation by training a network on the data and on a
// masked library of its own derivatives. docs/method.md explains the recipes.
package training

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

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
	t, p, samples, err := prepare(data, settings)
	if err != nil {
		return finding.Outcome{}, err
	}
	defer t.pool.Close()
	recipe, ok := map[Recipe]func(context.Context, problem, dataset.Samples) (finding.Outcome, error){Auto: t.auto, Paper: t.paper}[settings.Recipe]
	if !ok {
		return finding.Outcome{}, fault.Input("unknown recipe %q; use %s or %s", settings.Recipe, Auto, Paper)
	}
	outcome, err := recipe(ctx, p, samples)
	outcome.Samples, outcome.Steps = len(samples.Values), t.progress.Steps
	if data.Count(0) > MaxSamples {
		outcome.Notes = append(outcome.Notes, fmt.Sprintf("The network took %d of the %d samples, at random. On a full grid, derivatives: weak takes them all.", MaxSamples, data.Count(0)))
	}
	return outcome, err
}

// prepare returns a trainer, whose pool must be closed, with the terms and the samples to use.
func prepare(data *dataset.Dataset, settings Settings) (t *trainer, p problem, samples dataset.Samples, err error) {
	if err = cmp.Or(checkData(data), settings.Method.Validate()); err != nil {
		return nil, p, samples, err
	}
	if p, err = newProblem(data, settings.Library); err != nil {
		return nil, p, samples, err
	}
	t = &trainer{settings: settings, rng: rand.New(rand.NewPCG(settings.Seed, 0x747261696e))}
	// Sorting first makes the result independent of the order of the rows.
	samples = data.Sorted().Experiments[0].Samples[0]
	samples = pick(samples, t.rng.Perm(len(samples.Values))[:min(len(samples.Values), MaxSamples)])
	if err = checkSpread(samples, data); err != nil {
		return nil, p, samples, err
	}
	t.pool = parallel.NewPool(settings.Threads)
	t.scratch = make([]workspace, t.pool.Workers())
	return t, p, samples, nil
}

// Takes reports whether a network takes data of this shape.
func Takes(data *dataset.Dataset) bool {
	return len(data.Fields) == 1 && len(data.Coordinates) == 2 && len(data.Experiments) == 1
}

func checkData(data *dataset.Dataset) error {
	if err := data.Validate(); err != nil {
		return err
	}
	switch {
	case !Takes(data):
		return fault.Input("a network takes one field along one space coordinate from one experiment, and the data has %s over %s from %d; on a full grid, use derivatives: weak",
			strings.Join(data.Fields, ", "), strings.Join(data.Coordinates, ", "), len(data.Experiments))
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
	terms, err := spec.Build(data.Fields, data.Coordinates[1:])
	if err != nil {
		return problem{}, err
	}
	if len(terms) > MaxTerms {
		return problem{}, fault.Input("the library has %d terms, and the limit is %d", len(terms), MaxTerms)
	}
	for _, term := range terms {
		if slices.ContainsFunc(term.Factors, func(f equation.Factor) bool { return f.Function != "" }) {
			return problem{}, fault.Input("a network takes no term such as %v; on a grid, derivatives: weak does", term)
		}
	}
	return problem{coordinates: data.Coordinates, left: equation.D(data.Fields[0], equation.Time, 1), terms: terms, required: spec.Required(terms)}, nil
}
