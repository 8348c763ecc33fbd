package sindy

import (
	"cmp"
	"slices"

	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/sparsity"
)

// predict scores a mask on a trial's linearisation, relative to that trial.
func (r *referee) predict(at *trial, support sparsity.Support) judge.Candidate {
	fit := at.problem.Fit(support)
	chi2 := (fit.Residual - at.Residual) / r.unit()
	return judge.Candidate{Fit: fit, Chi2: chi2, Score: chi2 + r.penalty(fit) - r.penalty(at.Fit)}
}

// shortlist returns the likeliest masks that have had no trial, as predicted at one and relative to it.
func (r *referee) shortlist(at *trial, league sparsity.Search, starts []sparsity.Support, length int) (list []judge.Candidate) {
	revised := make([][]sparsity.Candidate, len(r.offer.Left))
	r.pool.Run(len(revised), func(worker, e int) {
		own := league
		own.Pool = r.pool.Within(worker)
		revised[e] = r.revise(at, e, own, starts, length+len(r.trials))
	})
	found := slices.Concat(revised...)
	slices.SortStableFunc(found, func(a, b sparsity.Candidate) int { return cmp.Compare(a.Score, b.Score) })
	found = slices.DeleteFunc(found, func(k sparsity.Candidate) bool { return r.trialOf(k.Support) != nil })
	for _, k := range found[:min(len(found), length)] {
		if predicted := r.predict(at, k.Support); !r.idle(r.spread(predicted.Fit)) {
			list = append(list, predicted)
		}
	}
	slices.SortStableFunc(list, judge.ByScore)
	return list
}

// revise searches among the masks that differ from a trial's in one equation
// alone. Changing several at once would cost the cube of their number.
func (r *referee) revise(at *trial, e int, league sparsity.Search, starts []sparsity.Support, length int) []sparsity.Candidate {
	own := sparsity.Support(r.offer.Own(e, r.offer.All()))
	others := at.Support.Without(own...)
	if len(others.Without(league.Forbid...)) < len(others) {
		return nil
	}
	columns := own.With(others...)
	league.Variance, league.Require = r.unit(), others.With(league.Require...)
	from := []sparsity.Support{at.Support.Within(columns)}
	for _, start := range starts {
		from = append(from, start.Within(own).Among(own).With(others...).Within(columns))
	}
	found := league.Within(columns).Run(at.problem.Within(columns), from)
	found = found[:min(len(found), length)]
	for i, k := range found {
		found[i].Support = k.Support.Among(columns)
	}
	return found
}
