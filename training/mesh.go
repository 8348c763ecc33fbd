package training

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/spline"
)

// Time series are held in one window, as stretches that have a spline each. A place's second
// entry is the number of its stretch, times enough to keep neighbours within one.
const stretchGap = 1e3

// fewestInStretch is the fewest readings of each field that make a stretch worth having.
const fewestInStretch = 5

// stretchesOf cuts experiments wherever a gap is far longer than the steps around it.
// It returns each field's samples in all the stretches.
func stretchesOf(experiments []dataset.Experiment) []dataset.Samples {
	all, count := make([]dataset.Samples, len(experiments[0].Samples)), 0
	for f := range all {
		all[f].At = make([][]float64, 2)
	}
	for _, e := range experiments {
		var times []float64
		for _, s := range e.Samples {
			times = append(times, s.At[0]...)
		}
		slices.Sort(times)
		times = slices.Compact(times)
		for _, g := range (dataset.Grid{Axes: [][]float64{times}, Fields: [][]float64{times}}).Stretches(fewestInStretch) {
			spans := make([][2]int, len(all))
			enough := len(g.Axes[0]) > 0
			for f := 0; enough && f < len(all); f++ {
				at := e.Samples[f].At[0]
				spans[f][0], _ = slices.BinarySearch(at, g.Axes[0][0])
				spans[f][1], _ = slices.BinarySearch(at, math.Nextafter(slices.Max(g.Axes[0]), math.Inf(1)))
				enough = len(slices.Compact(slices.Clone(at[spans[f][0]:spans[f][1]]))) >= fewestInStretch
			}
			for f := 0; enough && f < len(all); f++ {
				from, to := spans[f][0], spans[f][1]
				all[f].At[0], all[f].Values = append(all[f].At[0], e.Samples[f].At[0][from:to]...), append(all[f].Values, e.Samples[f].Values[from:to]...)
				all[f].At[1] = append(all[f].At[1], slices.Repeat([]float64{stretchGap * float64(count)}, to-from)...)
			}
			if enough {
				count++
			}
		}
	}
	return all
}

// withoutStarved drops the stretches that thinning, or the loss of spikes, has left with too few times
// of some field, and numbers the others anew.
func (r record) withoutStarved() record {
	const fewest = 3
	type key struct{ stretch, field int }
	times, starved := map[key][]float64{}, map[int]bool{}
	stretchOf := func(place int) int { return int(r.at[1][place] / stretchGap) }
	for f := range r.fieldCount() {
		for _, place := range r.of(f, r.places) {
			k, t := key{stretchOf(place), f}, r.at[0][place]
			if len(times[k]) < fewest && !slices.Contains(times[k], t) {
				times[k] = append(times[k], t)
			}
		}
	}
	numbers, kept := make([]float64, int(floats.Max(r.at[1])/stretchGap)+1), 0.0
	for s := range numbers {
		for f := range r.fieldCount() {
			starved[s] = starved[s] || len(times[key{s, f}]) < fewest
		}
		if numbers[s] = kept * stretchGap; !starved[s] {
			kept++
		}
	}
	dropped := make([]bool, len(r.values))
	for i, place := range r.places {
		dropped[i] = starved[stretchOf(place)]
	}
	r = r.without(dropped)
	for place := range r.at[1] {
		r.at[1][place] = numbers[stretchOf(place)]
	}
	return r
}

func (p *problem) stretchOf(reading int) int { return int(p.at[1][p.places[reading]] / stretchGap) }

func (p *problem) timeOf(reading int) float64 { return p.at[0][p.places[reading]] }

// smooth fits splines to the data alone.
func (w *window) smooth() dataFit {
	count := int(floats.Max(w.at[1])/stretchGap) + 1
	times, values := make([][][]float64, count), make([][][]float64, count)
	for s := range count {
		times[s], values[s] = make([][]float64, len(w.fields)), make([][]float64, len(w.fields))
	}
	for f := range w.fields {
		for i := w.starts[f]; i < w.starts[f+1]; i++ {
			s := w.stretchOf(i)
			times[s][f], values[s][f] = append(times[s][f], w.timeOf(i)), append(values[s][f], w.values[i])
		}
	}
	curves, pooled := make([]spline.Curve, count*len(w.fields)), make([]float64, len(w.fields))
	smoothAll := func(fewerThan int) (variances []float64) {
		variances = make([]float64, len(curves))
		w.pool.Run(len(curves), func(_, k int) {
			if s, f := k/len(w.fields), k%len(w.fields); len(times[s][f]) < fewerThan {
				all := slices.Concat(times[s]...)
				curves[k], variances[k] = spline.Smooth(times[s][f], values[s][f], floats.Min(all), floats.Max(all), pooled[f])
			}
		})
		return variances
	}
	heldOut := 0.0
	for k, variance := range smoothAll(math.MaxInt) {
		s, f := k/len(w.fields), k%len(w.fields)
		pooled[f] += variance * float64(len(times[s][f])) / float64(len(w.of(f, w.values)))
		heldOut += variance * float64(len(times[s][f])) / float64(len(w.values))
	}
	// A short stretch cannot tell noise from signal by itself.
	smoothAll(MinSamples)
	stretches, knots := slices.Collect(slices.Chunk(curves, len(w.fields))), make([]spline.Knots, count)
	for s, fields := range stretches {
		knots[s] = knotsFor(fields, len(times[s][0]))
	}
	c := newCurves(w.problem, stretches, knots)
	fit := dataFit{surrogate: c, heldOut: heldOut, misfit: floats.SubTo(make([]float64, len(w.values)), c.atReadings(w.problem), w.values)}
	fit.signal = -float64(len(w.values)) * math.Log(fit.heldOut) / 2

	length := floats.Sum(c.lengths)
	for f := range w.fields {
		slopes := c.atPoints(f, 1)
		w.tempo = max(w.tempo, math.Sqrt(floats.Dot(floats.MulTo(slopes, slopes, slopes), c.lengths)/length))
	}
	// The equations hold over about as many oscillations as in a network's window.
	w.horizon = 8 / w.tempo
	return fit
}

// A mesh is the knots that all the fields share, with the B-splines at the readings and at the points.
type mesh struct {
	knots []spline.Knots
	// firsts has the first B-spline of each stretch, and last their number.
	firsts   []int
	readings []spline.Row
	// The points stand for some lengths of time. rows has an entry for each order of derivative.
	times, lengths []float64
	rows           [3][]spline.Row
}

// A piece has two points. Those at the ends have more B-splines than the others, and need more to hold them.
const atEnds = 5

func newMesh(p *problem, knots []spline.Knots) *mesh {
	m := &mesh{knots: knots, firsts: []int{0}}
	rowAt := func(s int, t float64, order int) spline.Row {
		row := knots[s].At(t, order)
		row.First += m.firsts[s]
		return row
	}
	for s, k := range knots {
		times, lengths := k[:2].Nodes(atEnds)
		for _, part := range []struct {
			knots spline.Knots
			each  int
		}{{k[1 : len(k)-1], 2}, {k[len(k)-2:], atEnds}} {
			more, longer := part.knots.Nodes(part.each)
			times, lengths = append(times, more...), append(lengths, longer...)
		}
		m.firsts, m.times, m.lengths = append(m.firsts, m.firsts[s]+k.Size()), append(m.times, times...), append(m.lengths, lengths...)
		for order := range m.rows {
			for _, t := range times {
				m.rows[order] = append(m.rows[order], rowAt(s, t, order))
			}
		}
	}
	for i := range p.values {
		m.readings = append(m.readings, rowAt(p.stretchOf(i), p.timeOf(i), 0))
	}
	return m
}

// knotsFor spaces knots by how sharply some curves turn: about ten to an oscillation.
func knotsFor(curves []spline.Curve, readings int) spline.Knots {
	const fewestPieces, spacing = 8, 0.6
	finest := slices.MaxFunc(curves, func(a, b spline.Curve) int { return len(a.Knots) - len(b.Knots) }).Knots
	middles, lengths := finest.Nodes(1)
	rates := make([]float64, len(middles))
	for i, t := range middles {
		for _, c := range curves {
			rates[i] = max(rates[i], math.Cbrt(math.Abs(c.At(t, 3))))
		}
	}
	// Quiet parts keep some knots, and a sharp turn lends its own to its neighbours.
	least, needs := 0.5*floats.Dot(rates, lengths)/floats.Sum(lengths)+1e-9, make([]float64, len(rates))
	for i := range rates {
		needs[i] = max(floats.Max(rates[max(i-1, 0):min(i+2, len(rates))]), least) * lengths[i] / spacing
	}
	return finest.Spread(needs, min(int(floats.Sum(needs)), 2*readings)+fewestPieces)
}

// split halves the pieces that have a point whose square is above a limit, and their neighbours.
func (m *mesh) split(squares []float64, limit float64) (finer []spline.Knots) {
	first := 0
	for _, knots := range m.knots {
		pieces := len(knots) - 1
		inner := squares[first+atEnds:][:2*(pieces-2)]
		own := spline.Knots{knots[0]}
		for i := range pieces {
			if floats.Max(inner[min(max(2*i-4, 0), len(inner)-1):min(2*i+2, len(inner))]) > limit {
				own = append(own, knots[i]/2+knots[i+1]/2)
			}
			own = append(own, knots[i+1])
		}
		finer, first = append(finer, own), first+len(inner)+2*atEnds
	}
	return finer
}
