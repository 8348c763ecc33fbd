package training

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// A network takes [MaxSamples] at most. So that every sample of a larger record counts, it is
// condensed to local means. A plain mean would flatten the field, so each is the first fit at
// its samples' centre, plus their mean distance from that fit.

// meanCount is about how many local means a field gets.
const meanCount = 8000

// canCondense reports whether there are samples to spare, and first fits that leave little but noise.
func (v venue) canCondense(data *dataset.Dataset) bool {
	spare := false
	for e, w := range v.grounds {
		n, ok := v.starts[e].(network)
		if !ok {
			return false
		}
		misfit := n.misfit(w)
		if pattern, _ := shared(misfit, w.neighbours); pattern > 0.1*meanSquare(misfit) {
			return false
		}
		spare = spare || slices.ContainsFunc(data.Experiments[e].Samples, func(s dataset.Samples) bool { return 2*len(s.Values) > 3*MaxSamples })
	}
	return spare && !data.HasDeviations()
}

// A condensation has a record of local means for each experiment.
type condensation struct {
	records []record
	// samples counts those of the field that has most, and noise is that of each field's own readings.
	samples int
	noise   []float64
}

func (t *trainer) condense(ctx context.Context, v venue) *condensation {
	t.announce("averaging nearby samples")
	c := &condensation{noise: make([]float64, len(t.data.Fields))}
	for e, w := range v.grounds {
		fit, boxes := v.starts[e].(network), boxesFor(w.problem)
		misfit, means := fit.misfit(w), make([]dataset.Samples, len(w.fields))
		for f, samples := range t.data.Experiments[e].Samples {
			sigma, count := math.Sqrt(meanSquare(w.of(f, misfit))), t.data.Count(f)
			means[f] = localMeans{fit, w.problem, f, boxes, 4 * sigma}.of(ctx, samples, t.pool)
			c.noise[f] = math.Hypot(c.noise[f], sigma*w.levels[f].Unit*math.Sqrt(float64(len(samples.Values))/float64(count)))
			c.samples = max(c.samples, count)
		}
		c.records = append(c.records, newRecord(means, t.rng))
		c.records[e].experiments = w.experiments
	}
	return c
}

// restore makes an outcome speak of the samples, and not of their means. c may be nil.
func (c *condensation) restore(outcome finding.Outcome) finding.Outcome {
	if c == nil {
		return outcome
	}
	for f := range outcome.Noise {
		noise := &outcome.Noise[f]
		noise.StdDev, noise.Share = c.noise[f], noise.Share*c.noise[f]/(noise.StdDev+1e-300)
	}
	outcome.Samples = c.samples
	return outcome
}

// boxes cut [-1, 1] into a number of parts along each coordinate.
type boxes int

// boxesFor returns enough for about meanCount of them to hold samples.
func boxesFor(p *problem) boxes {
	const most = 1 << 22
	parts := boxes(math.Pow(meanCount, 1/float64(len(p.at))))
	for ; math.Pow(float64(parts*5/4+1), float64(len(p.at))) < most; parts = parts*5/4 + 1 {
		taken := map[int]bool{}
		for i := range p.at[0] {
			taken[parts.indexOf(p.at, i)] = true
		}
		if 4*len(taken) > 3*min(meanCount, len(p.at[0])) {
			break
		}
	}
	return parts
}

func (b boxes) indexOf(at [][]float64, i int) (index int) {
	for _, coordinate := range at {
		index = index*int(b) + min(max(int((coordinate[i]+1)/2*float64(b)), 0), int(b)-1)
	}
	return index
}

// localMeans averages one field's samples. reach limits the pull of an outlier.
type localMeans struct {
	fit   network
	p     *problem
	field int
	boxes boxes
	reach float64
}

// of takes and returns samples in the data's own units. Each mean's deviation is in units of one sample's.
func (m localMeans) of(ctx context.Context, samples dataset.Samples, pool *parallel.Pool) dataset.Samples {
	const chunk = 4096
	level, n := m.p.levels[m.field], len(samples.Values)
	indices, misses := make([]int32, n), make([]float32, n)
	pool.Run((n+chunk-1)/chunk, func(_, task int) {
		if ctx.Err() != nil {
			return
		}
		from := task * chunk
		at := m.scaled(samples.At, from, min(from+chunk, n))
		for i, fitted := range m.fit.Jets(at)[m.field][0] {
			miss := samples.Values[from+i]/level.Unit - level.Offset - fitted
			indices[from+i], misses[from+i] = int32(m.boxes.indexOf(at, i)), float32(min(max(miss, -m.reach), m.reach)) //nolint:gosec // There are at most 2²² boxes.
		}
	})
	means, numbers := dataset.Samples{At: make([][]float64, len(samples.At))}, make([]int, slices.Max(indices)+1)
	var counts []float64
	for i, index := range indices {
		if numbers[index] == 0 {
			for c := range means.At {
				means.At[c] = append(means.At[c], 0)
			}
			means.Values, counts = append(means.Values, 0), append(counts, 0)
			numbers[index] = len(counts)
		}
		k := numbers[index] - 1
		for c, at := range samples.At {
			means.At[c][k] += at[i]
		}
		means.Values[k], counts[k] = means.Values[k]+float64(misses[i]), counts[k]+1
	}
	for _, sums := range means.At {
		floats.Div(sums, counts)
	}
	for k, fitted := range m.fit.Jets(m.scaled(means.At, 0, len(counts)))[m.field][0] {
		means.Values[k] = (fitted + means.Values[k]/counts[k] + level.Offset) * level.Unit
		means.Deviations = append(means.Deviations, 1/math.Sqrt(counts[k]))
	}
	return means
}

// scaled returns a run of points as the network takes them.
func (m localMeans) scaled(at [][]float64, from, to int) [][]float64 {
	points := newPoints(len(at), to-from)
	for c, axis := range m.p.axes {
		floats.AddConst(-axis.Offset, floats.ScaleTo(points[c], 1/axis.Unit, at[c][from:to]))
	}
	return points
}
