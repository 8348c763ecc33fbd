package weak

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/deepmod-go/deepmod/library/stencil"
)

// A ruler lays test functions along one axis. The axis is cut into cells with
// equal numbers of points, and a bump (1 - s²)^power starts at each cell.
type ruler struct {
	// order is the highest derivative that the bumps carry.
	order int
	// cell is the wanted number of points in a cell.
	cell float64
}

const (
	// minCell is the fewest points in a cell with which sums still stand for integrals.
	minCell = 2
	// overhang is by how many cells a bump may pass an end of the axis. It is squeezed to fit.
	overhang = 2
)

func (r ruler) power() int { return r.order + 2 }

// span is the number of cells under a bump. A higher power makes it narrower at half height.
func (r ruler) span() int { return 5 + r.order/2 }

// minPoints is the shortest axis that has room for a bump.
func (r ruler) minPoints() int { return minCell*(r.span()-overhang) + 1 }

func (r ruler) cells(points int) int {
	return max(int(float64(points-1)/r.cell), r.span()-overhang)
}

// supports lists the bumps' ends, as fractional indices of points.
func (r ruler) supports(points int) (ends [][2]float64) {
	cells := r.cells(points)
	edge := func(cell int) float64 { return float64(min(max(cell, 0), cells)*(points-1)) / float64(cells) }
	for first := -overhang; first+r.span() <= cells+overhang; first++ {
		if next := [2]float64{edge(first), edge(first + r.span())}; len(ends) == 0 || next != ends[len(ends)-1] {
			ends = append(ends, next)
		}
	}
	return ends
}

// stencils returns, for each order k, the weights that give ∫φ·f⁽ᵏ⁾ from the values of
// f, for each bump φ. A bump's own integral is near 1.
func (r ruler) stencils(axis []float64) []stencil.Stencil {
	const mostMoments, nodes = 12, 20
	places, shares := make([]float64, nodes), make([]float64, nodes)
	quad.Legendre{}.FixedLocations(places, shares, -1, 1)
	shapes, lengths := r.shapes(), lengthsOf(axis)
	stencils := make([]stencil.Stencil, r.order+1)
	for _, ends := range r.supports(len(axis)) {
		low, high := interpolate(axis, ends[0]), interpolate(axis, ends[1])
		centre, radius := low/2+high/2, high/2-low/2
		first, end := int(math.Ceil(ends[0])), int(ends[1])+1
		points := axis[first:end]
		// More moments than this would make weights swing between the points.
		basis := stencil.NewBasis(points, min(int(2.5*math.Sqrt(float64(len(points)))), len(points)-2, mostMoments))
		atNodes := make([][]float64, nodes)
		for i, s := range places {
			atNodes[i] = basis.At(centre+radius*s, 0)
		}
		for k, shape := range shapes {
			unit := math.Pow(-radius, -float64(k))
			weights, missing := make([]float64, len(points)), make([]float64, len(basis.Values))
			for i, x := range points {
				weights[i] = unit * shape.at((x-centre)/radius) * lengths[first+i] / radius
			}
			// The least change makes the sum exact for polynomials, however the points are spaced.
			for i, s := range places {
				floats.AddScaled(missing, unit*shape.at(s)*shares[i], atNodes[i])
			}
			for m, values := range basis.Values {
				missing[m] -= floats.Dot(weights, values)
			}
			floats.Add(weights, basis.Combine(missing))
			stencils[k] = stencil.Stencil{Inputs: len(axis), Rows: append(stencils[k].Rows, stencil.Row{First: first, Weights: weights})}
		}
	}
	return stencils
}

// A polynomial lists its coefficients, from the constant up.
type polynomial []float64

func (p polynomial) at(s float64) (value float64) {
	for _, v := range slices.Backward(p) {
		value = value*s + v
	}
	return value
}

// shapes returns the bump on [-1, 1] and its derivatives.
func (r ruler) shapes() []polynomial {
	bump, coefficient := make(polynomial, 2*r.power()+1), 1.0
	for i := range r.power() + 1 {
		bump[2*i], coefficient = coefficient, -coefficient*float64(r.power()-i)/float64(i+1)
	}
	shapes := []polynomial{bump}
	for k := range r.order {
		slope := make(polynomial, len(shapes[k])-1)
		for i := range slope {
			slope[i] = float64(i+1) * shapes[k][i+1]
		}
		shapes = append(shapes, slope)
	}
	return shapes
}

// lengthsOf returns the length of axis that each point stands for.
func lengthsOf(axis []float64) []float64 {
	lengths := make([]float64, len(axis))
	for i := range lengths {
		before, after := max(i-1, 0), min(i+1, len(axis)-1)
		lengths[i] = (axis[after] - axis[before]) / float64(after-before)
	}
	return lengths
}

func interpolate(axis []float64, index float64) float64 {
	i := min(int(index), len(axis)-2)
	return axis[i] + (index-float64(i))*(axis[i+1]-axis[i])
}

// thinned keeps the weights of every step-th point, scaled so that sums of their
// products stay as they were. That is all that the rows' covariance needs.
func thinned(s stencil.Stencil, axis []float64, step int) stencil.Stencil {
	kept, lengths := stencil.Every(0, len(axis), step), lengthsOf(axis)
	scales := make([]float64, len(kept))
	for k, i := range kept {
		around := lengths[max(i-step/2, 0):min(i-step/2+step, len(axis))]
		scales[k] = math.Sqrt(floats.Dot(around, around)*float64(step)/float64(len(around))) / lengths[i]
	}
	thin := stencil.Stencil{Inputs: len(kept)}
	for _, row := range s.Rows {
		r := stencil.Row{First: (row.First - kept[0] + step - 1) / step}
		for k := r.First; k < len(kept) && kept[k] < row.First+len(row.Weights); k++ {
			r.Weights = append(r.Weights, scales[k]*row.Weights[kept[k]-row.First])
		}
		thin.Rows = append(thin.Rows, r)
	}
	return thin
}
