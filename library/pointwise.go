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

// Evaluate returns a row for each term, with its value at each point.
func (p Pointwise) Evaluate(g dataset.Grid, terms []equation.Term) (linalg.Matrix, error) {
	points, count, err := p.points(g, terms)
	if err != nil {
		return linalg.Matrix{}, err
	}
	theta := linalg.NewMatrix(len(terms), count)
	var wanted []equation.Derivative
	var values [][]float64
	// A term that is one derivative has it worked out in its own row.
	isDone := make([]bool, len(terms))
	for j, term := range terms {
		variables := term.Expression().Variables()
		if len(variables) == 1 && variables[0].Coordinate == "" && term.Equal(variables[0].Derivative.Term()) && !slices.ContainsFunc(wanted, variables[0].Derivative.Equal) {
			wanted, values, isDone[j] = append(wanted, variables[0].Derivative), append(values, theta.Row(j)), true
		}
	}
	inputs := make([][][]float64, len(terms))
	for j, term := range terms {
		for _, v := range term.Expression().Variables() {
			if v.Coordinate != "" {
				inputs[j] = append(inputs[j], coordinateAt(g, points, slices.Index(p.Coordinates, v.Coordinate)))
				continue
			}
			at := slices.IndexFunc(wanted, v.Derivative.Equal)
			if at < 0 {
				at, wanted, values = len(wanted), append(wanted, v.Derivative), append(values, make([]float64, count))
			}
			inputs[j] = append(inputs[j], values[at])
		}
	}
	p.differentiate(values, g, points, wanted)
	for j, term := range terms {
		if !isDone[j] {
			term.Expression().Evaluator().Eval(theta.Row(j), inputs[j])
		}
	}
	return theta, nil
}

// differentiate sets values[i] to wanted[i] at the points. Each task takes a slab of times.
func (p Pointwise) differentiate(values [][]float64, g dataset.Grid, points [][]int, wanted []equation.Derivative) {
	known, stencils := map[[2]int]stencil.Stencil{}, make([][]stencil.Stencil, len(wanted))
	for i, d := range wanted {
		for axis, order := range d.Orders(p.Coordinates) {
			key := [2]int{axis, order}
			if known[key].Rows == nil {
				known[key] = p.Scheme(axis, order).Derivative(g.Axes[axis], points[axis], order)
			}
			stencils[i] = append(stencils[i], known[key])
		}
	}
	const slabPoints = 1 << 14
	times := len(points[0])
	slabs := min(1+g.Size()/slabPoints, times)
	p.Pool.Run(slabs*len(wanted), func(_, task int) {
		i, slab := task%len(wanted), task/len(wanted)
		from, to, each, along := slab*times/slabs, (slab+1)*times/slabs, len(values[i])/times, slices.Clone(stencils[i])
		along[0].Rows = along[0].Rows[from:to]
		stencil.ApplyTo(values[i][from*each:to*each], g.Fields[slices.Index(p.Fields, wanted[i].Field)], along...)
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
func (p Pointwise) points(g dataset.Grid, terms []equation.Term) (points [][]int, count int, err error) {
	points, count = make([][]int, len(g.Axes)), 1
	// The shortest axis comes first, and leaves what it does not use to the others.
	axes := stencil.Every(0, len(g.Axes), 1)
	slices.SortStableFunc(axes, func(a, b int) int { return len(g.Axes[a]) - len(g.Axes[b]) })
	for done, axis := range axes {
		var before, after, needed int
		for _, term := range terms {
			for _, v := range term.Expression().Variables() {
				order := v.Derivative.Orders(p.Coordinates)[axis]
				w := p.Scheme(axis, order)
				before, after = max(before, w.Before), max(after, w.After)
				if needed = max(needed, before+after+1); w.Before+w.After < order {
					needed = max(needed, 2*order+2)
				}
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
