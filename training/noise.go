package training

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/deepmod-go/deepmod/finding"
)

// smallMisfit is the variance below which a misfit may be a young network's own.
const smallMisfit = 4e-4

// quantumOf returns the least gap between unequal values of unit variance. Values
// with only a few levels are taken for a field that jumps, not for a coarse reading.
func quantumOf(values []float64) float64 {
	const coarsest = 0.75
	levels, gap := slices.Compact(slices.Sorted(slices.Values(values))), math.Inf(1)
	for i := 1; i < len(levels); i++ {
		gap = min(gap, levels[i]-levels[i-1])
	}
	if gap > coarsest {
		return 0
	}
	return gap
}

// roundingPattern returns the part of a field's weighted misfit that rounding to its
// quantum may leave as a pattern. Noise that comes before the rounding scrambles it.
func (w *window) roundingPattern(f int, misfit float64) float64 {
	rounding := w.quanta[f] * w.quanta[f] / 12 * stat.Mean(w.of(f, w.weights), nil)
	return rounding * math.Exp(min(1-misfit/(rounding+1e-30), 0))
}

// noise estimates each field's noise, from the best trial's misfit.
func (c *contest) noise() (all []finding.Noise) {
	for f, field := range c.windows[0].fields {
		var variance float64
		var values []float64
		for i, w := range c.windows {
			// In the first window's units, so that no square overflows.
			a, level, first := c.best.accounts[i], w.levels[f], c.windows[0].levels[f]
			ratio := level.Unit / first.Unit
			// The surrogate may take up far more of one field's noise than of another's.
			unabsorbed := c.best.parts[i].unabsorbed
			own := a.fields[f] * stat.Mean(unabsorbed, nil) / (unabsorbed[f] + 1e-300)
			variance += max(a.total-max(a.discrepancy-a.rounding, 0), 0) * own * w.unweighted[f] * ratio * ratio * float64(len(w.of(f, w.values)))
			for _, value := range w.of(f, w.values) {
				values = append(values, (value+level.Offset)*ratio)
			}
		}
		variance /= float64(len(values))
		all = append(all, finding.Noise{
			Field: field, StdDev: math.Sqrt(variance) * c.windows[0].levels[f].Unit, Outliers: c.outliers[f],
			Share: math.Sqrt((variance + 1e-300) / max(stat.PopVariance(values, nil)-variance, 0)),
		})
	}
	return all
}
