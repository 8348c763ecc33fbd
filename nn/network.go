// Package nn is the sine network: its weights, how they start, and its jets at points.
package nn

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/deepmod-go/deepmod/autodiff"
)

// A Network is a stack of layers sin(Wx + b) under a linear one.
type Network struct{ autodiff.Weights }

// An Architecture gives a network's sizes.
type Architecture struct{ Inputs, Width, Depth, Outputs int }

// newNetwork draws each weight uniformly within ± its bound.
func newNetwork(a Architecture, rng *rand.Rand, bound func(layer, row int, bias bool) float64) Network {
	sizes := slices.Concat([]int{a.Inputs}, slices.Repeat([]int{a.Width}, a.Depth), []int{a.Outputs})
	n := Network{autodiff.NewWeights(sizes...)}
	for l := range n.Layers() {
		layer := n.Layer(l)
		for row := range layer.Rows {
			limit := bound(l, row, row == layer.Rows-1)
			for i := range layer.Row(row) {
				layer.Row(row)[i] = float32(limit * (2*rng.Float64() - 1))
			}
		}
	}
	return n
}

// NewSmooth returns a network that starts nearly flat. Its first layer's
// frequencies along input i lie within ± frequencies[i]. Low ones let it learn
// a field's broad shape before the noise.
func NewSmooth(a Architecture, frequencies []float64, rng *rand.Rand) Network {
	unit := math.Sqrt(6 / float64(a.Width))
	return newNetwork(a, rng, func(layer, row int, bias bool) float64 {
		switch {
		case layer == 0 && bias:
			return math.Pi
		case layer == 0:
			return frequencies[row]
		case bias:
			return 0
		case layer == a.Depth:
			return 0.1 * unit
		}
		return 0.7 * unit
	})
}

// SirenFrequency is the ω of a SIREN layer, sin(ω(Wx + b)).
const SirenFrequency = 30

// NewSiren returns a network that starts as in Sitzmann et al. (2020), with the
// biases of Tod et al. Its sine layers hold ωW and ωb.
func NewSiren(a Architecture, rng *rand.Rand) Network {
	return newNetwork(a, rng, func(layer, _ int, bias bool) float64 {
		fanIn := float64(a.Width)
		switch {
		case layer == 0 && bias:
			return SirenFrequency
		case layer == 0:
			return SirenFrequency / float64(a.Inputs)
		case bias:
			fanIn = 1
		}
		if layer == a.Depth {
			return math.Sqrt(6/fanIn) / SirenFrequency
		}
		return math.Sqrt(6 / fanIn)
	})
}

// Clone returns a copy that can be trained on its own.
func (n Network) Clone() Network { return Network{n.Weights.Clone()} }

// Jets evaluates the network where at[i][p] is input i of point p. The result
// is indexed by output, then by channel as in [autodiff.Batch], then by point.
func (n Network) Jets(at [][]float64, series ...autodiff.Series) [][][]float64 {
	return n.JetsOn(nil, at, series...)
}

// RescaleInput changes the network so that it gives at x what it gave at scale·x + shift.
func (n Network) RescaleInput(input int, scale, shift float64) {
	layer := n.Layer(0)
	weights, biases := layer.Row(input), layer.Row(layer.Rows-1)
	for i, weight := range weights {
		weights[i], biases[i] = float32(scale*float64(weight)), float32(float64(biases[i])+shift*float64(weight))
	}
}

// RescaleOutput changes the network so that it gives scale·y + shift where it gave y.
func (n Network) RescaleOutput(output int, scale, shift float64) {
	layer := n.Layer(n.Layers() - 1)
	for row := range layer.Rows {
		layer.Row(row)[output] *= float32(scale)
	}
	layer.Row(layer.Rows - 1)[output] += float32(shift)
}
