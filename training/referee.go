package training

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A referee compares masks by how well they let the networks fit the data. The
// residual cannot do that: a network bends until even a wrong equation holds.
type referee struct {
	windows []*window
	menu    menu
	lengths judge.Lengths
	// search has the terms' costs, each with a typical Occam penalty.
	search sparsity.Search
	trials []*trial
	best   *trial
	// refined is set if the windows are cut from strained ones.
	refined bool
}

// exhausted is the number of rounds of a mask that training no longer improves.
const exhausted = math.MaxInt32

func newReferee(windows []*window, l library.Library) *referee {
	r := &referee{windows: windows, menu: newMenu(l, windows[0].problem), lengths: judge.LengthsOf(l), search: judge.NewSearch(l)}
	r.search.Pool = windows[0].pool
	return r
}

// cost adds up the prior costs of a mask's terms.
func (r *referee) cost(support sparsity.Support) float64 { return judge.Cost(r.search, support) }

// samples counts the samples in all the windows.
func (r *referee) samples() int {
	count := 0
	for _, w := range r.windows {
		count += len(w.values)
	}
	return count
}

// length counts the terms of a mask's longest equation, apart from those that the user requires.
func (r *referee) length(support sparsity.Support) int { return r.search.Longest(support) }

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
			// Its shift was a promise that training has not kept.
			if r.refined && old.shift > settled {
				old.unkept = old.shift
			}
		}
		r.trials = r.trials[:len(r.trials)-1]
	}
	r.rank()
}

func (r *referee) rank() {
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
	sum := t.unkept
	for i, a := range t.accounts {
		unit, least := a.unit(), a.total
		for _, other := range r.trials {
			unit, least = min(unit, other.accounts[i].unit()), min(least, other.accounts[i].total)
		}
		if a.leeway >= inexact { // the size of the error is not known, and each mask has its own
			sum += least/unit + a.leeway.samples()*math.Log1p((a.total-least)/unit/a.leeway.samples())
		} else {
			sum += a.total / unit
		}
	}
	return sum
}

func (r *referee) score(t *trial) float64 {
	score := r.chi2(t) + r.penalty(t, t.Fit)
	if t.unexplained() > 1.2 { // huge terms that cancel leave the field free to jump between its snapshots
		score += 2 * judge.UnrelatedCost
	}
	if r.leeway() >= inexact && t.fitting() < len(r.windows) { // with so little evidence, the prior could prefer one that is not even near
		score += judge.UnrelatedCost
	}
	return score
}

// penalty is a fit's prior cost, with Occam's penalty on a trial's linearisation.
func (r *referee) penalty(at *trial, fit sparsity.Fit) float64 {
	backward := judge.BackwardCost(r.menu.Library, fit.Support, func(i int) float64 { return fit.Coefficients[i] * r.menu.units[fit.Support[i]] })
	return r.cost(fit.Support) + backward + judge.Occam(fit, at.plain.Size)
}

// measured returns a trial as a candidate beside the best one.
func (r *referee) measured(t *trial) judge.Candidate {
	return judge.Candidate{Fit: t.Fit, Chi2: r.chi2(t) - r.chi2(r.best), Score: r.score(t) - r.score(r.best)}
}

// predict scores a mask on a trial's linearisation, relative to a fit there.
func (r *referee) predict(at *trial, reference sparsity.Fit, support sparsity.Support) judge.Candidate {
	fit := at.problem.Fit(support)
	chi2 := fit.Residual - reference.Residual
	return judge.Candidate{Fit: fit, Chi2: chi2, Score: chi2 + r.penalty(at, fit) - r.penalty(at, reference)}
}

// selection runs an estimator on a trial's rows, where the noise is the measurements' own.
func (r *referee) selection(ctx context.Context, method sparsity.Method, at *trial, rng *rand.Rand) (sparsity.Selection, error) {
	const manyEntries, blocks = 300_000, 32
	rows := at.join(func(i int, part *linearisation) (linalg.Matrix, float64) { return part.rows, at.weight(r.windows, i) })
	if len(r.menu.Space()) == 0 { // over many oscillations, the frequency takes nearly all of every column
		linalg.Trim(rows)
	}
	stability := sparsity.Stability{MaxColumns: len(r.menu.Left)*r.lengths.Max + 2, Pool: r.search.Pool}
	// Drawing blocks is far quicker, and as good once each has rows from everywhere.
	if rows.Rows*rows.Columns > manyEntries {
		stability.Blocks = blocks
		dealt := make([]float64, 0, rows.Columns)
		for j := range rows.Rows {
			row := rows.Row(j)
			for hand := range blocks {
				for i := hand; i < len(row); i += blocks {
					dealt = append(dealt, row[i])
				}
			}
			dealt = dealt[:0:copy(row, dealt)]
		}
	}
	x, y := linalg.Design(rows)
	return method.Proposer(stability, r.search.Costs).Select(ctx, x, y, rng)
}

// eliminate drops the weakest of some columns, one after another, and returns the masks at the end
// of that path. It keeps groups of terms that only help together, which adding one at a time never finds.
func (r *referee) eliminate(at *trial, support sparsity.Support) (masks []sparsity.Support) {
	for len(support) > len(r.search.Require) {
		fit, weakest, least := at.problem.Fit(support), -1, math.Inf(1)
		for i, stdError := range fit.StdErrors() {
			// The costliest goes first, among those that the data does not need.
			j, z := support[i], fit.Coefficients[i]/max(stdError, 1e-300)
			if merit := z*z - 3*r.search.Costs[j]; !slices.Contains(r.search.Require, j) && (merit < least || weakest < 0) {
				weakest, least = j, merit
			}
		}
		if support = support.Without(weakest); r.search.Allows(support) {
			masks = append(masks, support)
		}
	}
	return masks
}

// refuted returns a test for masks whose prediction at the best trial is not to be believed, because a
// mask much like them has lost by far more than was predicted. Only loose surrogates err so.
func (r *referee) refuted(at *trial) func(sparsity.Candidate) bool {
	const farBehind = 30
	distance := func(a, b sparsity.Support) int { return len(a.Without(b...)) + len(b.Without(a...)) }
	predicted := func(s sparsity.Support) float64 { return at.problem.Fit(s).Residual + r.search.Cost(s) }
	errors := map[*trial]float64{}
	for _, t := range r.trials {
		if at == r.best && at.accounts[0].looseness > 1 {
			errors[t] = r.measured(t).Score - predicted(t.Support)
		}
	}
	return func(k sparsity.Candidate) bool {
		if len(errors) == 0 {
			return false
		}
		nearest := slices.MinFunc(r.trials, func(a, b *trial) int { return distance(a.Support, k.Support) - distance(b.Support, k.Support) })
		return distance(nearest.Support, k.Support) < distance(at.Support, k.Support) && k.Score+errors[nearest] > farBehind
	}
}

// shortlist improves some masks on a trial's linearisation. It returns the best, in order.
func (r *referee) shortlist(at *trial, search sparsity.Search, starts []sparsity.Support, length int) []judge.Candidate {
	for _, t := range r.trials {
		starts = append(starts, t.Support)
	}
	var masks []sparsity.Support
	refuted := r.refuted(at)
	for _, found := range search.Run(at.problem, starts) {
		if refuted(found) {
			continue
		}
		if masks = append(masks, found.Support); len(masks) == length {
			break
		}
	}
	if masks == nil {
		masks = append(masks, at.Support)
	}
	list := parallel.Map(search.Pool, masks, func(mask sparsity.Support) judge.Candidate { return r.predict(at, at.Fit, mask) })
	slices.SortStableFunc(list, judge.ByScore)
	return list
}
