package training

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/nn"
	"github.com/deepmod-go/deepmod/sparsity"
)

// The paper's schedule, in epochs. An epoch is one step on all the training samples.
const (
	checkPeriod    = 25
	testPatience   = 2000
	testGain       = 1e-5
	selectPeriod   = 1000
	normPatience   = 5000
	normTolerance  = 1e-2
	maxPaperEpochs = 100_000
)

// A paperRun is the state of the published recipe.
type paperRun struct {
	*window
	menu      menu
	network   nn.Network
	optimiser *adam
	// fit is the mask, with its coefficients at the last check.
	fit   sparsity.Fit
	epoch int64
	// The coefficients' norm has stayed near steadyNorm since the epoch steadySince.
	steadyNorm  float64
	steadySince int64
	// history lacks the epochs that a journal has spared.
	history   []Check
	selection sparsity.Selection
}

// paper is the recipe of Tod, Both and Kusters. The referee has no say in its
// mask or its coefficients, and only adds the standard errors and the verdict.
func (t *trainer) paper(ctx context.Context, blank problem, records []record) (finding.Outcome, error) {
	r := t.newPaperRun(t.newWindow(blank.withRecord(records[0], byLargest, byLargest)))
	t.announce("training on the whole library")
	err := r.trainUntilStale(ctx)
	if err == nil {
		err = t.trainMasked(ctx, r, t.settings.Method)
	}
	if err != nil {
		return finding.Outcome{}, err
	}
	t.spread = 1
	return t.review(ctx, r, t.newWindow(blank.withRecord(records[0], toUnitRange, standardise)))
}

// trainMasked selects a mask and trains on it, in turn, until the coefficients settle.
func (t *trainer) trainMasked(ctx context.Context, r *paperRun, method sparsity.Method) (err error) {
	r.optimiser = newAdam(r.network.Weights) // its memory is of later weights than the best
	for first := true; err == nil && (first || t.allows(1) && !r.converged()); first = false {
		if err = r.selectMask(ctx, method.Estimator(sparsity.Stability{Pool: t.pool})); err == nil {
			until := r.epoch + selectPeriod
			if err = r.trainWhile(ctx, func(*loss) bool { return r.epoch < until && !r.converged() }); err == nil {
				t.announce("training on the mask", r.menu.equations(r.fit)...)
			}
		}
	}
	return err
}

func (t *trainer) newPaperRun(w *window) *paperRun {
	t.spread = stat.PopStdDev(w.values, nil)
	siren := nn.NewSiren(nn.Architecture{Inputs: len(w.at), Width: 65, Depth: 4, Outputs: 1}, w.rng)
	return &paperRun{
		window: w, network: siren, optimiser: newAdam(siren.Weights), menu: newMenu(t.libraries[0], w.problem), fit: sparsity.Fit{Support: t.libraries[0].All()},
	}
}

// layout takes the residual at the training samples. The last fifth are for testing.
func (r *paperRun) layout() layout {
	return layout{points: len(r.values) - r.heldOut(), atSamples: true}
}

// trainWhile trains on the mask, and asks at each check whether to go on. goOn may keep some state.
func (r *paperRun) trainWhile(ctx context.Context, goOn func(*loss) bool, state ...any) error {
	start := r.epoch
	l, err := r.train(ctx, r.network, stage{
		menu: r.menu.lawOf(r.fit).menu, throughFit: true, layout: r.layout(), optimiser: r.optimiser,
		readingWeights: make([]float64, len(r.values)), // those that are not rows are for testing
		state:          slices.Concat(state, r.optimiser.state(), []any{&r.steadyNorm, &r.steadySince}), isLong: true,
		weigh: func(l *loss, step int) bool {
			samples, residuals, _ := l.split(l.weights)
			fill(samples, 1/float64(l.points))
			fill(residuals, 1/float64(l.points))
			if r.epoch = start + int64(step); r.epoch%checkPeriod != 0 {
				return true
			}
			r.watchNorm(l)
			r.history = append(r.history, Check{int(r.epoch), meanSquare(l.misfit[l.points:]), r.fit.Support})
			return goOn(l)
		},
	})
	if err == nil {
		r.network, r.fit.Coefficients = l.network, l.coefficients
	}
	return err
}

// trainUntilStale trains until the test error stops falling, and goes back to where it was least.
func (r *paperRun) trainUntilStale(ctx context.Context) error {
	best, least, leastEpoch := r.network.Clone(), math.Inf(1), int64(0)
	err := r.trainWhile(ctx, func(l *loss) bool {
		if test := r.history[len(r.history)-1].TestError; test < least-testGain {
			copy(best.Flat, l.network.Flat)
			least, leastEpoch = test, r.epoch
		}
		return r.epoch < min(leastEpoch+testPatience, maxPaperEpochs)
	}, best.Flat, &least, &leastEpoch)
	r.network = best
	return err
}

// watchNorm follows the 1-norm of the coefficients, as they are for columns of unit norm.
func (r *paperRun) watchNorm(l *loss) {
	norm, columns := 0.0, l.sides[0].columns
	for j, coefficient := range l.coefficients {
		norm += math.Abs(coefficient) * floats.Norm(columns.Row(j), 2)
	}
	if norm /= floats.Norm(columns.Row(columns.Rows-1), 2); math.Abs(norm-r.steadyNorm) >= normTolerance {
		r.steadyNorm, r.steadySince = norm, r.epoch
	}
}

func (r *paperRun) converged() bool {
	return r.epoch >= min(r.steadySince+normPatience, maxPaperEpochs)
}

// selectMask runs the estimator on the network's own Θ.
func (r *paperRun) selectMask(ctx context.Context, estimator sparsity.Estimator) error {
	all := newRows(r.problem, r.network.Sizes, law{menu: r.menu}, r.layout(), r.pool)
	jets := make([]float64, all.tape.Size())
	all.tape.Forward(jets, r.network.Flat)
	all.evaluateTerms(jets)
	x, y := linalg.Design(all.sides[0].columns)
	selection, err := estimator.Select(ctx, x, y, r.rng)
	r.selection, r.fit = selection, sparsity.Fit{Support: selection.Support.With(r.menu.Required()...)}
	return err
}
