package library

import (
	"math"
	"slices"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/library/spectrum"
	"github.com/deepmod-go/deepmod/library/stencil"
)

// A Scheme gives the window for a derivative of some order along an axis. Axis 0 is time.
type Scheme func(axis, order int) stencil.Window

// Central is central differences, of second order.
func Central(_, order int) stencil.Window {
	half := (order + 1) / 2
	return stencil.Window{Before: half, After: half, Degree: 2 * half}
}

// Forward is a forward difference in time, and central ones in space.
func Forward(axis, order int) stencil.Window {
	if axis == 0 {
		return stencil.Window{After: order, Degree: order}
	}
	return Central(axis, order)
}

// Polynomial fits local polynomials along every axis, as wide as a grid's features
// allow. share is the noise over the signal, in standard deviations, and order is the highest derivative in space.
func Polynomial(g dataset.Grid, noise []spectrum.Noise, share float64, order int) Scheme {
	windows, features := make([]stencil.Window, len(g.Axes)), spectrum.Features(g, noise)
	for axis, at := range g.Axes {
		degree := 6
		if axis > 0 {
			degree = max(degree, order+3)
		}
		// With little noise, the error of the fit itself is what counts.
		w := spectrum.Smoother(features[axis]*min(math.Pow(share/0.01, 0.2), 1), degree)
		half := min(w.Before, max(len(at)/4, 1))
		windows[axis] = stencil.Window{Before: half, After: half, Degree: degree}
	}
	return func(axis, _ int) stencil.Window { return windows[axis] }
}

// Pointwise evaluates terms on a grid, at the points where every window fits.
type Pointwise struct {
	Fields, Coordinates []string
	Scheme              Scheme
	// MaxPoints thins the points evenly, to about that many. Zero keeps all.
	MaxPoints int
	// Pool shares out the work, unless it is nil.
	Pool *parallel.Pool
}

// A need is a derivative that the terms have.
type need struct {
	equation.Derivative
	// row is that of the term which is this derivative alone, or else -1.
	row int
	// orders and stencils have an entry for each axis.
	orders   []int
	stencils []stencil.Stencil
	values   []float64
}

// Evaluate returns a row for each term, with its value at each point.
func (p Pointwise) Evaluate(g dataset.Grid, terms []equation.Term) (linalg.Matrix, error) {
	// A term that is one derivative has it worked out in its own row, and needs no formula.
	needs := make([]need, 0, len(terms))
	find := func(d equation.Derivative) int {
		return slices.IndexFunc(needs, func(n need) bool { return n.Equal(d) })
	}
	var formulas []int
	for j, term := range terms {
		if f := term.Factors; len(f) == 1 && f[0].IsPlain() && f[0].Power == 1 {
			needs = append(needs, need{Derivative: f[0].Derivative, row: j, orders: f[0].Derivative.Orders(p.Coordinates)})
		} else {
			formulas = append(formulas, j)
		}
	}
	for _, j := range formulas {
		for _, v := range terms[j].Expression().Variables() {
			if v.Coordinate == "" && find(v.Derivative) < 0 {
				needs = append(needs, need{Derivative: v.Derivative, row: -1, orders: v.Derivative.Orders(p.Coordinates)})
			}
		}
	}
	points, count, err := p.points(g, needs)
	if err != nil {
		return linalg.Matrix{}, err
	}
	p.setStencils(needs, g, points)
	theta := linalg.NewMatrix(len(terms), count)
	for i := range needs {
		if n := &needs[i]; n.row >= 0 {
			n.values = theta.Row(n.row)
		} else {
			n.values = make([]float64, count)
		}
	}
	p.differentiate(needs, g, len(points[0]))
	for _, j := range formulas {
		var inputs [][]float64
		formula := terms[j].Expression()
		for _, v := range formula.Variables() {
			if v.Coordinate != "" {
				inputs = append(inputs, coordinateAt(g, points, slices.Index(p.Coordinates, v.Coordinate)))
			} else {
				inputs = append(inputs, needs[find(v.Derivative)].values)
			}
		}
		formula.Evaluator().Eval(theta.Row(j), inputs)
	}
	return theta, nil
}

func (p Pointwise) setStencils(needs []need, g dataset.Grid, points [][]int) {
	for i := range needs {
		along := make([]stencil.Stencil, len(g.Axes))
		for axis, order := range needs[i].orders {
			switch same := slices.IndexFunc(needs[:i], func(other need) bool { return other.orders[axis] == order }); {
			case same >= 0:
				along[axis] = needs[same].stencils[axis]
			case axis > 0 && axis == len(g.Axes)-1:
				along[axis] = p.Scheme(axis, order).Sliding(g.Axes[axis], points[axis], order)
			default:
				along[axis] = p.Scheme(axis, order).Derivative(g.Axes[axis], points[axis], order)
			}
		}
		needs[i].stencils = along
	}
}

// differentiate sets the values, which cover some times. Each task takes a slab of those.
func (p Pointwise) differentiate(needs []need, g dataset.Grid, times int) {
	const slabPoints, worthWaking = 1 << 14, 1 << 20 // the second in multiply-adds
	weights := 0
	for _, n := range needs {
		for _, s := range n.stencils {
			weights += len(s.Rows[0].Weights)
		}
	}
	if weights*g.Size() < worthWaking {
		for _, n := range needs {
			stencil.ApplyTo(n.values, g.Fields[slices.Index(p.Fields, n.Field)], n.stencils...)
		}
		return
	}
	slabs := min(1+g.Size()/slabPoints, times)
	p.Pool.Run(slabs*len(needs), func(_, task int) {
		n, slab := &needs[task%len(needs)], task/len(needs)
		from, to, each, along := slab*times/slabs, (slab+1)*times/slabs, len(n.values)/times, slices.Clone(n.stencils)
		along[0].Rows = along[0].Rows[from:to]
		stencil.ApplyTo(n.values[from*each:to*each], g.Fields[slices.Index(p.Fields, n.Field)], along...)
	})
}

// coordinateAt returns a coordinate at each combination of the axes' points.
func coordinateAt(g dataset.Grid, points [][]int, coordinate int) []float64 {
	values := []float64{0}
	for axis, picked := range points {
		var longer []float64
		for _, value := range values {
			for _, i := range picked {
				if axis == coordinate {
					value = g.Axes[axis][i]
				}
				longer = append(longer, value)
			}
		}
		values = longer
	}
	return values
}

// points picks those of each axis, and counts their combinations.
func (p Pointwise) points(g dataset.Grid, needs []need) (points [][]int, count int, err error) {
	points, count = make([][]int, len(g.Axes)), 1
	// The shortest axis comes first, and leaves what it does not use to the others.
	axes := stencil.Every(0, len(g.Axes), 1)
	slices.SortStableFunc(axes, func(a, b int) int { return len(g.Axes[a]) - len(g.Axes[b]) })
	for done, axis := range axes {
		var before, after, needed int
		for i := range needs {
			order := needs[i].orders[axis]
			w := p.Scheme(axis, order)
			before, after = max(before, w.Before), max(after, w.After)
			if needed = max(needed, before+after+1); w.Before+w.After < order {
				needed = max(needed, 2*order+2)
			}
		}
		n, step := len(g.Axes[axis]), 1
		if n < needed {
			return nil, 0, fault.Input("these derivatives need %d values of %s, and there are %d", needed, p.Coordinates[axis], n)
		}
		if p.MaxPoints > 0 {
			step = int(math.Ceil(float64(n-before-after) / math.Pow(float64(p.MaxPoints)/float64(count), 1/float64(len(axes)-done))))
		}
		points[axis] = stencil.Every(before, n-after, step)
		count *= len(points[axis])
	}
	return points, count, nil
}
