package training

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/library"
)

// ridge is the penalty on each coefficient, as it is for a column of unit norm.
const ridge = 1e-4

func evenRidge(int) float64 { return ridge }

// A balance evaluates both sides of a law's equations at some points, from the
// derivatives of any surrogate, and differentiates their residuals.
type balance struct {
	law
	theta *library.Theta
	sides []side
}

// A side is one equation at the points.
type side struct {
	// from is its first column in the law, and first its first term in theta.
	from, first int
	// columns has the terms and then the left side, each times its gain.
	columns, gram linalg.Matrix
	gains         []float64
}

func (s side) width() int { return s.columns.Rows - 1 }

func newBalance(p *problem, l law, points int) *balance {
	b := &balance{law: l, theta: library.NewTheta(points, p.scaleOf)}
	for e, left := range l.Left {
		from, to := l.Span(e)
		s := side{from: from, first: from + e, columns: linalg.NewMatrix(to-from+1, points)}
		for j, c := range l.Columns[from:to] {
			b.theta.Add(c.Term, l.centres(c))
			s.gains = append(s.gains, p.gainOf(left)*(l.units[from+j]/p.unitOf(left, c.Term)))
		}
		b.theta.Add(left.Term(), false)
		s.gains = append(s.gains, p.gainOf(left))
		b.sides = append(b.sides, s)
	}
	return b
}

// evaluate fills the sides' columns, given the values of theta's variables.
func (b *balance) evaluate(variables [][]float64) {
	b.theta.Set(variables)
	for _, s := range b.sides {
		for j, gain := range s.gains {
			b.theta.Column(s.columns.Row(j), s.first+j, gain)
		}
	}
}

// regressions returns each equation's terms and then its left side.
func (b *balance) regressions() (all []linalg.Matrix) {
	for _, s := range b.sides {
		all = append(all, s.columns)
	}
	return all
}

// checkFinite names a term of the user's that had no value at some point.
func (b *balance) checkFinite() error {
	for j, c := range b.Columns {
		if c.Offered && !b.theta.Finite(j+c.Equation) {
			return library.NotFinite(c.Term)
		}
	}
	return nil
}

// refit sets the coefficients by ridge regression.
func (b *balance) refit() {
	b.coefficients = nil
	for e := range b.sides {
		s := &b.sides[e]
		s.gram = s.gram.Reshaped(s.columns.Rows, s.columns.Rows)
		linalg.Gram(s.gram, s.columns)
		b.coefficients = append(b.coefficients, linalg.Ridge(s.gram, evenRidge)...)
	}
}

func (b *balance) coefficientsOf(e int) []float64 {
	return slices.Clip(b.coefficients[b.sides[e].from:][:b.sides[e].width()])
}

// residual writes an equation's right side less its left.
func (b *balance) residual(residual []float64, e int) {
	s := b.sides[e]
	floats.ScaleTo(residual, -1, s.columns.Row(s.width()))
	for j, coefficient := range b.coefficientsOf(e) {
		floats.AddScaled(residual, coefficient, s.columns.Row(j))
	}
}

// addAdjoint adds to dVariables the derivatives of an equation's residual, times dResidual.
func (b *balance) addAdjoint(dVariables [][]float64, e int, dResidual []float64) {
	s := b.sides[e]
	for j, coefficient := range append(b.coefficientsOf(e), -1) {
		b.theta.AddAdjoint(dVariables, s.first+j, coefficient*s.gains[j], dResidual)
	}
}

// adjointOfFit differentiates the ridge fit ξ in the residual R = Θξ - u_t. With a
// the ridge fit of dR, it returns dR - Θa, to take dR's place, and gives column j
// the further adjoint -a_j·(R + 2·ridge·ξ_j·Θ_j).
func (b *balance) adjointOfFit(dVariables [][]float64, e int, residual, dResidual []float64) []float64 {
	s := b.sides[e]
	for j := range s.width() {
		s.gram.Row(s.width())[j] = floats.Dot(s.columns.Row(j), dResidual)
	}
	left, dColumn := slices.Clone(dResidual), make([]float64, len(residual))
	for j, a := range linalg.Ridge(s.gram, evenRidge) {
		floats.AddScaled(left, -a, s.columns.Row(j))
		b.theta.AddAdjoint(dVariables, s.first+j, -a*s.gains[j], floats.AddScaledTo(dColumn, residual, 2*ridge*b.coefficientsOf(e)[j], s.columns.Row(j)))
	}
	return left
}
