package training

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A trial is a mask with surrogates that were trained on it, and the best misfit
// to the data that it allows. Each slice has an entry for each window.
type trial struct {
	surrogates []fitted
	parts      []*linearisation
	accounts   []account
	// plain regresses the left sides on the terms, as the surrogates have them.
	plain judge.Plain

	// problem pools the windows, each in units of its own noise, so that a residual is a χ².
	problem *sparsity.LeastSquares
	sparsity.Fit
	// shift is the χ² between the coefficients that trained the surrogates and the fitted ones.
	shift float64
	// unkept is the part of that which is added to its χ².
	unkept float64
	// rounds counts how often the mask has been trained.
	rounds int
}

// newTrial fits a support to the windows' linearisations.
func (r *referee) newTrial(surrogates []fitted, parts []*linearisation, support sparsity.Support) (t *trial, err error) {
	t = &trial{surrogates: surrogates, parts: parts, Support: support}
	raw := make([]linalg.Matrix, len(r.menu.Left))
	for e := range raw {
		raw[e] = t.join(func(_ int, part *linearisation) (linalg.Matrix, float64) { return part.raw[e], 1 })
	}
	if t.plain, err = judge.NewPlain(r.menu.Library, raw, r.menu.constraints()); err != nil {
		return nil, err
	}
	return t, r.weigh(t)
}

// weigh makes a trial's accounts, and its fit.
func (r *referee) weigh(t *trial) (err error) {
	t.accounts = slices.Repeat([]account{{total: 1, worst: 1, looseness: 1, samples: 1, reach: 1}}, len(t.parts))
	// The windows' variances depend on the fit, and the fit on them.
	for range min(len(t.parts)+1, 4) {
		x, y := linalg.Design(t.pooled(r.windows))
		if t.problem, err = sparsity.NewLeastSquaresOn(r.search.Pool, x, y); err != nil {
			return err
		}
		t.problem = t.problem.Constrained(r.menu.constraints())
		t.Fit = t.problem.Fit(t.Support)
		for i, part := range t.parts {
			t.accounts[i] = part.account(r.windows[i], t.Fit, t.freedom())
		}
	}
	return nil
}

// starts returns the surrogates, for another trial to start from.
func (t *trial) starts() (starts []surrogate) {
	for _, s := range t.surrogates {
		starts = append(starts, s.surrogate)
	}
	return starts
}

// weight is what makes the squares of one window's entries add up to a χ².
func (t *trial) weight(windows []*window, i int) float64 {
	return t.parts[i].inflation(windows[i]) / t.accounts[i].unit()
}

// pooled joins the windows' triangles, with their weights.
func (t *trial) pooled(windows []*window) linalg.Matrix {
	return t.join(func(i int, part *linearisation) (linalg.Matrix, float64) { return part.triangle, t.weight(windows, i) })
}

// join lays a matrix from each window end to end, each with a weight on its squares.
func (t *trial) join(of func(i int, part *linearisation) (linalg.Matrix, float64)) linalg.Matrix {
	matrices, weights := make([]linalg.Matrix, len(t.parts)), make([]float64, len(t.parts))
	for i, part := range t.parts {
		matrices[i], weights[i] = of(i, part)
	}
	joined, from := linalg.Join(matrices), 0
	for i, m := range matrices {
		for j := range joined.Rows {
			floats.Scale(math.Sqrt(weights[i]), joined.Row(j)[from:][:m.Columns])
		}
		from += m.Columns
	}
	return joined
}

// stdErrors returns the standard error of each coefficient.
func (t *trial) stdErrors(windows []*window) []float64 {
	pooled, errors := t.pooled(windows), make([]float64, len(t.Support))
	for k := range errors {
		covariances := make([]float64, len(t.Support))
		for j, root := range t.Root {
			covariances[j] = floats.Dot(t.Root[k], root)
		}
		// The coefficient is this vector times the target.
		influence := combine(pooled, t.Support, covariances)
		// The windows' noise is independent, but their networks all err towards a smoother field.
		var variance, bias float64
		for i, a := range t.accounts {
			own := influence[:t.parts[i].triangle.Columns]
			share := floats.Dot(own, own) / a.unit()
			variance, bias = variance+share*a.noise(), bias+math.Sqrt(share*a.bias())
			influence = influence[len(own):]
		}
		errors[k] = math.Sqrt(variance + bias*bias)
	}
	return errors
}

// freedom is the effective number of parameters in all the surrogates.
func (t *trial) freedom() float64 {
	sum := 0.0
	for _, part := range t.parts {
		sum += part.freedom
	}
	return sum
}

// share returns the part of the left sides' mean square that a fit leaves, on the surrogates as they are.
func (t *trial) share(fit sparsity.Fit) float64 {
	left, whole := t.plain.Unexplained(fit)
	return floats.Sum(left) / floats.Sum(whole)
}

// unexplained is the share that the trial's own equations leave.
func (t *trial) unexplained() float64 { return t.share(t.Fit) }

// leastShare is the share that the whole menu leaves.
func (t *trial) leastShare() float64 {
	var left, whole float64
	for e := range t.parts[0].raw {
		own, side := t.plain.Least(e)
		left, whole = left+own, whole+side
	}
	return left / whole
}

// guess returns a league's best fit to the left sides as the surrogates have them.
func (t *trial) guess(league sparsity.Search) sparsity.Fit {
	return t.plain.Guess(league, func(_, whole float64) float64 { return 2e-3 * whole })
}
