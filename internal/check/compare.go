package check

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// enoughSamples of a field give the error to within 2% of itself.
const enoughSamples = 2000

// A gauge is what one field's simulation is measured against.
type gauge struct {
	field int
	noise finding.Noise
	// scale is the field's standard deviation without noise.
	scale float64
}

func (c *checker) gauge() {
	for _, e := range c.outcome.Equations {
		g := gauge{field: slices.Index(c.data.Fields, e.LHS.Field)}
		if at := slices.IndexFunc(c.outcome.Noise, func(n finding.Noise) bool { return n.Field == e.LHS.Field }); at >= 0 {
			g.noise = c.outcome.Noise[at]
		}
		if g.scale = g.noise.StdDev / g.noise.Share; !(g.scale > 0) || math.IsInf(g.scale, 0) {
			var values []float64
			for _, experiment := range c.data.Experiments {
				values = append(values, some(experiment.Samples[g.field], enoughSamples, nil).Values...)
			}
			slices.Sort(values)
			g.scale = cmp.Or(stat.PopStdDev(values, nil), 1)
		}
		c.gauges, c.noise = append(c.gauges, g), max(c.noise, g.noise.StdDev/g.scale)
	}
}

// some returns about as many samples as are wanted, less those outside a box, which may be nil.
// It picks them by their places, so that their order does not matter.
func some(s dataset.Samples, wanted float64, within *finding.Box) dataset.Samples {
	picked, limit := dataset.Samples{At: make([][]float64, len(s.At))}, wanted/float64(len(s.Values))*(1<<32)
	for i, value := range s.Values {
		var hash uint64
		for _, at := range s.At {
			hash = (hash ^ math.Float64bits(at[i])) * 0x9e3779b97f4a7c15
			hash ^= hash >> 32
		}
		keep := float64(hash*0xbf58476d1ce4e5b9>>32) < limit
		for c := 0; keep && within != nil && c < len(s.At); c++ {
			keep = s.At[c][i] >= within.Low[c] && s.At[c][i] <= within.High[c]
		}
		if keep {
			picked.Values = append(picked.Values, value)
			for c, at := range s.At {
				picked.At[c] = append(picked.At[c], at[i])
			}
		}
	}
	return picked
}

// freeBox holds all that was simulated of an experiment, without the edges that the fit gave.
// It also returns the share of the experiment's time that it takes.
func freeBox(trials []*trial, experiment int) (box *finding.Box, share float64) {
	first, last := math.Inf(1), math.Inf(-1)
	for _, t := range trials {
		if t.experiment != experiment {
			continue
		}
		if first, last = min(first, t.box[0].From), max(last, t.box[0].To); t.legs == nil {
			continue
		}
		if box == nil {
			box = &finding.Box{Low: slices.Repeat([]float64{math.Inf(1)}, len(t.box)), High: slices.Repeat([]float64{math.Inf(-1)}, len(t.box))}
		}
		for c := range t.box {
			low, high := t.track.Free(c)
			if c == 0 {
				low, high = t.track.Grid[0].At(t.lead()), t.track.Grid[0].At(t.legs[len(t.legs)-1].Last)
			}
			box.Low[c], box.High[c] = min(box.Low[c], low), max(box.High[c], high)
		}
	}
	if box == nil {
		return nil, 0
	}
	return box, (box.High[0] - box.Low[0]) / (last - first)
}

// A triple is a sample, with the fit and the simulation there.
type triple struct{ data, fit, simulation float64 }

// compare measures each field's simulation against the data.
func (c *checker) compare(simulated []finding.Fields, trials []*trial) (found []finding.SimulationError, err error) {
	pool := parallel.NewPool(c.threads)
	defer pool.Close()
	// Picking takes a pass over all the samples.
	picked := parallel.Map(pool, c.gauges, func(g gauge) []dataset.Samples {
		each := make([]dataset.Samples, len(c.data.Experiments))
		for e, experiment := range c.data.Experiments {
			if box, share := freeBox(trials, e); box != nil {
				all := experiment.Samples[g.field]
				each[e] = some(all, enoughSamples*float64(len(all.Values))/float64(c.data.Count(g.field))/share, box)
			}
		}
		return each
	})
	for k, g := range c.gauges {
		var triples []triple
		d, count := equation.Derivative{Field: c.data.Fields[g.field]}, float64(c.data.Count(g.field))
		for e, samples := range picked[k] {
			if len(samples.Values) == 0 {
				continue
			}
			fit, err := c.outcome.Fitted[e].At(d, samples.At)
			if err != nil {
				return nil, err
			}
			simulation, err := simulated[e].At(d, samples.At)
			if err != nil {
				return nil, err
			}
			for i, value := range samples.Values {
				if !math.IsNaN(fit[i] + simulation[i]) {
					triples = append(triples, triple{value, fit[i], simulation[i]})
				}
			}
		}
		// The outliers are those furthest from the fit. Sorting also fixes the order of the sums.
		slices.SortFunc(triples, func(a, b triple) int {
			return cmp.Or(cmp.Compare(math.Abs(a.data-a.fit), math.Abs(b.data-b.fit)), cmp.Compare(a.simulation, b.simulation), cmp.Compare(a.data, b.data))
		})
		if triples = triples[:len(triples)-min(int(math.Ceil(float64(len(triples)*g.noise.Outliers)/count)), len(triples))]; len(triples) > 0 {
			found = append(found, g.measure(d.Field, triples))
		}
	}
	return found, nil
}

func (g gauge) measure(field string, triples []triple) finding.SimulationError {
	var fromData, fromFit float64
	for _, t := range triples {
		miss, drift := (t.simulation-t.data)/g.scale, (t.simulation-t.fit)/g.scale
		fromData, fromFit = fromData+miss*miss/float64(len(triples)), fromFit+drift*drift/float64(len(triples))
	}
	share := math.Sqrt(fromData)
	return finding.SimulationError{Field: field, RMS: share * g.scale, Share: share, Noise: g.noise.StdDev / g.scale, FromFit: math.Sqrt(fromFit)}
}
