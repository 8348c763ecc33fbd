package training

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/spline"
)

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
