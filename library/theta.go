package library

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/equation"
)

// Theta evaluates a list of terms at many points, and differentiates them. It
// keeps the last values that it was given, so one goroutine uses it at a time.
//
// Its variables may be stored in units of their own. A plain factor is then taken in
// those units, and a function or a formula on the data's.
type Theta struct {
	// Variables lists the derivatives and the coordinates that the terms are made of.
	Variables []equation.Variable
	scale     func(equation.Variable) Scale
	// inUnits has, for each variable that a formula needs, its values in the data's units.
	inUnits [][]float64
	bases   []*base
	terms   [][]factor
	product []float64
}

// A Scale says how a variable is stored: in the data, it is (stored + Offset)·Unit.
// The offset lets a field far from zero be stored without its mean.
type Scale struct{ Offset, Unit float64 }

// A base is what a factor raises to its power: a variable plus an offset, or a formula.
type base struct {
	key    string
	offset float64
	// powers[p] is the base to the power p at each point, for p ≥ 1.
	powers [][]float64

	variables []int
	formula   *compiled
	// partials has the formula's derivative by each of the variables.
	partials []*compiled
}

// A compiled formula has its inputs, and its values at the last points.
type compiled struct {
	*equation.Evaluator
	inputs [][]float64
	values []float64
	// broken is set if some value was not finite, and was replaced by zero.
	broken bool
}

type factor struct {
	*base
	power int
}

// NewTheta prepares to evaluate terms at a number of points.
func NewTheta(points int, scale func(equation.Variable) Scale) *Theta {
	return &Theta{scale: scale, product: make([]float64, points)}
}

// Add appends a term. If it is centred, its plain factors leave out their offsets.
func (t *Theta) Add(term equation.Term, centred bool) {
	var factors []factor
	for _, f := range term.Factors {
		b := &base{powers: [][]float64{nil}}
		formula, power := f.Base(), f.Power
		if !f.IsPlain() {
			formula, power = equation.Product(f).Expression(), 1
		} else if !centred {
			b.offset = t.scale(formula.Variables()[0]).Offset
		}
		b.key = formula.String()
		if at := slices.IndexFunc(t.bases, func(known *base) bool { return known.key == b.key && known.offset == b.offset }); at >= 0 {
			b = t.bases[at]
		} else {
			t.addBase(b, formula, f.IsPlain())
		}
		for len(b.powers) <= power {
			b.powers = append(b.powers, make([]float64, len(t.product)))
		}
		factors = append(factors, factor{b, power})
	}
	t.terms = append(t.terms, factors)
}

func (t *Theta) addBase(b *base, formula *equation.Expression, plain bool) {
	t.bases = append(t.bases, b)
	for _, v := range formula.Variables() {
		b.variables = append(b.variables, t.variable(v))
	}
	if plain {
		return
	}
	b.formula = t.compile(formula)
	b.powers = append(b.powers, b.formula.values)
	for _, v := range formula.Variables() {
		b.partials = append(b.partials, t.compile(formula.Partial(v)))
	}
}

func (t *Theta) variable(v equation.Variable) int {
	if !slices.ContainsFunc(t.Variables, v.Equal) {
		t.Variables, t.inUnits = append(t.Variables, v), append(t.inUnits, nil)
	}
	return slices.IndexFunc(t.Variables, v.Equal)
}

func (t *Theta) compile(formula *equation.Expression) *compiled {
	c := &compiled{Evaluator: formula.Evaluator(), values: make([]float64, len(t.product))}
	for _, v := range formula.Variables() {
		at := t.variable(v)
		if t.inUnits[at] == nil {
			t.inUnits[at] = make([]float64, len(t.product))
		}
		c.inputs = append(c.inputs, t.inUnits[at])
	}
	return c
}

// evaluate takes what is not finite for zero, because a fit may stray outside a formula's domain on its way.
func (c *compiled) evaluate() {
	c.Eval(c.values, c.inputs)
	c.broken = false
	for i, x := range c.values {
		if notFinite(x) {
			c.values[i], c.broken = 0, true
		}
	}
}

// Set gives each of [Theta.Variables] its stored value at each point.
func (t *Theta) Set(values [][]float64) {
	for v, inUnits := range t.inUnits {
		if inUnits != nil {
			scale := t.scale(t.Variables[v])
			for i, x := range values[v] {
				inUnits[i] = (x + scale.Offset) * scale.Unit
			}
		}
	}
	for _, b := range t.bases {
		if b.formula != nil {
			b.formula.evaluate()
			for _, partial := range b.partials {
				partial.evaluate()
			}
			continue
		}
		for i, x := range values[b.variables[0]] {
			b.powers[1][i] = x + b.offset
		}
		for p := 2; p < len(b.powers); p++ {
			floats.MulTo(b.powers[p], b.powers[p-1], b.powers[1])
		}
	}
}

// Finite reports whether a term was finite at every point.
func (t *Theta) Finite(term int) bool {
	return !slices.ContainsFunc(t.terms[term], func(f factor) bool { return f.formula != nil && f.formula.broken })
}

// Column writes scale times a term's value at each point into column.
func (t *Theta) Column(column []float64, term int, scale float64) {
	for i := range column {
		column[i] = scale
	}
	for _, f := range t.terms[term] {
		floats.Mul(column, f.powers[f.power])
	}
}

// AddAdjoint adds to dVariables[v] the derivative of a term with respect to
// the stored variable v, times scale·dColumn, at each point.
func (t *Theta) AddAdjoint(dVariables [][]float64, term int, scale float64, dColumn []float64) {
	for i, f := range t.terms[term] {
		for k, v := range f.variables {
			product, gain := dColumn, scale*float64(f.power)
			if f.formula != nil {
				product, gain = floats.MulTo(t.product, product, f.partials[k].values), scale*t.scale(t.Variables[v]).Unit
			}
			for j, other := range t.terms[term] {
				if j == i {
					other.power--
				}
				if other.power > 0 {
					product = floats.MulTo(t.product, product, other.powers[other.power])
				}
			}
			floats.AddScaled(dVariables[v], gain, product)
		}
	}
}
