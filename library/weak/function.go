package weak

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
)

// A function is a product with a curve for each field, and perhaps a formula. If that
// holds a field, the curves are all 1, and noise is followed to second order only.
type function struct {
	names
	curves  []curve
	formula *equation.Expression
	// slope is a further factor of a transport term, which at and channels leave out.
	slope *slope
}

func (f function) times(formula *equation.Expression) function {
	switch value, constant := formula.Constant(); {
	case constant && value == 1:
	case f.formula == nil:
		f.formula = formula
	default:
		f.formula = equation.Product(equation.Factor{Formula: f.formula, Power: 1}, equation.Factor{Formula: formula, Power: 1}).Expression()
	}
	return f
}

func (f function) equal(g function) bool {
	return slices.EqualFunc(f.curves, g.curves, slices.Equal) && f.slope.equal(g.slope) &&
		(f.formula == g.formula || f.formula != nil && g.formula != nil && f.formula.String() == g.formula.String())
}

// inFormula lists the fields that the formula holds.
func (f function) inFormula() (variables []equation.Variable) {
	if f.formula == nil {
		return nil
	}
	return slices.DeleteFunc(f.formula.Variables(), func(v equation.Variable) bool { return v.Coordinate != "" })
}

// at evaluates the function without bias, given readings on a grid and the variance of each field's noise.
// It may use spare's memory.
func (f function) at(spare []float64, g dataset.Grid, noise []variances) []float64 {
	var values []float64
	if f.formula == nil {
		values = slices.Grow(spare[:0], g.Size())[:g.Size()]
		for filled := copy(values, []float64{1}); filled < len(values); filled *= 2 {
			copy(values[filled:], values[:filled])
		}
	} else {
		values = f.tabulate(f.formula, g)
	}
	for _, v := range f.inFormula() {
		if variance := noise[slices.Index(f.fields, v.Derivative.Field)]; floats.Max(variance) > 0 {
			for i, bend := range f.tabulate(f.formula.Partial(v).Partial(v), g) {
				values[i] -= bend * variance.at(i) / 2
			}
		}
	}
	for field, c := range f.curves {
		c.scale(values, g.Fields[field], noise[field])
	}
	return values
}

// tabulate takes what is not finite for zero. The readings have been checked, but their smoothed values may stray.
func (f function) tabulate(formula *equation.Expression, g dataset.Grid) []float64 {
	var inputs [][]float64
	for _, v := range formula.Variables() {
		if v.Coordinate == "" {
			inputs = append(inputs, g.Fields[slices.Index(f.fields, v.Derivative.Field)])
			continue
		}
		axis := slices.Index(f.coordinates, v.Coordinate)
		period, stride := make([]float64, 0, len(g.Axes[axis])*g.Stride(axis)), g.Stride(axis)
		for _, x := range g.Axes[axis] {
			for range stride {
				period = append(period, x)
			}
		}
		inputs = append(inputs, slices.Repeat(period, g.Size()/len(period)))
	}
	values := make([]float64, g.Size())
	formula.Evaluator().Eval(values, inputs)
	for i, x := range values {
		if math.IsNaN(x - x) {
			values[i] = 0
		}
	}
	return values
}

// A channel is one of the uncorrelated parts of the noise in a function: the
// product of Hermite polynomials of the fields' noises, with a degree for each field.
type channel []int

func (c channel) degree() (sum int) {
	for _, m := range c {
		sum += m
	}
	return sum
}

// channels calls visit for each channel in the function, with f⁽ᵐ⁾/√m!. At the true values,
// that times σ^m is its amplitude. The channel of degree 0 is the function itself.
func (f function) channels(visit func(channel, function)) {
	for _, v := range f.inFormula() {
		degrees, shape := make(channel, len(f.fields)), f
		degrees[slices.Index(f.fields, v.Derivative.Field)], shape.formula = 1, f.formula.Partial(v)
		visit(degrees, shape)
	}
	eachChannel(f.curves, func(degrees channel, curves []curve) {
		visit(degrees, function{names: f.names, curves: curves, formula: f.formula})
	})
}

func eachChannel(curves []curve, visit func(channel, []curve)) {
	if len(curves) == 0 {
		visit(nil, nil)
		return
	}
	eachChannel(curves[1:], func(degrees channel, rest []curve) {
		c := curves[0]
		for m := range curves[0].depth() + 1 {
			visit(slices.Concat(channel{m}, degrees), slices.Concat([]curve{c}, rest))
			c = c.derivative().times(curve{{c: complex(1/math.Sqrt(float64(m+1)), 0)}})
		}
	})
}
