package spectrum

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/library/stencil"
)

// Noise is what is known of one field's noise.
type Noise struct {
	// Variance is its mean over the readings.
	Variance float64
	// Relative gives the variance at a value of the field, over that mean. It is
	// nil unless the noise clearly follows the signal.
	Relative func(value float64) float64
}

// differences are a field's differences of high order, scaled to the noise's
// variance, with the field's value at each. Features too fine for the grid add to them.
type differences struct{ squares, levels []float64 }

// differencesOf takes them along the axis where they are smallest.
func differencesOf(g dataset.Grid, field int) (quietest differences) {
	const order, mostPlaces = 8, 8000
	least := math.Inf(1)
	for axis, at := range g.Axes {
		size := min(order+1, len(at))
		firsts := stencil.Every(0, len(at)-size+1, 1+len(at)/mostPlaces)
		weights, even := make([][]float64, len(firsts)), isEven(at)
		for i, first := range firsts {
			if weights[i] = weights[0]; i == 0 || !even {
				weights[i] = stencil.NewBasis(at[first:first+size], size-1).Values[size-1]
			}
		}
		picked := lines(g, field, axis)
		d := differences{make([]float64, 0, len(picked)*len(firsts)), make([]float64, 0, len(picked)*len(firsts))}
		for _, line := range picked {
			for i, first := range firsts {
				difference := floats.Dot(weights[i], line[first:first+size])
				d.squares = append(d.squares, difference*difference)
				d.levels = append(d.levels, floats.Sum(line[first:first+size])/float64(size))
			}
		}
		// A short axis has few differences, and must not win by chance.
		if bound := stat.Mean(d.squares, nil) * (1 + 8/math.Sqrt(float64(len(d.squares)))); bound < least || axis == 0 {
			quietest, least = d, bound
		}
	}
	return quietest
}

// isEven reports whether an axis's steps differ by no more than rounding.
func isEven(at []float64) bool {
	for i := 2; i < len(at); i++ {
		if step := at[1] - at[0]; math.Abs(at[i]-at[i-1]-step) > 1e-9*step {
			return false
		}
	}
	return true
}

// NoiseOf estimates a field's noise, which is the same on all the grids.
func NoiseOf(grids []dataset.Grid, field int) Noise {
	var all differences
	for _, g := range grids {
		d := differencesOf(g, field)
		all.squares, all.levels = append(all.squares, d.squares...), append(all.levels, d.levels...)
	}
	return Noise{stat.Mean(all.squares, nil), all.profile()}
}

// profile fits a parabola to the variance, which covers noise in proportion to the signal, and counting noise.
func (d differences) profile() func(float64) float64 {
	variance, n := stat.Mean(d.squares, nil), float64(len(d.squares))
	mean, spread := stat.PopMeanStdDev(d.levels, nil)
	if !(variance > 1e-4*spread*spread && spread > 0) { // noise under 1% does no harm, however it is spread
		return nil
	}
	normal, moments := mat.NewSymDense(3, nil), mat.NewVecDense(3, nil)
	var powers [5]float64
	for i, level := range d.levels {
		z, power := (level-mean)/spread, 1/n
		for k := range powers {
			if powers[k] += power; k < 3 {
				moments.SetVec(k, moments.AtVec(k)+power*d.squares[i]/variance)
			}
			power *= z
		}
	}
	for i := range 3 {
		for j := range i + 1 {
			normal.SetSym(i, j, powers[i+j])
		}
	}
	var c mat.VecDense
	// The fit's mean is 1, so this is its variance. Neighbouring differences share their noise.
	if c.SolveVec(normal, moments) != nil || mat.Dot(&c, moments)-1 < 0.04+100/n {
		return nil
	}
	return func(value float64) float64 {
		z := (value - mean) / spread
		return max(c.AtVec(0)+z*(c.AtVec(1)+z*c.AtVec(2)), 0.05)
	}
}

// Despike replaces each reading of a field that stands far out from its neighbours along
// every axis, and counts them. spread is the field's standard deviation. The grid gets a
// new slice if there are any, because the old one may be the user's.
func Despike(g dataset.Grid, field int, spread float64) (count int) {
	const reach = 2
	if slices.ContainsFunc(g.Axes, func(at []float64) bool { return len(at) <= 2*reach }) {
		return 0
	}
	squares := differencesOf(g, field).squares
	squares = squares[:min(len(squares), 4000)]
	slices.Sort(squares)
	// The median of a normal variable's square is 0.455 of its variance.
	limit, values := max(5*math.Sqrt(squares[len(squares)/2]/0.455), spread), g.Fields[field]
	for i, value := range values {
		if math.Abs(value-values[max(i-1, 0)]) < limit && math.Abs(value-values[min(i+1, len(values)-1)]) < limit {
			continue
		}
		isSpike, guess, calmest := true, 0.0, math.Inf(1)
		for axis, at := range g.Axes {
			var room [2 * reach]float64
			stride, around := g.Stride(axis), room[:0]
			place := i / stride % len(at)
			first := min(max(place-reach, 0), len(at)-2*reach-1)
			for other := first; other <= first+2*reach; other++ {
				if other != place {
					around = append(around, values[i+(other-place)*stride])
				}
			}
			slices.Sort(around)
			middle, change := (around[1]+around[2])/2, around[2]-around[1]
			if isSpike = isSpike && math.Abs(value-middle) > limit+3*change; change < calmest {
				guess, calmest = middle, change
			}
		}
		if isSpike && count == 0 {
			values = slices.Clone(values)
			g.Fields[field] = values
		}
		if isSpike {
			values[i], count = guess, count+1
		}
	}
	return count
}
