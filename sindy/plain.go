package sindy

import (
	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/library/weak"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A plain is the plain regressions on test functions of one width.
type plain struct{ judge.Plain }

// The widths of the plain fits, as blurs of [weak.Library.Integrals].
const (
	sharpBlur = 0
	usualBlur = 4
	wideBlur  = 20
)

func regressionsOf(l library.Library, integrals *weak.Library, blur int) []linalg.Matrix {
	regressions := make([]linalg.Matrix, len(l.Left))
	for e := range regressions {
		regressions[e] = integrals.Integrals(e, blur)
	}
	return regressions
}

// guess makes a unit of a term's cost worth a share of what the whole library leaves.
func (p plain) guess(league sparsity.Search, worth float64) sparsity.Fit {
	league.Beam = 4
	return p.Guess(league, func(left, whole float64) float64 { return worth * (left + 1e-6*whole) })
}

// unexplained returns the largest share of a left side's mean square that a coefficient for each column leaves.
func (p plain) unexplained(coefficients []float64) (worst float64) {
	var fit sparsity.Fit
	for j, coefficient := range coefficients {
		if coefficient != 0 {
			fit.Support, fit.Coefficients = append(fit.Support, j), append(fit.Coefficients, coefficient)
		}
	}
	left, whole := p.Unexplained(fit)
	for e := range left {
		worst = max(worst, left[e]/whole[e])
	}
	return worst
}
