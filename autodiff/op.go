package autodiff

import (
	"fmt"
	"hash"
	"hash/fnv"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/deepmod-go/deepmod/internal/kernel"
)

// A Function maps one vector to another, and knows its own adjoint. [Tape] is
// one, from a network's weights to its jets.
type Function[T float32 | float64] interface {
	// Size is the length of the result.
	Size() int
	Forward(y []float64, x []T)
	// Adjoint sets dx to the gradient of dy·y, at the last x given to Forward.
	Adjoint(dx []T, dy []float64)
}

// Apply adds f(x) to x's graph as a single op, which Gorgonia can differentiate once.
// A result of one entry is followed by a zero, since Gorgonia would take it for a scalar.
func Apply[T float32 | float64](f Function[T], x *gorgonia.Node) (*gorgonia.Node, error) {
	size := f.Size()
	y, dx := make([]float64, max(size, 2)), kernel.Aligned[T](x.DataSize())
	adjoint := &op{
		name:   fmt.Sprintf("adjoint of %T %[1]p", f),
		inputs: []tensor.Dtype{tensor.Float64, tensor.Float64},
		result: tensor.New(tensor.WithBacking(dx)),
		// Taking y as well puts the adjoint after the forward pass.
		run: func(in []gorgonia.Value) { f.Adjoint(dx, Entries[float64](in[1])[:size]) },
	}
	return gorgonia.ApplyOp(&op{
		name:    fmt.Sprintf("%T %[1]p", f),
		inputs:  []tensor.Dtype{x.Dtype()},
		result:  tensor.New(tensor.WithBacking(y)),
		run:     func(in []gorgonia.Value) { f.Forward(y[:size], Entries[T](in[0])) },
		adjoint: adjoint,
	}, x)
}

// Entries returns those of a vector in a graph. Its own Data method takes far longer, through reflection.
func Entries[T float32 | float64](vector gorgonia.Value) []T {
	dense := vector.(*tensor.Dense)
	if dense.Dtype() == tensor.Float32 {
		return any(dense.Float32s()).([]T)
	}
	return any(dense.Float64s()).([]T)
}

// An op takes vectors, and fills the same result each time that it runs.
type op struct {
	name    string
	inputs  []tensor.Dtype
	result  *tensor.Dense
	run     func(inputs []gorgonia.Value)
	adjoint *op
}

var _ gorgonia.SDOp = (*op)(nil)

func (o *op) Do(inputs ...gorgonia.Value) (gorgonia.Value, error) {
	o.run(inputs)
	return o.result, nil
}

func (o *op) Type() hm.Type {
	var types []hm.Type
	for _, of := range append(o.inputs, o.result.Dtype()) {
		types = append(types, gorgonia.TensorType{Dims: 1, Of: of})
	}
	return hm.NewFnType(types...)
}

func (o *op) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) {
	return o.result.Shape().Clone(), nil
}

func (o *op) DiffWRT(inputs int) []bool {
	differentiable := make([]bool, inputs)
	differentiable[0] = o.adjoint != nil
	return differentiable
}

func (o *op) SymDiff(_ gorgonia.Nodes, y, dy *gorgonia.Node) (gorgonia.Nodes, error) {
	dx, err := gorgonia.ApplyOp(o.adjoint, y, dy)
	return gorgonia.Nodes{dx}, err
}

func (o *op) Hashcode() uint32 {
	h := fnv.New32a()
	o.WriteHash(h)
	return h.Sum32()
}

func (o *op) WriteHash(h hash.Hash) { h.Write([]byte(o.name)) }
func (o *op) Arity() int            { return len(o.inputs) }
func (o *op) ReturnsPtr() bool      { return false }
func (o *op) CallsExtern() bool     { return false }
func (o *op) OverwritesInput() int  { return -1 }
func (o *op) String() string        { return o.name }
