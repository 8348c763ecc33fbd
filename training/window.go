package training

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/deepmod-go/deepmod/internal/parallel"
)

// A window is a part of the data that one surrogate fits. Usually it is a whole experiment.
type window struct {
	*problem
	// weights says how much each sample counts. Their mean is 1.
	weights []float64
	// unweighted turns each field's weighted variance of the noise into its mean variance.
	unweighted []float64
	// neighbours lists the readings of the same field that are nearest to each.
	neighbours [][]int
	rng        *rand.Rand
	pool       *parallel.Pool
	// step is called before each step, and returns false at the cap on steps.
	step func() bool
	// scratch belongs to the worker that has the window.
	scratch *workspace
	// work is what the trainer has yet to count.
	work    float64
	journal Journal
	// meanSquare is the latest misfit's, for the report of progress alone.
	meanSquare float64
}

func (w *window) clone() *window {
	clone := *w
	clone.weights, clone.unweighted = slices.Clone(w.weights), slices.Clone(w.unweighted)
	return &clone
}

// scaleAt is the factor on a reading's misfit, such that the squares add up to a weighted mean.
func (w *window) scaleAt(reading int) float64 {
	return math.Sqrt(w.weights[reading] / float64(len(w.values)))
}

func (t *trainer) newWindow(p *problem) *window {
	w := &window{problem: p, weights: slices.Repeat([]float64{1}, len(p.values)), unweighted: slices.Repeat([]float64{1}, len(p.fields))}
	w.neighbours = p.nearestReadings(t.rng, t.pool)
	w.rng, w.pool, w.step = rand.New(rand.NewPCG(t.rng.Uint64(), t.rng.Uint64())), t.pool, t.step
	w.journal, t.watched = t.settings.Journal, w
	return w
}
