package judge

import (
	"math"
	"slices"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/sparsity"
)

// Hollow reports whether a fit goes beyond what was asked for, and only imitates another law. Grown terms do so
// by being huge, and cancelling. So does the second order, or an equation has velocities alone, as q_tt = w_t has. size is as for [Occam].
func Hollow(first, l library.Library, fit sparsity.Fit, size func(column int) float64) bool {
	const huge = 30
	raised := l.SecondOrder() && !first.SecondOrder()
	hasMore := make([]bool, len(l.Left))
	for i, j := range fit.Support {
		if math.Abs(fit.Coefficients[i])*size(j) > huge && (raised || l.Columns[j].Among > 0) {
			return true
		}
		if c := l.Columns[j]; len(c.Term.Factors) != 1 || c.Term.Factors[0].Power != 1 || !slices.Contains(c.Term.Factors[0].Derivative.Along, equation.Time) {
			hasMore[c.Equation] = true
		}
	}
	return raised && slices.Contains(hasMore, false)
}
