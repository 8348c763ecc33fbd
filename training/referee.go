package training

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A referee compares masks by how well they let the networks fit the data. The
// residual cannot do that: a network bends until even a wrong equation holds.
type referee struct {
	windows []*window
	// search has the terms' costs, each with a typical Occam penalty.
	search sparsity.Search
	trials []*trial
	best   *trial
}

// exhausted is the number of rounds of a mask that training no longer improves.
const exhausted = math.MaxInt32

func newReferee(windows []*window) *referee {
	costs := judge.SearchCosts(windows[0].terms, func(string) float64 { return windows[0].offset })
	return &referee{windows: windows, search: sparsity.Search{
		Variance: 1, Costs: costs, Require: windows[0].required, MaxColumns: judge.MaxMask, Beam: 8,
	}}
}

// cost adds up the prior costs of a mask's terms.
func (r *referee) cost(support sparsity.Support) float64 { return judge.Cost(r.search, support) }

func (r *referee) windowed() bool { return len(r.windows) > 1 }

// samples counts the samples in all the windows.
func (r *referee) samples() int {
	count := 0
	for _, w := range r.windows {
		count += len(w.values)
	}
	return count
}

// length counts a mask's terms, apart from those that the user requires.
func (r *referee) length(support sparsity.Support) int { return len(support) - len(r.search.Require) }

// record takes in a trial. Of two with the same mask, it keeps the one that fits better.
func (r *referee) record(t *trial) {
	t.rounds = 1
	at := slices.IndexFunc(r.trials, func(old *trial) bool { return slices.Equal(old.Support, t.Support) })
	r.trials = append(r.trials, t)
	if at >= 0 {
		old := r.trials[at]
		old.rounds++
		t.rounds = old.rounds
		// The newer one has settled further, so it may fit a little worse by chance.
		if r.chi2(t) < r.chi2(old)+10 {
			r.trials[at] = t
		} else {
			old.rounds = exhausted // another round would start from the same place
		}
		r.trials = r.trials[:len(r.trials)-1]
	}
	r.best = slices.MinFunc(r.trials, func(a, b *trial) int { return cmp.Compare(r.score(a), r.score(b)) })
}

// trialOf returns the trial of a mask, or nil.
func (r *referee) trialOf(support sparsity.Support) *trial {
	for _, t := range r.trials {
		if slices.Equal(t.Support, support) {
			return t
		}
	}
	return nil
}

// chi2 measures a trial's misfit against the least unit of any trial.
func (r *referee) chi2(t *trial) float64 {
	sum := 0.0
	for i, a := range t.accounts {
		unit := a.unit()
		for _, other := range r.trials {
			unit = min(unit, other.accounts[i].unit())
		}
		sum += a.total / unit
	}
	return sum
}

func (r *referee) score(t *trial) float64 {
	return r.chi2(t) + r.cost(t.Support) + t.occam(t.Fit)
}

// measured returns a trial as a candidate beside the best one.
func (r *referee) measured(t *trial) judge.Candidate {
	return judge.Candidate{Fit: t.Fit, Chi2: r.chi2(t) - r.chi2(r.best), Score: r.score(t) - r.score(r.best)}
}

// predict scores a mask on a trial's linearisation, relative to a fit there.
func (r *referee) predict(at *trial, reference sparsity.Fit, support sparsity.Support) judge.Candidate {
	fit := at.problem.Fit(support)
	chi2 := fit.Residual - reference.Residual
	return judge.Candidate{Fit: fit, Chi2: chi2, Score: chi2 + r.cost(support) - r.cost(reference.Support) + at.occam(fit) - at.occam(reference)}
}

// selection runs an estimator on a trial's rows, where the noise is the measurements' own.
func (r *referee) selection(ctx context.Context, method sparsity.Method, at *trial, rng *rand.Rand) (sparsity.Selection, error) {
	x, y := linalg.Design(at.pooled(r.windows))
	return method.Proposer(sparsity.Stability{MaxColumns: judge.MaxMask + 2}, r.search.Costs).Select(ctx, x, y, rng)
}

// shortlist improves some masks on a trial's linearisation. It returns the best, in order.
func (r *referee) shortlist(at *trial, search sparsity.Search, starts []sparsity.Support, length int) []judge.Candidate {
	for _, t := range r.trials {
		starts = append(starts, t.Support)
	}
	var list []judge.Candidate
	for _, found := range search.Run(at.problem, starts) {
		if list = append(list, r.predict(at, at.Fit, found.Support)); len(list) == length {
			break
		}
	}
	slices.SortStableFunc(list, judge.ByScore)
	return list
}
