package spectrum

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/dataset"
)

func TestAWaveInKnownNoise(t *testing.T) {
	// Half a wave is 10 points in time and 16 in space.
	g := dataset.Grid{Axes: [][]float64{floats.Span(make([]float64, 120), 0, 119), floats.Span(make([]float64, 256), 0, 255)}, Fields: make([][]float64, 1)}
	rng := rand.New(rand.NewPCG(1, 2))
	for _, t := range g.Axes[0] {
		for _, x := range g.Axes[1] {
			g.Fields[0] = append(g.Fields[0], 40+math.Cos(math.Pi*(t+0.5)/10)*math.Cos(math.Pi*(x+0.5)/16)+0.5*rng.NormFloat64())
		}
	}
	g.Fields[0][0], g.Fields[0][5000] = 50, 30
	if spikes := Despike(g, 0, 0.7); spikes != 2 || math.Abs(g.Fields[0][5000]-40) > 2 {
		t.Errorf("%d spikes were replaced, and one by %g", spikes, g.Fields[0][5000])
	}
	noise := NoiseOf([]dataset.Grid{g}, 0)
	if features := Features(g, []Noise{noise}); math.Abs(noise.Variance/0.25-1) > 0.05 || noise.Relative != nil || !floats.EqualApprox(features, []float64{10, 16}, 0.15) {
		t.Errorf("the noise's variance is %g, and the features are %v", noise.Variance, features)
	}
}
