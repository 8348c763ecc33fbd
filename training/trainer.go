package training

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/library"
)

// A trainer runs one discovery: it shares out the cores, and counts the steps.
type trainer struct {
	settings Settings
	// data is sorted.
	data *dataset.Dataset
	// libraries has one for each order in time that may be tried.
	libraries   []library.Library
	triedSecond bool
	pool        *parallel.Pool
	rng         *rand.Rand
	progress    finding.Progress
	// watched is the window that takes steps on its own. spread is the fields' standard deviation, as they are stored.
	watched *window
	spread  float64
	// work adds up that of every window, in units of a step on 2000 samples. budget bounds it.
	work, budget float64
	// scratch is the memory that each worker linearises in.
	scratch []workspace
}

// each runs a job on every window. Several run side by side, and the cores that have
// none left help the rest. Their steps are counted as those of the one that took most.
func (t *trainer) each(windows []*window, job func(i int, w *window) error) error {
	for _, w := range windows {
		w.journal = t.settings.Journal
	}
	if len(windows) == 1 {
		windows[0].scratch, t.watched = &t.scratch[0], windows[0]
		defer t.collect(windows)
		return job(0, windows[0])
	}
	failures, histories := make([]error, len(windows)), make([][]float64, len(windows))
	t.pool.Run(len(windows), func(worker, i int) {
		w := windows[i]
		w.scratch, w.pool, w.step = &t.scratch[worker], t.pool.Within(worker), func() bool {
			histories[i] = append(histories[i], w.meanSquare)
			return t.allows(len(histories[i]))
		}
		failures[i] = job(i, w)
		w.pool = t.pool
	})
	for step := range len(slices.MaxFunc(histories, func(a, b []float64) int { return len(a) - len(b) })) {
		sum := 0.0
		for i, w := range windows {
			if step < len(histories[i]) {
				sum += histories[i][step]
			} else {
				sum += w.meanSquare
			}
		}
		t.count(sum / float64(len(windows)))
	}
	t.collect(windows)
	return cmp.Or(failures...)
}

func (t *trainer) collect(windows []*window) {
	for _, w := range windows {
		t.work, w.work = t.work+w.work, 0
	}
}

// allows reports whether the cap on steps leaves room for some more.
func (t *trainer) allows(steps int) bool {
	return t.settings.MaxSteps <= 0 || t.progress.Steps+steps <= t.settings.MaxSteps
}

// budgetFor bounds a search that leads nowhere: on two cores, to some 20 s for 2000 readings and 80 s for the most.
func budgetFor(readings int) float64 { return 70000 * min(0.85+float64(readings)/12000, 4) }

// spent reports whether the search has to end with what it has.
func (t *trainer) spent() bool { return !t.allows(1) || t.work > t.budget }

// step counts a step of the watched window.
func (t *trainer) step() bool { return t.count(t.watched.meanSquare) }

// count counts a step if the cap allows it, and reports the progress now and then.
func (t *trainer) count(meanSquare float64) bool {
	if !t.allows(1) {
		return false
	}
	t.progress.Misfit = math.Sqrt(meanSquare) / cmp.Or(t.spread, 1)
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
