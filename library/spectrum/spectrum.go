// Package spectrum tells signal from noise on a grid: how strong the noise is,
// and how fine the features are that stand out from it.
package spectrum

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/library/stencil"
)

// lines copies some of a field's lines along an axis, spread over the grid.
func lines(g dataset.Grid, field, axis int) [][]float64 {
	const enoughPoints, enoughLines = 1 << 15, 32
	n, stride := len(g.Axes[axis]), g.Stride(axis)
	all := g.Size() / n
	picked := make([][]float64, min(all, max(enoughPoints/n, enoughLines)))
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

// Features returns, for each axis, half of the shortest wavelength that stands out
// from the noise in some field, in points.
func Features(g dataset.Grid, noises []Noise) []float64 { return FeaturesOn(nil, g, noises) }

// FeaturesOn is [Features] on a pool's cores, with the same result.
func FeaturesOn(pool *parallel.Pool, g dataset.Grid, noises []Noise) []float64 {
	var noise []float64
	for _, n := range noises {
		noise = append(noise, n.Variance)
	}
	rough := make([]float64, len(g.Axes))
	for axis := range rough {
		rough[axis] = feature(pool, g, axis, noise)
	}
	// A feature that lasts, such as a front, stands out further in a mean along the other axes.
	features := slices.Clone(rough)
	for axis := range features {
		runs := make([]int, len(rough))
		for other, size := range rough {
			runs[other] = max(int(size/2), 1)
		}
		runs[axis] = 1
		if slices.Max(runs) > 1 {
			means, count := averaged(pool, g, runs)
			features[axis] = min(rough[axis], feature(pool, means, axis, floats.ScaleTo(make([]float64, len(noise)), 1/float64(count), noise)))
		}
	}
	return features
}

// averaged returns the means of boxes that have some points along each axis, and counts a box's points.
func averaged(pool *parallel.Pool, g dataset.Grid, runs []int) (means dataset.Grid, count int) {
	boxes, count := make([]stencil.Stencil, len(runs)), 1
	for axis, run := range runs {
		weights := slices.Repeat([]float64{1 / float64(run)}, run)
		boxes[axis].Inputs, count = len(g.Axes[axis]), count*run
		for first := 0; first+run <= len(g.Axes[axis]); first += run {
			boxes[axis].Rows = append(boxes[axis].Rows, stencil.Row{First: first, Weights: weights})
		}
		means.Axes = append(means.Axes, stencil.Apply(g.Axes[axis], boxes[axis]))
	}
	means.Fields = parallel.Map(pool, g.Fields, func(values []float64) []float64 { return stencil.Apply(values, boxes...) })
	return means, count
}

func feature(pool *parallel.Pool, g dataset.Grid, axis int, noise []float64) float64 {
	n, modes := fastLength(len(g.Axes[axis])), make([]int, len(noise))
	pool.Run(len(noise), func(_, field int) {
		transform, waves := fourier.NewQuarterWaveFFT(n), make([]float64, n)
		power, picked := make([]float64, n), lines(g, field, axis)
		for _, line := range picked {
			// This is the cosine transform, which needs no period.
			for k, wave := range transform.CosSequence(waves, line[(len(line)-n)/2:][:n]) {
				power[k] += wave * wave / float64(8*n*len(picked))
			}
		}
		modes[field] = corner(power, noise[field], len(picked))
	})
	return float64(n) / float64(max(slices.Max(modes), 1))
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
