package simulate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/lagrange"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// differences are the equations on a track's lattice, as ODEs for its points.
//
// Every free point has the same central differences, and the guide holds the points that
// those reach beyond. With constant coefficients, such a matrix grows no disturbance
// faster than it would on an endless line, whatever the order of the derivatives.
type differences struct {
	interval
	laws     []latticeLaw
	operands []*operand
	products []product
	// ripple is a difference that leaves the shortest wave as it is, and a smooth field next to nothing.
	ripple []float64
	// damping is the rate at which ripples along each coordinate are removed. The edges
	// give more conditions than the equations can meet, and reflect the excess as ripples.
	damping []float64
	scratch []float64
	// pool is set while a leg runs on a large lattice.
	pool *parallel.Pool
}

// A latticeLaw gives the rate of change of one component.
type latticeLaw struct {
	field, component int
	// The right side is the sum of each coefficient times a term's values.
	coefficients []float64
	terms        [][]float64
	partials     []partial
}

// A product is a term of the laws that is no operand itself.
type product struct {
	formula *equation.Expression
	inputs  [][]float64
	values  []float64
	// evaluators has one for each worker.
	evaluators []spanEvaluator
}

// An operand is a variable of the laws, at every point.
type operand struct {
	equation.Variable
	// component is -1 for a coordinate or an input, and input is -1 for all but inputs.
	component, input int
	orders           []int
	// weights has a difference for each coordinate, which is nil for the order 0.
	weights [][]float64
	values  []float64
	// last is the last coordinate that has a difference. If others have too, before has their outcome.
	last   int
	before []float64
}

// A partial is how a law changes with a derivative of a component.
type partial struct {
	of        *operand
	evaluator *equation.Evaluator // nil for a constant
	inputs    [][]float64
	values    []float64
}

func newDifferences(t *Track) *differences {
	d := &differences{track: t, damping: make([]float64, len(t.Grid)), scratch: make([]float64, t.size)}
	d.ripple = d.difference(2*t.halo, math.Pow(-0.25, float64(t.halo)))
	for f, law := range t.problem.Laws {
		l := latticeLaw{field: f}
		terms, rest := law.RHS.Expand()
		for _, s := range terms {
			l.coefficients, l.terms = append(l.coefficients, s.Coefficient), append(l.terms, d.valuesOf(s.Term.Expression()))
		}
		if rest != nil {
			l.coefficients, l.terms = append(l.coefficients, 1), append(l.terms, d.valuesOf(rest))
		}
		l.component, _ = t.component(equation.D(law.LHS.Field, equation.Time, len(law.LHS.Along)-1))
		for _, v := range law.RHS.Variables() {
			p := partial{of: d.operand(v)}
			if p.of.component < 0 {
				continue
			}
			formula := law.RHS.Partial(v)
			value, constant := formula.Constant()
			if p.values = slices.Repeat([]float64{value}, t.size); !constant {
				p.evaluator, p.inputs = formula.Evaluator(), d.inputsOf(formula)
			}
			l.partials = append(l.partials, p)
		}
		d.laws = append(d.laws, l)
	}
	d.employ(nil)
	return d
}

// difference returns a multiple of the central difference of some order, for a spacing of 1.
func (d *differences) difference(order int, factor float64) []float64 {
	weights := make([]float64, 2*d.track.halo+1)
	lagrange.Weights(weights, float64(d.track.halo), order)
	floats.Scale(factor, weights)
	return weights
}

func (d *differences) inputsOf(formula *equation.Expression) (inputs [][]float64) {
	for _, v := range formula.Variables() {
		inputs = append(inputs, d.operand(v).values)
	}
	return inputs
}

// valuesOf returns where a term's values will be, which laws share.
func (d *differences) valuesOf(formula *equation.Expression) []float64 {
	inputs, name := d.inputsOf(formula), formula.String()
	if len(inputs) == 1 && formula.Variables()[0].String() == name {
		return inputs[0]
	}
	if at := slices.IndexFunc(d.products, func(p product) bool { return p.formula.String() == name }); at >= 0 {
		return d.products[at].values
	}
	d.products = append(d.products, product{formula: formula, inputs: inputs, values: make([]float64, d.track.size)})
	return d.products[len(d.products)-1].values
}

// operand finds a variable, or adds it.
func (d *differences) operand(v equation.Variable) *operand {
	if at := slices.IndexFunc(d.operands, func(o *operand) bool { return o.Equal(v) }); at >= 0 {
		return d.operands[at]
	}
	t := d.track
	o := &operand{Variable: v, component: -1, input: slices.IndexFunc(t.inputs, v.Derivative.Equal), values: make([]float64, t.size)}
	if c := slices.Index(t.Grid.Names(), v.Coordinate); c > 0 {
		o.values = t.Grid[1:].Points()[c-1]
	} else if c < 0 && o.input < 0 {
		o.component, o.orders = t.component(v.Derivative)
		o.weights = make([][]float64, len(o.orders))
		for c, order := range o.orders {
			if order > 0 {
				if o.last > 0 {
					o.before = make([]float64, t.size)
				}
				o.last = c
				o.weights[c] = d.difference(order, math.Pow(t.Grid[c].spacing(), -float64(order)))
			}
		}
	}
	d.operands = append(d.operands, o)
	return o
}
