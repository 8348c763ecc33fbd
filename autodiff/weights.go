// Package autodiff differentiates a sine network twice over: along its inputs,
// by carrying truncated Taylor series ("jets") through it, and with respect to
// its weights, by the adjoint of that pass.
//
// A [Tape] does both for batches of points, and is one op in a Gorgonia graph.
package autodiff

import "github.com/deepmod-go/deepmod/internal/kernel"

// Weights are the parameters of a network, or a gradient with respect to them.
// Every layer but the last computes sin(Wx + b), and the last computes Wx + b.
type Weights struct {
	// Sizes counts the inputs, each hidden layer's neurons, and the outputs.
	Sizes []int
	// Flat holds the layers in order, with zeros that pad each row.
	Flat []float32
}

// NewWeights returns zero weights for layers of the given sizes.
func NewWeights(sizes ...int) Weights {
	w := Weights{Sizes: sizes}
	w.Flat = kernel.Aligned[float32](w.offset(w.Layers()))
	return w
}

// Clone returns a copy that shares no numbers with w.
func (w Weights) Clone() Weights {
	clone := NewWeights(w.Sizes...)
	copy(clone.Flat, w.Flat)
	return clone
}

// Layers counts the layers, the last one included.
func (w Weights) Layers() int { return len(w.Sizes) - 1 }

// Layer returns a view of one layer. It has a row for each input, then one for
// the bias, and a column for each neuron.
func (w Weights) Layer(layer int) kernel.Matrix[float32] {
	return kernel.Matrix[float32]{
		Rows: w.Sizes[layer] + 1, Columns: w.Sizes[layer+1], Stride: kernel.Padded[float32](w.Sizes[layer+1]),
		Data: w.Flat[w.offset(layer):w.offset(layer+1)],
	}
}

// addDots adds to a gradient what a layer gets from its inputs and the adjoint of its Wx + b.
func (w Weights) addDots(layer int, in, d matrix) { kernel.AddDots(w.Layer(layer), in, d) }

func (w Weights) offset(layer int) int {
	n := 0
	for l := range layer {
		n += (w.Sizes[l] + 1) * kernel.Padded[float32](w.Sizes[l+1])
	}
	return n
}

// A Parameter is the place of one weight, as in [Weights.Layer].
type Parameter struct{ Layer, Row, Column int }
