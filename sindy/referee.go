package sindy

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/library/weak"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A referee compares masks by the likelihood of their weak form. A mask covers all
// the equations.
type referee struct {
	*problem
	offer library.Library
	// integrals give the likelihood. They are whole, which gives the plain fits, or a glimpse of it.
	integrals, whole   *weak.Library
	lengths            judge.Lengths
	sharp, usual, wide plain
	search             sparsity.Search
	// floor is the χ² of a change in the fields that is too small to matter.
	floor float64

	trials []*trial
	// least is the lowest rest of any trial.
	least float64
	steps int
}

// A trial is a mask at some coefficients, and the likelihood linearised there.
type trial struct {
	// Fit is the next step: the best coefficients of the mask on the linearisation.
	sparsity.Fit
	at []float64
	// rest is the part of chi2 that the whole library would leave.
	chi2, rest float64
	regression linalg.Matrix
	problem    *sparsity.LeastSquares
	// surcharge is added to chi2 where much of it is put down to powers of the noise. High
	// powers that cancel on the field would raise those until any misfit passed for noise.
	surcharge float64
	// stride is the share of the step that is taken next.
	stride float64
	rounds int
}

func (t *trial) misfit() float64 { return t.chi2 + t.surcharge }

// modelError is the share of a field's standard deviation by which even clean
// readings are taken to be off. It covers sums that stand for integrals.
const modelError = 1e-3

// integrate builds on the latest library, as long as the noise is what it was.
func (p *problem) integrate(l library.Library) (integrals *weak.Library, err error) {
	if p.latest != nil {
		integrals, err = p.latest.For(l)
	} else {
		errors := floats.ScaleTo(make([]float64, len(p.fields)), modelError*modelError, p.variances)
		for f, reach := range p.reach {
			errors[f] += (reach - 1) * p.noise[f].Variance
		}
		integrals, err = weak.New(weak.Problem{
			Grids: p.grids, Fields: p.fields, Coordinates: p.coordinates, Library: l, Noise: p.noise, Error: errors, Features: p.features(),
		}, p.pool)
	}
	p.latest = cmp.Or(integrals, p.latest)
	return integrals, err
}

func (p *problem) newReferee(l library.Library, integrals *weak.Library) (*referee, error) {
	r := referee{problem: p, offer: l, whole: integrals, lengths: judge.LengthsOf(l), search: judge.NewSearch(l)}
	r.search.Pool = p.pool
	plains, errs := []*plain{&r.sharp, &r.usual, &r.wide}, make([]error, 3)
	regressions := [][]linalg.Matrix{regressionsOf(l, integrals, sharpBlur), regressionsOf(l, integrals, usualBlur), regressionsOf(l, integrals, wideBlur)}
	p.pool.Run(len(plains), func(_, i int) {
		plains[i].Plain, errs[i] = judge.NewPlain(l, regressions[i], judge.Constraints(l, nil))
	})
	return r.on(integrals), cmp.Or(errs...)
}

// on returns a referee with no trials yet, whose likelihood is that of some integrals.
func (r *referee) on(integrals *weak.Library) *referee {
	fresh := *r
	fresh.integrals, fresh.trials, fresh.steps, fresh.least, fresh.floor = integrals, nil, 0, math.Inf(1), math.Inf(1)
	for f := range r.fields {
		fresh.floor = min(fresh.floor, 2e-8*float64(integrals.Samples)/(r.noise[f].Variance/r.variances[f]+modelError*modelError))
	}
	return &fresh
}

// unexplained returns the share of a left side that some coefficients leave, at the width that suits them best.
func (r *referee) unexplained(coefficients []float64) float64 {
	return min(r.sharp.unexplained(coefficients), r.usual.unexplained(coefficients), r.wide.unexplained(coefficients))
}

// idle reports whether some coefficients are worse than none at giving a left side.
// Huge terms that cancel can fit any misfit into their own noise, and leave it free.
func (r *referee) idle(coefficients []float64) bool { return !(r.unexplained(coefficients) < 1.2) }

// rows is what χ² comes to where the misfit is noise.
func (r *referee) rows() float64 { return float64(len(r.offer.Left) * r.integrals.Tests()) }

// excess returns how much of a χ² is surely not noise.
func (r *referee) excess(chi2 float64) float64 { return max(chi2-r.rows()-3*math.Sqrt(2*r.rows()), 0) }

// unit is the change of χ² that counts for one between masks. A misfit that is
// not noise does not average out, and a search finds the term that best exploits it.
func (r *referee) unit() float64 { return max(r.least/r.rows(), 1) + r.excess(r.least)/50 + r.floor }

func (r *referee) spread(fit sparsity.Fit) []float64 {
	coefficients := make([]float64, len(r.offer.Columns))
	for i, j := range fit.Support {
		coefficients[j] = fit.Coefficients[i]
	}
	return coefficients
}

// evaluate makes a trial of a mask at some coefficients.
func (r *referee) evaluate(support sparsity.Support, at []float64) (*trial, error) {
	l := r.integrals.Linearise(at)
	t := &trial{at: at, regression: l.Regression, chi2: l.Chi2, stride: 1, rounds: 1}
	if share := l.Nonlinear / l.Chi2; share > 0.1 {
		t.surcharge = (share - 0.1) * r.rows()
	}
	var err error
	x, y := linalg.Design(t.regression)
	if t.problem, err = sparsity.NewLeastSquaresOn(r.pool, x, y); err != nil {
		return nil, judge.TooLarge()
	}
	t.rest, t.problem = t.problem.LeastResidual(), t.problem.Constrained(judge.Constraints(r.offer, nil))
	t.Fit, r.steps = t.problem.Fit(support), r.steps+1
	r.least = min(r.least, t.rest+t.surcharge)
	return t, nil
}

// try enters a mask, at the coefficients that were predicted for it. Of two trials
// of one mask, it keeps the one that fits better.
func (r *referee) try(fit sparsity.Fit) (*trial, error) {
	t, err := r.evaluate(fit.Support, r.spread(fit))
	if err != nil {
		return nil, err
	}
	old := r.trialOf(fit.Support)
	switch {
	case old == nil:
		r.trials = append(r.trials, t)
		return t, nil
	case t.misfit() < old.misfit():
		*old = *t
	}
	return old, nil
}

// step takes a Gauss-Newton step. After one that does harm, the next is shorter.
func (r *referee) step(t *trial) error {
	at := floats.ScaleTo(make([]float64, len(t.at)), 1-t.stride, t.at)
	floats.AddScaled(at, t.stride, r.spread(t.Fit))
	if r.idle(at) {
		t.stride /= 3
		return nil
	}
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

func (r *referee) canStep(t *trial) bool {
	return !r.settled(t) && t.rounds < 10 && t.stride > 0.1
}

// chi2 returns a trial's misfit, up to a constant. The part that other terms could take
// away counts in full. The rest also differs by chance, because each mask sees
// other parts of the noise, so a small difference there counts for little.
func (r *referee) chi2(t *trial) float64 {
	chi2, rest := t.chi2, t.rest+t.surcharge-r.least
	if r.settled(t) {
		chi2 = t.Residual
	}
	return (chi2 - t.rest + rest*rest/(rest+3*math.Sqrt(r.rows()))) / r.unit()
}

// penalty is a fit's prior cost with Occam's penalty.
func (r *referee) penalty(fit sparsity.Fit) float64 {
	return judge.Cost(r.search, fit.Support) + judge.Occam(fit, func(j int) float64 { return r.usual.Size(j) * math.Sqrt(r.unit()) })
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
