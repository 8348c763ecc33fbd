package training

import (
	"math"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/library/spectrum"
)

// hasSensorNoise reports whether the data has correlated noise of a kind that no missing term gives. In
// space, a fit to the data alone leaves noise that runs along time and not along space, or the other way round.
func (v venue) hasSensorNoise() bool {
	for i, w := range v.grounds {
		n, ok := v.starts[i].(network)
		if !ok {
			return w.hasSlowSensor()
		}
		misfit := n.misfit(w)
		inTime, timeError := newHierarchy(w.problem, 1e-6).correlation(misfit)
		inSpace, spaceError := newHierarchy(w.problem, 1e6).correlation(misfit)
		if min(inTime, inSpace) < faintCorrelation && math.Abs(inTime-inSpace) > 0.05+4*math.Hypot(timeError, spaceError) {
			return true
		}
	}
	return false
}

// hasSlowSensor looks at one stretch of each time series. Splines would follow such noise, so their misfit cannot show it.
func (p *problem) hasSlowSensor() bool {
	for f := range p.fields {
		series := dataset.Samples{At: make([][]float64, 1)}
		for i := p.starts[f]; i < p.starts[f+1]; i++ {
			if p.stretchOf(i) == p.stretchOf(0) { // the readings are in a random order, so this is likely a long one
				series.At[0], series.Values = append(series.At[0], p.timeOf(i)), append(series.Values, p.values[i])
			}
		}
		alone := dataset.Dataset{Coordinates: p.coordinates, Fields: p.fields[f : f+1], Experiments: []dataset.Experiment{{Samples: []dataset.Samples{series}}}}
		if grids, ok := alone.Grids(); ok && spectrum.IsCorrelated(grids[0], 0) {
			return true
		}
	}
	return false
}
