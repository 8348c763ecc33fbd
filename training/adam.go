package training

import (
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/deepmod-go/deepmod/autodiff"
	"github.com/deepmod-go/deepmod/nn"
)

// adam is Gorgonia's Adam, with the paper's settings, for a SIREN.
type adam struct{ sines, output *gorgonia.AdamSolver }

func newAdam() adam {
	const rate, decay = 5e-5, 0.99
	solver := func(rate float64) *gorgonia.AdamSolver {
		return gorgonia.NewAdamSolver(gorgonia.WithLearnRate(rate), gorgonia.WithBeta1(decay), gorgonia.WithBeta2(decay))
	}
	// The sine layers hold ωW, and Adam's steps do not scale with the gradient.
	return adam{solver(rate * nn.SirenFrequency), solver(rate)}
}

func (a adam) step(weights, gradient autodiff.Weights) error {
	split := len(weights.Flat) - len(weights.Layer(weights.Layers()-1).Data)
	if err := a.sines.Step([]gorgonia.ValueGrad{parameters{weights.Flat[:split], gradient.Flat[:split]}}); err != nil {
		return err
	}
	return a.output.Step([]gorgonia.ValueGrad{parameters{weights.Flat[split:], gradient.Flat[split:]}})
}

// parameters shows some weights and their gradient to a Gorgonia solver.
type parameters struct{ values, gradient []float32 }

func (p parameters) Value() gorgonia.Value { return tensor.New(tensor.WithBacking(p.values)) }

func (p parameters) Grad() (gorgonia.Value, error) {
	return tensor.New(tensor.WithBacking(p.gradient)), nil
}
