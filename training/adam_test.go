package training

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/deepmod-go/deepmod/autodiff"
	"github.com/deepmod-go/deepmod/nn"
)

// The reference is Algorithm 1 of Kingma and Ba (2015), on a SIREN's own weights.
func TestAdamFollowsItsDefinition(t *testing.T) {
	const rate, decay = 5e-5, 0.99
	rng, optimiser := rand.New(rand.NewPCG(1, 1)), newAdam()
	weights := autodiff.NewWeights(2, 9, 9, 1)
	n, sines := len(weights.Flat), len(weights.Flat)-len(weights.Layer(2).Data)
	want, mean, square := make([]float64, n), make([]float64, n), make([]float64, n)
	for step := 1.0; step <= 200; step++ {
		gradient := autodiff.NewWeights(weights.Sizes...)
		for i := range n {
			gradient.Flat[i] = float32(0.3 + rng.NormFloat64())
			g, frequency := float64(gradient.Flat[i]), 1.0
			if i < sines {
				frequency = nn.SirenFrequency
			}
			mean[i], square[i] = decay*mean[i]+(1-decay)*g, decay*square[i]+(1-decay)*g*g
			unbiased := 1 - math.Pow(decay, step)
			want[i] -= frequency * rate * mean[i] / unbiased / (math.Sqrt(square[i]/unbiased) + 1e-8)
		}
		if err := optimiser.step(weights, gradient); err != nil {
			t.Fatal(err)
		}
	}
	for i, got := range weights.Flat {
		if math.Abs(float64(got)-want[i]) > 1e-3*math.Abs(want[i])+1e-6 {
			t.Fatalf("weight %d is %g, want %g", i, got, want[i])
		}
	}
}
