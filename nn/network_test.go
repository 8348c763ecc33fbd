package nn_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/deepmod-go/deepmod/autodiff"
	"github.com/deepmod-go/deepmod/nn"
)

var (
	shape  = nn.Architecture{Inputs: 2, Width: 65, Depth: 4, Outputs: 1}
	alongX = autodiff.Series{Direction: []float64{0, 1}, Order: 6}
)

func TestJetsOfOneNeuronAreThoseOfASine(t *testing.T) {
	network := nn.Network{Weights: autodiff.NewWeights(2, 1, 1)}
	for row, weight := range []float32{0.5, 1.5, 0.25} {
		network.Layer(0).Row(row)[0] = weight
	}
	network.Layer(1).Row(0)[0] = 2
	for order, got := range network.Jets([][]float64{{0.2}, {-0.6}}, alongX)[0] {
		k := float64(order)
		if want := 2 * math.Pow(1.5, k) * math.Sin(0.5*0.2-1.5*0.6+0.25+k*math.Pi/2); math.Abs(got[0]-want) > 1e-5*math.Abs(want) {
			t.Errorf("derivative %d is %g, want %g", order, got[0], want)
		}
	}
}

func TestSirenStartsWithinThePublishedRanges(t *testing.T) {
	network := nn.NewSiren(shape, rand.New(rand.NewPCG(1, 2)))
	for _, c := range []struct {
		layer, row int
		bound      float64
	}{{0, 1, 30 * 0.5}, {0, 2, 30}, {2, 7, math.Sqrt(6.0 / 65)}, {2, 65, math.Sqrt(6)}} {
		largest := 0.0
		for _, weight := range network.Layer(c.layer).Row(c.row) {
			largest = max(largest, math.Abs(float64(weight)))
		}
		if largest > c.bound || largest < 0.9*c.bound {
			t.Errorf("row %d of layer %d reaches %g, want nearly %g", c.row, c.layer, largest, c.bound)
		}
	}
}

func TestRescalingChangesUnitsAlone(t *testing.T) {
	network := nn.NewSmooth(shape, []float64{1, 2}, rand.New(rand.NewPCG(3, 4)))
	rescaled := network.Clone()
	rescaled.RescaleInput(1, 0.5, 0.3)
	rescaled.RescaleOutput(0, 4, -1)
	want := network.Jets([][]float64{{0.1}, {0.5*0.8 + 0.3}}, alongX)[0]
	got := rescaled.Jets([][]float64{{0.1}, {0.8}}, alongX)[0]
	if math.Abs(got[0][0]-(4*want[0][0]-1)) > 1e-5 || math.Abs(got[1][0]-2*want[1][0]) > 1e-5 {
		t.Errorf("the jets %v became %v", want, got)
	}
}
