package training

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/deepmod-go/deepmod/internal/parallel"
)

// spikes marks the readings that stand far out from their neighbours, from the noise
// and from their field's own range. They would spoil the scaling and the first fit,
// before any surrogate could tell them from the field. An input may have pulses.
func (p *problem) spikes(rng *rand.Rand, pool *parallel.Pool) []bool {
	// Along one coordinate, a true peak may lift only one neighbour.
	trim, reach := 1, 3.0
	if len(p.coordinates) == 1 {
		trim, reach = 0, 4
	}
	departures, spreads := make([]float64, len(p.values)), make([]float64, len(p.values))
	for i, neighbours := range p.nearestReadings(rng, pool) {
		around := gather(p.values, neighbours)
		departures[i], spreads[i] = p.values[i]-middle(around), around[len(around)-1-trim]-around[trim]
	}
	marks := make([]bool, len(p.values))
	for f, input := range p.inputs {
		sorted := slices.Sorted(slices.Values(p.of(f, p.values)))
		n := len(sorted)
		limit := max(6*robustSigma(p.of(f, departures)), (sorted[n-1-n/25]-sorted[n/25])/2)
		for i := p.starts[f]; i < p.starts[f+1] && limit > 0 && !input; i++ {
			marks[i] = math.Abs(departures[i]) > max(limit, reach*spreads[i])
		}
	}
	return marks
}
