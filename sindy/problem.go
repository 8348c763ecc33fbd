package sindy

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/library/spectrum"
	"github.com/deepmod-go/deepmod/library/weak"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A problem is the data on its grids, in its own units, with the terms that may explain it.
type problem struct {
	Settings
	grids               []dataset.Grid
	fields, coordinates []string
	// experiments has the experiment of each grid.
	experiments []int
	// libraries has one for each order in time that may be tried.
	libraries []library.Library
	// points counts those of the data's grids, before any were left out.
	points int
	notes  []string
	// For each field: the readings' variance, their noise, and how many were replaced.
	variances []float64
	noise     []spectrum.Noise
	outliers  []int
	// reach is how many readings count for one, which is 1 unless they share their noise.
	reach []float64

	// features gives those of each grid. They, latest and held are the work so far, which [problem.restart] drops.
	features func() [][]float64
	latest   *weak.Library
	held     map[int]*contest

	pool *parallel.Pool
	rng  *rand.Rand
}

// shortestStretch has room for a test function of any order.
const shortestStretch = 15

func newProblem(data *dataset.Dataset, settings Settings, pool *parallel.Pool) (*problem, error) {
	if err := data.Validate(); err != nil {
		return nil, err
	}
	p := &problem{Settings: settings, fields: data.Fields, coordinates: data.Coordinates, pool: pool}
	p.rng, p.reach = rand.New(rand.NewPCG(settings.Seed, 0x73696e6479)), slices.Repeat([]float64{1}, len(p.fields))
	if slices.ContainsFunc(data.Experiments[0].Samples, func(s dataset.Samples) bool { return s.Deviations != nil }) {
		p.notes = append(p.notes, "On a grid, the stated standard deviations only weigh replicates. A network or splines weigh every sample by them.")
	}
	grids, ok := data.Grids()
	if !ok && len(data.Fields) > 1 {
		grids, ok = data.AtSharedTimes().Grids()
		p.notes = append(p.notes, "Times at which some field has no value were left out.")
	}
	switch {
	case !ok && len(data.Coordinates) == 1:
		return nil, fault.Input("derivatives: %s needs the fields at the same times, and they share none; use derivatives: spline", settings.Derivatives)
	case !ok:
		return nil, fault.Input("derivatives: %s needs a full grid, with every field at every place and time; "+
			"for scattered or missing samples, use derivatives: network", settings.Derivatives)
	}
	for e, g := range grids {
		p.points, p.grids = p.points+g.Size(), append(p.grids, g.Stretches(shortestStretch)...)
		p.experiments = append(p.experiments, slices.Repeat([]int{e}, len(p.grids)-len(p.experiments))...)
	}
	n := len(p.fields)
	p.variances, p.noise, p.outliers = make([]float64, n), make([]spectrum.Noise, n), make([]int, n)
	errs := make([]error, n)
	pool.Run(n, func(_, f int) { errs[f] = p.survey(f, slices.Contains(data.Inputs, p.fields[f])) })
	err := cmp.Or(errs...)
	if err != nil {
		return nil, err
	}
	p.restart()
	if p.libraries, err = settings.Library.Build(p.shapeOf(data)); err != nil {
		return nil, err
	}
	return p, p.libraries[0].CheckFinite(data)
}

// restart drops all that rests on the noise.
func (p *problem) restart() {
	grids, noise, threads := p.grids, slices.Clone(p.noise), p.Threads
	p.latest, p.held, p.features = nil, map[int]*contest{}, sync.OnceValue(func() (features [][]float64) {
		pool := parallel.NewPool(threads) // the fitted fields may ask after the problem's own has closed
		defer pool.Close()
		for _, g := range grids {
			features = append(features, spectrum.FeaturesOn(pool, g, noise))
		}
		return features
	})
}

// shapeOf takes the fields' sizes from the grids, which have no outliers and a fixed order.
func (p *problem) shapeOf(data *dataset.Dataset) library.Shape {
	tidy := *data
	tidy.Experiments = nil
	for _, g := range p.grids {
		var e dataset.Experiment
		for _, values := range g.Fields {
			e.Samples = append(e.Samples, dataset.Samples{At: g.Axes, Values: values})
		}
		tidy.Experiments = append(tidy.Experiments, e)
	}
	return library.ShapeOf(&tidy)
}

// survey replaces a field's gross outliers, and measures what is left. An input may have pulses.
func (p *problem) survey(f int, input bool) error {
	// The other fields are being surveyed meanwhile.
	grids := make([]dataset.Grid, len(p.grids))
	for i, g := range p.grids {
		grids[i] = dataset.Grid{Axes: g.Axes, Fields: g.Fields[f : f+1]}
	}
	spikes := 0
	mean, variance := moments(grids)
	// Each round lowers the spread, which shows the next largest.
	for before := math.Inf(1); !input && variance < 0.7*before && variance+mean*mean < 1e300; mean, variance = moments(grids) {
		known := spikes
		for _, g := range grids {
			spikes += spectrum.Despike(g, 0, math.Sqrt(variance))
		}
		if before = variance; spikes == known {
			break
		}
	}
	first := p.grids[0].Fields[f][0]
	varies := func(g dataset.Grid) bool {
		return slices.ContainsFunc(g.Fields[f], func(value float64) bool { return value != first })
	}
	switch {
	case input && !slices.ContainsFunc(p.grids, varies):
		return fault.Input("the input %s is constant (%g), so no term can tell its effect; leave it out of data.inputs", p.fields[f], first)
	case !slices.ContainsFunc(p.grids, varies):
		return fault.Input("the field %s is constant (%g, but for any outliers), so it has no equation to find", p.fields[f], first)
	case !(variance > 1e-40 && variance+mean*mean < 1e40):
		return fault.Input("the values of %s are too large or too small to take powers of; use other units", p.fields[f])
	}
	p.variances[f], p.noise[f], p.outliers[f] = variance, spectrum.NoiseOf(grids, 0), spikes
	return nil
}

// moments are those of the first field.
func moments(grids []dataset.Grid) (mean, variance float64) {
	var sizes, means, variances []float64
	for _, g := range grids {
		mean, variance := stat.PopMeanVariance(g.Fields[0], nil)
		sizes, means, variances = append(sizes, float64(g.Size())), append(means, mean), append(variances, variance)
	}
	mean, between := stat.PopMeanVariance(means, sizes)
	return mean, stat.Mean(variances, sizes) + max(between, 0)
}

// samples counts the grids' points.
func (p *problem) samples() (count int) {
	for _, g := range p.grids {
		count += g.Size()
	}
	return count
}

// split sorts a library's columns by whether they have a weak form. Transport terms count if they were asked for, or all are wanted.
func (p *problem) split(l library.Library, transport bool) (with, without library.Library) {
	places := l.Where(func(c library.Column) bool {
		return weak.Has(c.Term, p.fields, p.coordinates) || (transport || isAskedFor(c)) && weak.IsTransport(c.Term, p.fields, p.coordinates)
	})
	return l.Only(places), l.Only(sparsity.Support(l.All()).Without(places...))
}

func isAskedFor(c library.Column) bool { return c.Offered || c.Required }

// inWeakForm lists the libraries to try in turn: each order in time, without its transport terms and then with them.
func (p *problem) inWeakForm() (libraries []library.Library) {
	for _, l := range p.libraries {
		exact, _ := p.split(l, false)
		wider, _ := p.split(l, true)
		if len(exact.Columns) > 0 && len(wider.Columns) > len(exact.Columns) {
			libraries = append(libraries, exact)
		}
		libraries = append(libraries, wider)
	}
	return libraries
}

// isNoise reports whether there are enough samples to say that no field varies by more than its noise.
func (p *problem) isNoise() bool {
	// The estimate of the noise rests on some 20,000 samples at most, which are not independent.
	margin := 7 / math.Sqrt(float64(min(p.samples(), 20_000)))
	for f, variance := range p.variances {
		if variance > (1+margin)*p.noise[f].Variance {
			return false
		}
	}
	return p.samples() >= 100
}

func (p *problem) noiseFound() []finding.Noise {
	found := make([]finding.Noise, len(p.fields))
	for f, noise := range p.noise {
		found[f] = finding.Noise{Field: p.fields[f], StdDev: math.Sqrt(noise.Variance), Share: p.noiseShare(f), Outliers: p.outliers[f]}
	}
	return found
}

// noiseShare is a field's noise over its signal, in standard deviations.
func (p *problem) noiseShare(f int) float64 {
	return math.Sqrt(p.noise[f].Variance / max(p.variances[f]-p.noise[f].Variance, 0))
}

func (p *problem) worstNoiseShare() (worst float64) {
	for f := range p.fields {
		worst = max(worst, p.noiseShare(f))
	}
	return worst
}
