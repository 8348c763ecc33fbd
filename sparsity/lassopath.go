package sparsity

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/linalg"
)

// A lassoPath follows the minimiser of
//
//	½‖y - Xβ‖² + λ Σ |β_j| / weight_j
//
// as λ falls. The path is piecewise linear, so it is followed exactly from one
// knot to the next (Efron et al. 2004), with no tolerance to choose.
type lassoPath struct {
	gram    linalg.Matrix // of X's columns and y, both triangles
	weights []float64

	lambda float64
	knots  int         // that may still be passed, because rounding could make the path cycle
	active []int       // in the order of entry
	signs  []float64   // of the active coefficients
	factor [][]float64 // rows of the Cholesky factor of the active columns' Gram matrix
	barred []bool      // active, weightless, or a combination of the active columns
	// Until the next knot, the active coefficients are intercept - λ·slope.
	intercept, slope []float64
}

func newLassoPath(gram linalg.Matrix, weights []float64) *lassoPath {
	l := &lassoPath{gram: gram, weights: weights, lambda: math.Inf(1), knots: 8 * len(weights), barred: make([]bool, len(weights))}
	l.refactor()
	if free := slices.Index(weights, math.Inf(1)); free >= 0 { // it has no penalty, and no sign to keep
		l.enter(free, 0)
		l.solve()
	}
	return l
}

// support returns the columns whose coefficients are not zero just below l.lambda.
func (l *lassoPath) support() Support { return slices.Sorted(slices.Values(l.active)) }

// advance moves to the next knot, unless that lies at or below floor.
func (l *lassoPath) advance(floor float64) bool {
	for {
		knot, column, sign := l.nextKnot()
		if knot <= floor || l.knots == 0 {
			return false
		}
		if sign == 0 {
			at := slices.Index(l.active, column)
			l.active, l.signs = slices.Delete(l.active, at, at+1), slices.Delete(l.signs, at, at+1)
			l.refactor()
		} else if !l.enter(column, sign) {
			continue
		}
		l.lambda = knot
		l.knots--
		l.solve()
		return true
	}
}

// solveAt follows the path down to λ, and returns every column's coefficient there.
func (l *lassoPath) solveAt(lambda float64) []float64 {
	for l.advance(lambda) {
	}
	coefficients := make([]float64, len(l.weights))
	for i, j := range l.active {
		coefficients[j] = l.intercept[i] - lambda*l.slope[i]
	}
	return coefficients
}

// nextKnot returns the next λ at which a column enters with a sign, or leaves (sign 0).
func (l *lassoPath) nextKnot() (knot float64, column int, sign float64) {
	consider := func(lambda float64, j int, s float64) {
		// Rounding may put a tie just above the last knot.
		if lambda = min(lambda, l.lambda); lambda > knot {
			knot, column, sign = lambda, j, s
		}
	}
	for i, j := range l.active {
		if l.slope[i]*l.signs[i] < 0 { // it shrinks as λ falls
			consider(l.intercept[i]/l.slope[i], j, 0)
		}
	}
	for j, weight := range l.weights {
		if l.barred[j] {
			continue
		}
		// The column's correlation with the residual is a + λ·b, within ±λ/weight.
		row := l.gram.Row(j)
		a, b := row[len(l.weights)], 0.0
		for i, k := range l.active {
			a -= row[k] * l.intercept[i]
			b += row[k] * l.slope[i]
		}
		s := math.Copysign(1, a)
		if gap := 1/weight - s*b; gap > 0 {
			consider(math.Abs(a)/gap, j, s)
		}
	}
	return knot, column, sign
}

// enter makes a column active, unless the active ones already span it.
func (l *lassoPath) enter(column int, sign float64) bool {
	l.barred[column] = true
	products, k := l.gram.Row(column), len(l.active)
	row := make([]float64, k+1)
	for i, j := range l.active {
		row[i] = products[j]
	}
	l.forward(row[:k])
	left := products[column] - floats.Dot(row[:k], row[:k])
	if left <= 1e-13*products[column] {
		return false
	}
	row[k] = math.Sqrt(left)
	l.active, l.signs, l.factor = append(l.active, column), append(l.signs, sign), append(l.factor, row)
	return true
}

func (l *lassoPath) refactor() {
	active, signs := l.active, l.signs
	l.active, l.signs, l.factor = nil, nil, nil
	for j, weight := range l.weights {
		l.barred[j] = weight == 0
	}
	for i, j := range active {
		l.enter(j, signs[i])
	}
}

func (l *lassoPath) solve() {
	l.intercept, l.slope = l.intercept[:0], l.slope[:0]
	for i, j := range l.active {
		l.intercept = append(l.intercept, l.gram.Row(j)[len(l.weights)])
		l.slope = append(l.slope, l.signs[i]/l.weights[j])
	}
	for _, x := range [][]float64{l.intercept, l.slope} {
		l.forward(x)
		for i, row := range slices.Backward(l.factor) {
			x[i] /= row[i]
			floats.AddScaled(x[:i], -x[i], row[:i])
		}
	}
}

// forward solves with the Cholesky factor, in place.
func (l *lassoPath) forward(x []float64) {
	for i, row := range l.factor {
		x[i] = (x[i] - floats.Dot(row[:i], x[:i])) / row[i]
	}
}
