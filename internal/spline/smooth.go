package spline

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// roughOrder is the derivative that smoothing keeps small.
const roughOrder = 3

// Smooth fits a curve from low to high through samples, of which there are more than 3 at different
// times. The restricted likelihood chooses how smooth it is, and gives the variance of the noise.
// known is that variance, or 0 if it is unknown.
func Smooth(times, values []float64, low, high, known float64) (curve Curve, variance float64) {
	const fewestPieces, enoughPieces = 4, 300
	distinct := slices.Compact(slices.Sorted(slices.Values(times)))
	// The knots follow the samples' density, but not its chance ups and downs.
	stretches, counts := Knots{low}, []float64{}
	parts := max(len(distinct)/40, min(len(distinct)/8, 4), 1)
	for i := 1; i < parts; i++ {
		stretches, counts = append(stretches, distinct[i*len(distinct)/parts]), append(counts, 1)
	}
	stretches, counts = append(stretches, high), append(counts, 1)
	for pieces := max(min(len(distinct), enoughPieces), len(distinct)/2); ; pieces /= 4 {
		curve, variance, stiff := smoothOn(stretches.Spread(counts, max(pieces, fewestPieces)), times, values, known)
		if !stiff || pieces <= fewestPieces {
			return curve, variance
		}
	}
}

// smoothOn reports whether the curve should be stiffer than so many knots can make it accurately.
func smoothOn(knots Knots, times, values []float64, known float64) (curve Curve, variance float64, stiff bool) {
	const nodes, stiffest = 4, 4.0
	fit, penalty := newNormal(knots.Size()), newNormal(knots.Size())
	for i, t := range times {
		fit.add(knots.At(t, 0), 1, values[i])
	}
	points, lengths := knots.Nodes(nodes)
	for i, t := range points {
		penalty.add(knots.At(t, roughOrder), lengths[i]*math.Pow(knots[i/nodes+1]-knots[i/nodes], 2*roughOrder-1), 0)
	}
	least, squares, free := math.Inf(1), floats.Dot(values, values), float64(max(len(times)-roughOrder, 1))
	for decade, rises := stiffest, 0; decade >= -6 && (rises < 3 || variance > 0.3); decade-- {
		weight := math.Pow(10, decade) * float64(len(times)) / float64(len(knots))
		coefficients, logDet := fit.solve(penalty, weight)
		left := max(squares-floats.Dot(coefficients, fit.moments), 0)/free + 1e-10
		misfit := math.Log(left)
		if rises++; known > 0 {
			misfit = left / known
		}
		if score := free*misfit + logDet - float64(knots.Size()-roughOrder)*math.Log(weight); score < least || decade == stiffest {
			least, curve, variance, stiff, rises = score, Curve{knots, coefficients}, left, decade == stiffest, 0
		}
	}
	return curve, variance, stiff
}
