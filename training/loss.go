package training

import (
	"fmt"
	"sync"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/deepmod-go/deepmod/autodiff"
	"github.com/deepmod-go/deepmod/nn"
)

// graphLock is held while a graph is built, because Gorgonia's type checker
// shares state between graphs.
var graphLock sync.Mutex

// A loss is equation 10 of the paper as a Gorgonia graph, with a weight on each
// square: that of the misfit at each sample, and of the residual at each point.
type loss struct {
	*rows
	// network is what the loss trains. Its weights are the graph's input.
	network nn.Network
	// readings has the place of each of the batch's readings among the window's.
	readings []int
	// weights has an entry for each row, and errors what the loss squares there.
	weights, errors []float64

	evaluator               autodiff.Evaluator
	errorNode, gradientNode *gorgonia.Node
}

// newLoss builds the graph, around the network itself.
func newLoss(network nn.Network, r *rows) (*loss, error) {
	l := &loss{rows: r, network: network, weights: make([]float64, r.Size())}
	targets := make([]float64, r.Size())
	copy(targets, r.problem.values)

	graphLock.Lock()
	defer graphLock.Unlock()
	graph := gorgonia.NewGraph()
	input := func(name string, backing any) *gorgonia.Node {
		return gorgonia.NodeFromAny(graph, tensor.New(tensor.WithBacking(backing)), gorgonia.WithName(name))
	}
	// The graph is the same for any data, so only a mistake here could make Must panic.
	parameters := input("parameters", l.network.Flat)
	jets := gorgonia.Must(autodiff.Apply(r.tape, parameters))
	l.errorNode = gorgonia.Must(gorgonia.Sub(gorgonia.Must(autodiff.Apply(r, jets)), input("targets", targets)))
	total := gorgonia.Must(gorgonia.Mul(input("weights", l.weights), gorgonia.Must(gorgonia.Square(l.errorNode))))
	gradients, err := gorgonia.Grad(total, parameters)
	if err != nil {
		return nil, fmt.Errorf("differentiating the loss: %w", err)
	}
	l.gradientNode = gradients[0]
	return l, nil
}

// run runs the network, and fills l.errors.
func (l *loss) run() error {
	l.evaluator.Reset()
	value, err := l.evaluator.Value(l.errorNode)
	if err == nil {
		l.errors = value.Data().([]float64)
	}
	return err
}

// gradient differentiates the loss where it was last evaluated. The rows'
// weights may have been set since.
func (l *loss) gradient() (autodiff.Weights, error) {
	value, err := l.evaluator.Value(l.gradientNode)
	if err != nil {
		return autodiff.Weights{}, err
	}
	return autodiff.Weights{Sizes: l.network.Sizes, Flat: value.Data().([]float32)}, nil
}
