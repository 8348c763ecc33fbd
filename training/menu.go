package training

import (
	"slices"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A menu is a library with units for its coefficients, which all the windows share.
type menu struct {
	library.Library
	// units takes each coefficient to the data's own units.
	units []float64
}

// newMenu takes the units of one problem.
func newMenu(l library.Library, p *problem) menu {
	m := menu{Library: l}
	for _, c := range l.Columns {
		m.units = append(m.units, p.unitOf(l.Left[c.Equation], c.Term))
	}
	return m
}

func (m menu) constraints() []sparsity.Constraint { return judge.Constraints(m.Library, m.units) }

// equations returns a fit in the data's own units.
func (m menu) equations(fit sparsity.Fit) []equation.Equation {
	return m.Equations(fit.Support, func(i int) equation.Summand {
		return equation.Summand{Coefficient: fit.Coefficients[i] * m.units[fit.Support[i]]}
	})
}

// A law is the equations that a surrogate is held to: every column of its menu.
type law struct {
	menu
	// coefficients are held as given. With none, each step fits them by ridge regression.
	coefficients []float64
	// centred evaluates terms on the fields less their means, where that spans the
	// same functions. It is better conditioned.
	centred bool
	// throughFit makes the gradient follow fitted coefficients as they change. Taken
	// as constants, they pull the field towards what the ridge has shrunk them to.
	throughFit bool
}

// lawOf returns the law with a fit's terms and coefficients.
func (m menu) lawOf(fit sparsity.Fit) law {
	l := law{Library: m.Only(fit.Support), coefficients: fit.Coefficients}
	for _, j := range fit.Support {
		l.units = append(l.units, m.units[j])
	}
	return l
}

// centres reports whether a column is taken on the fields less their means.
func (l law) centres(c library.Column) bool {
	for i, f := range c.Term.Factors {
		if f.IsPlain() && len(f.Derivative.Along) == 0 && l.centred {
			lower := slices.Clone(c.Term.Factors)
			lower[i].Power--
			if part := (library.Column{Equation: c.Equation, Term: equation.Product(lower...)}); l.Find(part) < 0 || !l.centres(part) {
				return false
			}
		}
	}
	return l.centred
}
