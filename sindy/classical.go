package sindy

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/sparsity"
	"gonum.org/v1/gonum/floats"
)

// maxPoints is about the most points at which derivatives are taken.
const maxPoints = 20_000

// pointwise is SINDy on numerical derivatives. The terms that have a weak form check its answer.
func (p *problem) pointwise(ctx context.Context, inWeakForm []library.Library) (finding.Outcome, error) {
	regressions, err := p.regressions()
	if err != nil {
		return finding.Outcome{}, err
	}
	var check finding.Outcome
	// A grid that is too small for the weak form leaves the answer unchecked.
	if len(inWeakForm[0].Columns) > 0 {
		if c, err := p.search(ctx, inWeakForm); err == nil {
			check = c.judge()
		} else if !errors.Is(err, fault.ErrInput) {
			return finding.Outcome{}, err
		}
	}
	return p.classical(ctx, p.libraries[0], regressions, sparsity.Stability{Pool: p.pool}, check)
}

// regressions returns, for each equation, a row for each term and then one for its left side.
func (p *problem) regressions() ([]linalg.Matrix, error) {
	l, order := p.libraries[0], 0
	var terms []equation.Term
	for e, left := range l.Left {
		from, to := l.Span(e)
		terms = append(append(terms, l.Terms()[from:to]...), left.Term())
	}
	for _, term := range l.Terms() {
		order = max(order, term.Order())
	}
	var parts []linalg.Matrix
	for _, g := range p.grids {
		evaluator := library.Pointwise{Fields: p.fields, Coordinates: p.coordinates, Scheme: library.Central, MaxPoints: max(maxPoints/len(p.grids), 100), Pool: p.pool}
		switch p.Derivatives {
		case Forward:
			evaluator.Scheme = library.Forward
		case Polynomial:
			evaluator.Scheme = library.Polynomial(g, p.noise, p.worstNoiseShare(), order)
		}
		part, err := evaluator.Evaluate(g, terms)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	all, regressions := linalg.Join(parts), make([]linalg.Matrix, len(l.Left))
	for j, term := range terms {
		if sum := floats.Sum(all.Row(j)); math.IsNaN(sum - sum) {
			return nil, library.NotFinite(term)
		}
	}
	for e := range regressions {
		from, to := l.Span(e)
		regressions[e] = all.RowRange(from+e, to+e+1)
	}
	return regressions, nil
}

// classical lets the estimator choose each equation's terms, and fits them by least
// squares. It cannot tell whether they are right, so its verdict rests on a check.
func (p *problem) classical(
	ctx context.Context, l library.Library, regressions []linalg.Matrix, stability sparsity.Stability, check finding.Outcome,
) (finding.Outcome, error) {
	var mask sparsity.Support
	var summands []equation.Summand
	var paths finding.Paths
	for e, regression := range regressions {
		if regression.Rows == 1 { // it has no terms to choose from
			continue
		}
		x, y := linalg.Design(regression)
		selection, err := p.Method.Estimator(stability).Select(ctx, x, y, p.rng)
		if err != nil {
			return finding.Outcome{}, err
		}
		columns := l.Own(e, l.All())
		own := l.Only(columns)
		fit, err := selection.RefitConstrained(x, y, own.Required(), judge.Constraints(own, nil))
		if err != nil {
			return finding.Outcome{}, err
		}
		if ownPaths := judge.Paths(own, selection); ownPaths != nil {
			paths.Equations = append(paths.Equations, ownPaths.Equations...)
		}
		mask = append(mask, fit.Support.Among(columns)...)
		for i, j := range fit.Support {
			summands = append(summands, equation.Summand{Coefficient: fit.Coefficients[i], StdError: fit.StdErrors[i], Probability: selection.Probability[j]})
		}
	}
	outcome := vouch(l.Equations(mask, func(i int) equation.Summand { return summands[i] }), check)
	if outcome.Library = judge.List(l); paths.Equations != nil {
		outcome.Paths = &paths
	}
	return outcome, nil
}

// vouch takes over the check's verdict if it has the same terms.
func vouch(equations []equation.Equation, check finding.Outcome) finding.Outcome {
	sameTerms := func(a, b equation.Equation) bool {
		return slices.EqualFunc(a.Terms, b.Terms, func(s, t equation.Summand) bool { return s.Term.Equal(t.Term) })
	}
	outcome := finding.Outcome{Verdict: finding.Ambiguous, Equations: equations}
	switch {
	case slices.EqualFunc(equations, check.Equations, sameTerms):
		// The coefficients are biased, and their distance from the check's shows by how much.
		for f, e := range equations {
			for i, s := range check.Equations[f].Terms {
				e.Terms[i].StdError = math.Hypot(s.StdError, e.Terms[i].Coefficient-s.Coefficient)
			}
		}
		outcome.Verdict, outcome.Reason, outcome.Advice, outcome.Rivals = check.Verdict, check.Reason, check.Advice, check.Rivals
		return outcome
	case len(check.Equations) > 0:
		outcome.Reason = "The estimator selects these terms, but the likelihood of the weak form prefers others."
		outcome.Advice = "Use derivatives: weak, and leave the penalty to it."
		outcome.Rivals = []finding.Rival{{Equations: check.Equations, DeltaChi2: math.NaN()}}
	default:
		outcome.Reason = "The estimator selects these terms, but the weak form cannot confirm that they explain the data."
		outcome.Advice = cmp.Or(check.Advice, "Record more points.")
	}
	outcome.Notes = []string{"The standard errors are those of least squares, and leave out the errors of the derivatives."}
	return outcome
}
