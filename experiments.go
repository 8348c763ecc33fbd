package deepmod

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/library"
)

// errDisagreement ends a search for shared coefficients, once the experiments have refuted those.
var errDisagreement = errors.New("the experiments disagree on their coefficients")

// searchAll looks for one set of terms behind every experiment. They share their
// coefficients too, unless the experiments, taken one at a time, disagree on them.
func (s searcher) searchAll(ctx context.Context, data *dataset.Dataset) (Outcome, error) {
	if len(data.Experiments) == 1 || s.options.MaxSteps > 0 {
		return s.search(ctx, data)
	}
	together := s
	s.options.Progress = nil
	each := s.apart(ctx, data)
	// Coefficients that differ look like a missing term, which takes far longer to rule out.
	together.onMisfit = each.checkAgreement
	shared, err := together.search(ctx, data)
	if errors.Is(err, errDisagreement) {
		shared.Verdict = None
	} else if err != nil {
		return Outcome{}, err
	}
	var refits []Outcome
	if shared.Verdict == Found {
		if refits, err = s.refit(ctx, data, shared.Equations); err != nil {
			return Outcome{}, err
		}
		if refits != nil && agree(refits) {
			refits = nil
		}
		if refits == nil && !s.strayed(shared) {
			return shared, nil
		}
	}
	alone, err := each.search()
	if err != nil {
		return Outcome{}, err
	}
	leader, terms := unite(alone)
	refit := each.refit
	// Together they can show terms that none shows alone.
	if terms != nil && leader.Verdict != Found && shared.Verdict == Ambiguous && !s.strayed(shared) && includes(shared.Equations, terms) {
		leader, refit = shared, func() ([]Outcome, error) { return s.refit(ctx, data, shared.Equations) }
	} else {
		leader.Rivals = nil // they are those of one experiment
	}
	if terms != nil && (leader.Verdict == Found || shared.Verdict != Found) {
		own, err := refit()
		if err != nil {
			return Outcome{}, err
		}
		if own != nil && (shared.Verdict == None || !agree(own)) {
			return combine(shared, leader, own), nil
		}
		if own == nil && shared.Verdict == Found && byLength(leader, shared) < 0 && len(alone) < len(data.Experiments) {
			shared.Verdict, shared.Reason = Ambiguous, "A shorter equation explains one experiment, and another is too small to show whether only its coefficients differ."
			shared.Advice = judge.MeasureMore
		}
	}
	if refits == nil {
		return shared, nil
	}
	leader = shared
	leader.Verdict, leader.Reason, leader.Advice = Ambiguous, "The experiments disagree on the coefficients, and none of them settles the terms alone.", judge.MeasureMore
	return combine(shared, leader, refits), nil
}

// apart is the work on each experiment alone. It is done once, when it is first needed.
type apart struct {
	// refit fits the terms that search has found.
	search, refit func() ([]Outcome, error)
}

func (s searcher) apart(ctx context.Context, data *dataset.Dataset) (each apart) {
	each.search = sync.OnceValues(func() ([]Outcome, error) { return s.searchEach(ctx, data) })
	each.refit = sync.OnceValues(func() ([]Outcome, error) {
		alone, err := each.search()
		_, terms := unite(alone)
		if err != nil || terms == nil {
			return nil, err
		}
		return s.refit(ctx, data, terms)
	})
	return each
}

// checkAgreement returns errDisagreement if every experiment has found the same terms, with other coefficients.
func (each apart) checkAgreement() error {
	alone, err := each.search()
	if leader, _ := unite(alone); err != nil || leader.Verdict != Found || !allFound(alone) {
		return err
	}
	own, err := each.refit()
	if err == nil && own != nil && allFound(own) && !agree(own) {
		return errDisagreement
	}
	return err
}

func allFound(outcomes []Outcome) bool {
	return !slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.Verdict != Found })
}

// strayed reports whether an outcome needed a second order or a grown term that nobody asked
// for. Either can absorb coefficients that differ, as u_tt does two rates of decay.
func (s searcher) strayed(o Outcome) bool {
	for e, candidates := range o.Library {
		grown := slices.ContainsFunc(o.Equations[e].Terms, func(s equation.Summand) bool { return slices.ContainsFunc(candidates.Grown, s.Term.Equal) })
		if grown || len(candidates.LHS.Along) > 1 && len(s.spec.Left) == 0 {
			return true
		}
	}
	return false
}

// searchEach searches the experiments side by side. It leaves out any that is too small to stand alone.
func (s searcher) searchEach(ctx context.Context, data *dataset.Dataset) (outcomes []Outcome, err error) {
	count, threads := len(data.Experiments), parallel.Cores(s.options.Threads)
	jobs := min(threads, count)
	if s.options.Sparsity.Custom != nil { // it need not be safe for two goroutines
		jobs = 1
	}
	s.options.Threads = threads / jobs
	pool := parallel.NewPool(jobs)
	defer pool.Close()
	all, failures := make([]Outcome, count), make([]error, count)
	pool.Run(count, func(_, e int) {
		one := *data
		one.Experiments = data.Experiments[e : e+1]
		all[e], failures[e] = s.search(ctx, &one)
	})
	for e, err := range failures {
		if err == nil {
			outcomes = append(outcomes, all[e])
		} else if !errors.Is(err, ErrInput) {
			return nil, err
		}
	}
	return outcomes, nil
}

// refit fits some equations' terms to each experiment. It returns nil if they do not explain one, or one is too small.
func (s searcher) refit(ctx context.Context, data *dataset.Dataset, equations []equation.Equation) ([]Outcome, error) {
	closed := library.Spec{Closed: true, Fixed: s.spec.Fixed, Equations: map[string]Knowledge{}}
	for _, e := range equations {
		own := s.spec.Equations[e.LHS.Field]
		known := Knowledge{Fixed: own.Fixed}
		for _, summand := range e.Terms {
			term := summand.Term
			known.Require = append(known.Require, term)
			if slices.ContainsFunc(slices.Concat(s.spec.Positive, own.Positive), term.Equal) {
				known.Positive = append(known.Positive, term)
			}
			if slices.ContainsFunc(slices.Concat(s.spec.Negative, own.Negative), term.Equal) {
				known.Negative = append(known.Negative, term)
			}
		}
		closed.Left, closed.Equations[e.LHS.Field] = append(closed.Left, e.LHS), known
	}
	if !slices.ContainsFunc(equations, func(e equation.Equation) bool { return len(e.Terms) > 0 }) {
		return nil, nil
	}
	s.spec = closed
	outcomes, err := s.searchEach(ctx, data)
	if len(outcomes) < len(data.Experiments) || slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.Verdict == None }) {
		return nil, err
	}
	return outcomes, err
}

// unite returns the terms that some experiment has found, and the outcome that comes nearest
// to having found them all. If none has found any, it takes the shortest equations.
func unite(alone []Outcome) (leader Outcome, terms []equation.Equation) {
	found := slices.DeleteFunc(slices.Clone(alone), func(o Outcome) bool { return o.Verdict != Found })
	if len(found) == 0 {
		if alone = slices.DeleteFunc(slices.Clone(alone), func(o Outcome) bool { return o.Verdict == None }); len(alone) == 0 {
			return Outcome{}, nil
		}
		leader = slices.MinFunc(alone, byLength)
		return leader, leader.Equations
	}
	leader = slices.MaxFunc(found, byLength)
	terms = slices.Clone(leader.Equations)
	for _, o := range found {
		for e, own := range o.Equations {
			if !own.LHS.Equal(terms[e].LHS) {
				return Outcome{}, nil
			}
			for _, s := range own.Terms {
				if !hasTerm(terms[e], s.Term) {
					terms[e].Terms = append(slices.Clip(terms[e].Terms), s)
					leader.Verdict, leader.Reason, leader.Advice = Ambiguous, "The experiments do not agree on the terms, and these are all that they need.", "Check that they are runs of one system."
				}
			}
		}
	}
	return leader, terms
}

// includes reports whether some equations have every term of others.
func includes(equations, others []equation.Equation) bool {
	for e, other := range others {
		for _, s := range other.Terms {
			if !equations[e].LHS.Equal(other.LHS) || !hasTerm(equations[e], s.Term) {
				return false
			}
		}
	}
	return true
}

func hasTerm(e equation.Equation, term equation.Term) bool {
	return slices.ContainsFunc(e.Terms, func(s equation.Summand) bool { return s.Term.Equal(term) })
}

func byLength(a, b Outcome) int {
	difference := 0
	for e := range a.Equations {
		difference += len(a.Equations[e].Terms) - len(b.Equations[e].Terms)
	}
	return difference
}
