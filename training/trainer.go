package training

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// A trainer runs one discovery: it shares out the cores, and counts the steps.
type trainer struct {
	settings Settings
	pool     *parallel.Pool
	rng      *rand.Rand
	progress finding.Progress
	// work counts the steps of every window.
	work int
	// scratch is the memory that each worker linearises in.
	scratch []workspace
}

func (t *trainer) newWindow(p *problem) *window {
	return &window{
		problem: p, weights: slices.Repeat([]float64{1}, len(p.values)), unweighted: 1, neighbours: nearest(p.at, neighbourhood, t.rng),
		rng: rand.New(rand.NewPCG(t.rng.Uint64(), t.rng.Uint64())), pool: t.pool, step: t.step,
	}
}

// each runs a job on every window. One window gets all the cores, and several
// get one each. Their steps are counted as those of the one that took most.
func (t *trainer) each(windows []*window, job func(i int, w *window, scratch *workspace) error) error {
	if len(windows) == 1 {
		return job(0, windows[0], &t.scratch[0])
	}
	failures, steps := make([]error, len(windows)), make([]int, len(windows))
	t.pool.Run(len(windows), func(worker, i int) {
		w := windows[i]
		w.pool, w.step = nil, func() bool {
			steps[i]++
			return t.allows(steps[i])
		}
		failures[i] = job(i, w, &t.scratch[worker])
	})
	for range slices.Max(steps) {
		t.step()
	}
	t.work += (len(windows) - 1) * slices.Max(steps)
	return cmp.Or(failures...)
}

// allows reports whether the cap on steps leaves room for some more.
func (t *trainer) allows(steps int) bool {
	return t.settings.MaxSteps <= 0 || t.progress.Steps+steps <= t.settings.MaxSteps
}

// maxWork bounds a search that leads nowhere, to some 20 s on two cores.
const maxWork = 70000

// spent reports whether the search has to end with what it has.
func (t *trainer) spent() bool { return !t.allows(1) || t.work > maxWork }

// step counts a step if the cap allows it, and reports the progress now and then.
func (t *trainer) step() bool {
	if !t.allows(1) {
		return false
	}
	t.work++
	if t.progress.Steps++; t.progress.Steps%25 == 0 {
		t.report()
	}
	return true
}

// announce names a new stage, with the best equation so far if there is a new one.
func (t *trainer) announce(stage string, best ...equation.Equation) {
	t.progress.Stage = stage
	if best != nil {
		t.progress.Equations = best
	}
	t.report()
}

func (t *trainer) report() {
	if t.settings.Progress != nil {
		// Nobody knows the number of steps ahead, so the bar slows as it fills.
		steps := float64(t.progress.Steps)
		t.progress.Fraction = steps / (steps + float64(t.settings.Recipe.typicalSteps())/3)
		t.settings.Progress(t.progress)
	}
}
