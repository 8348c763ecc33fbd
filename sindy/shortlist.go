package sindy

import (
	"cmp"
	"slices"

	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/library/stencil"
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
	var found []sparsity.Candidate
	for f := range r.fields {
		found = append(found, r.revise(at, f, league, starts, length+len(r.trials))...)
	}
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

// revise searches among the masks that differ from a trial's in one field's equation
// alone. Changing several at once would cost the cube of their number.
func (r *referee) revise(at *trial, field int, league sparsity.Search, starts []sparsity.Support, length int) []sparsity.Candidate {
	own := sparsity.Support(stencil.Every(field*r.width(), (field+1)*r.width(), 1))
	others := at.Support.Without(own...)
	if len(others.Without(league.Forbid...)) < len(others) {
		return nil
	}
	columns := own.With(others...)
	local := func(support sparsity.Support) (places sparsity.Support) {
		for _, j := range support {
			if place, ok := slices.BinarySearch(columns, j); ok {
				places = append(places, place)
			}
		}
		return places
	}
	search := sparsity.Search{
		Variance: r.unit(), Require: local(others.With(league.Require...)), Forbid: local(league.Forbid),
		MaxColumns: min(league.MaxColumns, len(others)+judge.MaxMask), Beam: league.Beam,
	}
	for _, j := range columns {
		search.Costs = append(search.Costs, league.Costs[j])
	}
	from := []sparsity.Support{local(at.Support)}
	for _, start := range starts {
		from = append(from, local(start))
	}
	found := search.Run(at.problem.Within(columns), from)
	found = found[:min(len(found), length)]
	for i, k := range found {
		found[i].Support = make(sparsity.Support, len(k.Support))
		for n, place := range k.Support {
			found[i].Support[n] = columns[place]
		}
	}
	return found
}
