// Package spectrum tells signal from noise on a grid: how strong the noise is,
// and how fine the features are that stand out from it.
package spectrum

import (
	"math"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/library/stencil"
)

// lines copies some of a field's lines along an axis, spread over the grid.
func lines(g dataset.Grid, field, axis int) [][]float64 {
	const most = 64
	n, stride := len(g.Axes[axis]), g.Stride(axis)
	all := g.Size() / n
	picked := make([][]float64, min(all, most))
	for l := range picked {
		index := (2*l + 1) * all / (2 * len(picked))
		values := g.Fields[field][index/stride*n*stride+index%stride:]
		picked[l] = make([]float64, n)
		for i := range n {
			picked[l][i] = values[i*stride]
		}
	}
	return picked
}

// Noise estimates the variance of a field's noise from differences of high order,
// along the axis where they are smallest. Features too fine for the grid count as noise.
func Noise(g dataset.Grid, field int) float64 {
	const order, mostPlaces = 8, 4000
	least := math.Inf(1)
	for axis, at := range g.Axes {
		size := min(order+1, len(at))
		var firsts []int
		var differences [][]float64
		for _, first := range stencil.Every(0, len(at)-size+1, 1+len(at)/mostPlaces) {
			firsts, differences = append(firsts, first), append(differences, stencil.NewBasis(at[first:first+size], size-1).Values[size-1])
		}
		sum, count := 0.0, 0.0
		for _, line := range lines(g, field, axis) {
			for i, first := range firsts {
				difference := floats.Dot(differences[i], line[first:first+size])
				sum, count = sum+difference*difference, count+1
			}
		}
		least = min(least, sum/count)
	}
	return least
}

// Feature returns half of the shortest wavelength along an axis, in points, that
// stands out from the noise in some field. noise has each field's variance.
func Feature(g dataset.Grid, axis int, noise []float64) float64 {
	n := fastLength(len(g.Axes[axis]))
	transform, waves, modes := fourier.NewQuarterWaveFFT(n), make([]float64, n), 1
	for field, variance := range noise {
		power, picked := make([]float64, n), lines(g, field, axis)
		for _, line := range picked {
			// This is the cosine transform, which needs no period.
			for k, wave := range transform.CosSequence(waves, line[(len(line)-n)/2:][:n]) {
				power[k] += wave * wave / float64(8*n*len(picked))
			}
		}
		modes = max(modes, corner(power, variance, len(picked)))
	}
	return float64(n) / float64(modes)
}

// corner returns the last mode that is worth having, in a power spectrum that is
// the mean of some lines: the next ones are mostly noise, or hold next to nothing.
func corner(power []float64, noise float64, lines int) int {
	const negligible = 1e-4
	bar := noise * (1 + max(0.25, 1/math.Sqrt(float64(lines))))
	excess := make([]float64, len(power))
	for k := 1; k < len(power); k++ {
		excess[k] = excess[k-1] + power[k] - bar
	}
	enough := (1 - negligible) * floats.Max(excess)
	for k, sum := range excess {
		if sum >= enough {
			return k
		}
	}
	return 0
}

// fastLength returns the largest number up to n with no prime factor above 5.
func fastLength(n int) int {
	for ; ; n-- {
		rest := n
		for _, prime := range []int{2, 3, 5} {
			for rest%prime == 0 {
				rest /= prime
			}
		}
		if rest == 1 {
			return n
		}
	}
}

// Smoother returns the widest window for polynomials of a degree that keeps features of a size.
func Smoother(feature float64, degree int) stencil.Window {
	// Such a fit passes frequencies up to about (degree+1)/(3.2·half - 4.6) of the grid's highest.
	half := max(int((float64(degree+1)*feature/1.3+4.6)/3.2), (degree+1)/2)
	return stencil.Window{Before: half, After: half, Degree: degree}
}
