// Package training finds equations by fitting a network, or splines, to the data and to a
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

// A Surrogate is a kind of smooth function that stands in for the fields.
type Surrogate string

const (
	// Network is a sine network, and takes any data.
	Network Surrogate = "network"
	// Splines take time series, of any length.
	Splines Surrogate = "spline"
)

const (
	// MinSamples is the fewest samples that a network takes of a field in an experiment.
	MinSamples = 100
	// MinSeries is the fewest that splines take of a field in all.
	MinSeries = 12
	// MaxSamples is the most that a surrogate is fitted to. More are averaged locally, or else thinned at random.
	MaxSamples = 20000
	// maxPaperTerms is the size of the largest library for the paper's recipe, which trains on all of it.
	maxPaperTerms = 200
)

// Settings control a discovery.
type Settings struct {
	Recipe Recipe
	// Surrogate is [Network] if it is empty.
	Surrogate Surrogate
	Library   library.Spec
	Method    sparsity.Method
	// MaxSteps caps the optimiser's steps, and Threads the cores. Zero means no cap.
	MaxSteps, Threads int
	Seed              uint64
	// Progress and Journal may be nil.
	Progress func(finding.Progress)
	Journal  Journal
	// OnMisfit, if set, is called when the likeliest mask leaves a misfit that the surrogates
	// are not to blame for, before the long search for a better one. An error ends the run.
	OnMisfit func() error
}

// Run finds the equations that the data obeys.
func Run(ctx context.Context, data *dataset.Dataset, settings Settings) (finding.Outcome, error) {
	if err := data.Validate(); err != nil {
		return finding.Outcome{}, err
	}
	// Sorting first makes the result independent of the order of the rows.
	data = data.Sorted()
	var notes []string
	if means := meansOfReplicates(data); means != nil && settings.Recipe == Auto {
		data, notes = means, []string{"Replicates were averaged. The samples and the noise are those of their means."}
	}
	t, p, records, err := prepare(data, settings)
	if err != nil {
		return finding.Outcome{}, err
	}
	defer t.pool.Close()
	recipe, ok := map[Recipe]func(context.Context, problem, []record) (finding.Outcome, error){Auto: t.auto, Paper: t.paper}[settings.Recipe]
	if !ok {
		return finding.Outcome{}, fault.Input("unknown recipe %q; use %s or %s", settings.Recipe, Auto, Paper)
	}
	outcome, err := recipe(ctx, p, records)
	outcome.Notes = append(outcome.Notes, notes...)
	given := 0
	for f := range data.Fields {
		used := 0
		for _, r := range records {
			used += len(r.of(f, r.values))
		}
		outcome.Samples, given = max(outcome.Samples, used), max(given, data.Count(f))
	}
	if outcome.Steps = t.progress.Steps; outcome.Samples < given {
		outcome.Notes = append(outcome.Notes, fmt.Sprintf("The fit took %d of the %d samples: at most %d at random, and none from a very short stretch. On a full grid, derivatives: weak takes them all.",
			outcome.Samples, given, MaxSamples))
	}
	return outcome, err
}

// prepare takes valid, sorted data. It returns a trainer, whose pool must be closed, with the samples to use.
func prepare(data *dataset.Dataset, settings Settings) (t *trainer, p problem, records []record, err error) {
	if err = settings.Method.Validate(); err != nil {
		return nil, p, nil, err
	}
	t = &trainer{settings: settings, data: data, rng: rand.New(rand.NewPCG(settings.Seed, 0x747261696e))}
	shape := library.ShapeOf(data)
	shape.FewSnapshots = settings.Recipe == Auto && hasFewSnapshots(data)
	if t.libraries, err = settings.Library.Build(shape); err != nil {
		return nil, p, nil, err
	}
	if err = cmp.Or(t.checkSettings(data), t.libraries[0].CheckFinite(data)); err != nil {
		return nil, p, nil, err
	}
	p = problem{coordinates: data.Coordinates, fields: data.Fields}
	for _, field := range data.Fields {
		p.inputs = append(p.inputs, slices.Contains(data.Inputs, field))
	}
	experiments, fewest := data.Experiments, MinSamples
	if settings.Surrogate == Splines {
		experiments, fewest = []dataset.Experiment{{Samples: stretchesOf(experiments)}}, MinSeries
	}
	readings := 0
	for e, experiment := range experiments {
		records = append(records, newRecord(experiment.Samples, t.rng))
		records[e].experiments = settings.Surrogate.experimentsOf(data, e)
		readings += len(records[e].values)
		if err = p.check(records[e], fewest); err != nil && len(experiments) > 1 {
			err = fault.Input("experiment %d: %w", e+1, err)
		}
		if err != nil {
			return nil, p, nil, err
		}
	}
	t.pool, t.budget = parallel.NewPool(settings.Threads), budgetFor(readings)
	t.scratch = make([]workspace, t.pool.Workers())
	return t, p, records, nil
}

func (t *trainer) checkSettings(data *dataset.Dataset) error {
	l := t.libraries[0]
	switch {
	case t.settings.Surrogate == Splines && len(data.Coordinates) > 1:
		return fault.Input("derivatives: %s takes time series, and this data has the space %s", Splines, strings.Join(data.Coordinates[1:], ", "))
	case t.settings.Recipe != Paper:
		return nil
	case !l.IsLine() || len(data.Experiments) > 1:
		return fault.Input("the recipe %s takes one field along one space coordinate from one experiment, and the data has %s over %s from %d",
			Paper, strings.Join(data.Fields, ", "), strings.Join(data.Coordinates, ", "), len(data.Experiments))
	case len(l.Columns) > maxPaperTerms:
		return fault.Input("the library has %d terms, and the limit of the recipe %s is %d", len(l.Columns), Paper, maxPaperTerms)
	case l.Where(func(c library.Column) bool { return c.Sign != 0 || c.Value != nil }) != nil:
		return fault.Input("the recipe %s takes no fixed value and no sign", Paper)
	}
	return nil
}

// check makes sure that there is enough to differentiate.
func (p problem) check(r record, fewest int) error {
	const needed = 3
	for f, field := range p.fields {
		switch values := r.of(f, r.values); {
		case len(values) < fewest && len(r.at) > len(p.coordinates):
			return fault.Input("too few samples: %s needs at least %d, in stretches of %d different times or more, and has %d", field, fewest, fewestInStretch, len(values))
		case len(values) < fewest:
			return fault.Input("too few samples: %s has %d, and at least %d are needed", field, len(values), fewest)
		case floats.Min(values) == floats.Max(values) && !p.inputs[f]:
			return fault.Input("the field %s is constant (%g everywhere), so it has no equation to find", field, values[0])
		}
	}
	for c, coordinate := range p.coordinates {
		if n := len(slices.Compact(slices.Sorted(slices.Values(r.at[c])))); n < needed {
			return fault.Input("too few values of %s: there are %d, and at least %d are needed", coordinate, n, needed)
		}
	}
	return nil
}
