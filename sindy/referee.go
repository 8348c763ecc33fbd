package sindy

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/library/weak"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A referee compares masks by the likelihood of their weak form. A mask covers all
// the equations: its columns are the terms of each field's equation in turn.
type referee struct {
	*problem
	library *weak.Library
	// columns has the term of each column, and sizes its root mean square over its left side's.
	columns []equation.Term
	sizes   []float64
	// integrals has each field's plain regression.
	integrals []linalg.Matrix
	search    sparsity.Search
	// floor is the χ² of a change in the fields that is too small to matter.
	floor float64

	trials []*trial
	// least is the lowest χ² that any mask is thought to reach.
	least float64
	steps int
}

// A trial is a mask at some coefficients, and the likelihood linearised there.
type trial struct {
	// Fit is the next step: the best coefficients of the mask on the linearisation.
	sparsity.Fit
	at         []float64
	chi2       float64
	regression linalg.Matrix
	problem    *sparsity.LeastSquares
	// stride is the share of the step that is taken next.
	stride float64
	rounds int
}

// modelError is the share of a field's standard deviation by which even clean
// readings are taken to be off. It covers sums that stand for integrals.
const modelError = 1e-3

func (p *problem) newReferee(terms []equation.Term) (*referee, error) {
	errors := floats.ScaleTo(make([]float64, len(p.fields)), modelError*modelError, p.variances)
	library, err := weak.New(weak.Problem{Grids: p.grids, Fields: p.fields, Coordinates: p.coordinates, Terms: terms, Noise: p.noise, Error: errors}, p.pool)
	if err != nil {
		return nil, err
	}
	r := &referee{problem: p, library: library, columns: slices.Repeat(terms, len(p.fields)), least: math.Inf(1), floor: math.Inf(1)}
	r.search = sparsity.Search{MaxColumns: judge.MaxMask * len(p.fields), Beam: 8, Require: p.Library.Required(r.columns)}
	r.search.Costs = judge.SearchCosts(r.columns, func(field string) float64 {
		f := slices.Index(p.fields, field)
		return p.means[f] / math.Sqrt(p.variances[f])
	})
	for f := range p.fields {
		integrals := library.Integrals(f)
		r.integrals = append(r.integrals, integrals)
		for j := range terms {
			r.sizes = append(r.sizes, floats.Norm(integrals.Row(j), 2)/floats.Norm(integrals.Row(len(terms)), 2))
		}
		r.floor = min(r.floor, 2e-8*float64(library.Samples)*p.variances[f]/(p.noise[f]+errors[f]))
	}
	return r, nil
}

// width is the number of columns of one equation.
func (r *referee) width() int { return len(r.columns) / len(r.fields) }

// rows is what χ² comes to where the misfit is noise.
func (r *referee) rows() float64 { return float64(len(r.fields) * r.library.Tests()) }

// excess returns how much of a χ² is surely not noise.
func (r *referee) excess(chi2 float64) float64 { return max(chi2-r.rows()-3*math.Sqrt(2*r.rows()), 0) }

// unit is the change of χ² that counts for one between masks. A misfit that is
// not noise does not average out, and a search finds the term that best exploits it.
func (r *referee) unit() float64 { return max(r.least/r.rows(), 1) + r.excess(r.least)/50 + r.floor }

func (r *referee) spread(fit sparsity.Fit) []float64 {
	coefficients := make([]float64, len(r.columns))
	for i, j := range fit.Support {
		coefficients[j] = fit.Coefficients[i]
	}
	return coefficients
}

// evaluate makes a trial of a mask at some coefficients.
func (r *referee) evaluate(support sparsity.Support, at []float64) (*trial, error) {
	t := &trial{at: at, stride: 1, rounds: 1}
	t.regression, t.chi2 = r.library.Linearise(at)
	var err error
	if t.problem, err = sparsity.NewLeastSquares(linalg.Design(t.regression)); err != nil {
		return nil, err
	}
	t.Fit, r.steps = t.problem.Fit(support), r.steps+1
	r.least = min(r.least, t.chi2)
	return t, nil
}

// try enters a mask, at the coefficients that were predicted for it.
func (r *referee) try(fit sparsity.Fit) (*trial, error) {
	t, err := r.evaluate(fit.Support, r.spread(fit))
	if err == nil {
		r.trials = append(r.trials, t)
	}
	return t, err
}

// step takes a Gauss-Newton step. After one that does harm, the next is shorter.
func (r *referee) step(t *trial) error {
	at := floats.ScaleTo(make([]float64, len(t.at)), 1-t.stride, t.at)
	floats.AddScaled(at, t.stride, r.spread(t.Fit))
	next, err := r.evaluate(t.Support, at)
	if err != nil {
		return err
	}
	if t.rounds++; next.chi2 < t.chi2 {
		next.rounds = t.rounds
		*t = *next
	} else {
		t.stride /= 3
	}
	return nil
}

// gain is what the next step is predicted to take off a trial's score.
func (r *referee) gain(t *trial) float64 { return (t.chi2 - t.Residual) / r.unit() }

// settled reports whether a trial's next step is small enough to take on trust.
func (r *referee) settled(t *trial) bool { return r.gain(t) < 0.5 }

func (r *referee) canStep(t *trial) bool { return !r.settled(t) && t.rounds < 12 && t.stride > 0.1 }

func (r *referee) chi2(t *trial) float64 {
	if r.settled(t) {
		return t.Residual / r.unit()
	}
	return t.chi2 / r.unit()
}

// penalty is a fit's prior cost with Occam's penalty.
func (r *referee) penalty(fit sparsity.Fit) float64 {
	return judge.Cost(r.search, fit.Support) + judge.Occam(fit, func(j int) float64 { return r.sizes[j] * math.Sqrt(r.unit()) })
}

func (r *referee) score(t *trial) float64 { return r.chi2(t) + r.penalty(t.Fit) }

func (r *referee) best() *trial {
	return slices.MinFunc(r.trials, func(a, b *trial) int { return cmp.Compare(r.score(a), r.score(b)) })
}

func (r *referee) trialOf(support sparsity.Support) *trial {
	for _, t := range r.trials {
		if slices.Equal(t.Support, support) {
			return t
		}
	}
	return nil
}

// shortlist returns the likeliest masks that have had no trial, as predicted at one and relative to it.
func (r *referee) shortlist(at *trial, search sparsity.Search, starts []sparsity.Support, length int) (list []judge.Candidate) {
	search.Variance = r.unit()
	own := at.Residual/r.unit() + r.penalty(at.Fit)
	for _, found := range search.Run(at.problem, append(slices.Clip(starts), at.Support)) {
		if r.trialOf(found.Support) != nil {
			continue
		}
		fit := at.problem.Fit(found.Support)
		list = append(list, judge.Candidate{Fit: fit, Chi2: (fit.Residual - at.Residual) / r.unit(), Score: fit.Residual/r.unit() + r.penalty(fit) - own})
		if len(list) == length {
			break
		}
	}
	slices.SortStableFunc(list, judge.ByScore)
	return list
}
