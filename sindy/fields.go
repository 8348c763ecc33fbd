package sindy

import (
	"math"
	"slices"

	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/patchwork"
)

// fittedFields returns each experiment's grids, which are smoothed when they are first needed.
func (p *problem) fittedFields() (fitted []finding.Fields) {
	// The less noise there is, the further the smoothing stays from the finest features.
	clearance := min(max(1.3*math.Pow(p.worstNoiseShare(), -1.0/6), 1.4), 3)
	grids, experiments, features, threads := p.grids, p.experiments, p.features, p.Threads // and not the problem, which holds far more
	for e := range slices.Max(experiments) + 1 {
		fitted = append(fitted, patchwork.New(p.coordinates, p.fields, func() (patches []patchwork.Patch) {
			pool := parallel.NewPool(threads)
			defer pool.Close()
			for i, g := range grids {
				if experiments[i] != e || slices.ContainsFunc(g.Axes, func(axis []float64) bool { return len(axis) < 2 }) {
					continue
				}
				var cutoffs []float64
				for _, feature := range features()[i] {
					cutoffs = append(cutoffs, clearance*math.Pi/feature)
				}
				patches = append(patches, patchwork.SmoothOn(pool, g, cutoffs))
			}
			return patches
		}))
	}
	return fitted
}
