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
	fit     *autodiff.Fit
	// batch has the samples that are not among the rows.
	batch batch
	// weights has an entry for each row, and errors what the loss squares there.
	weights, errors []float64
	// misfit has the error at each of the batch's readings.
	misfit []float64

	evaluator               autodiff.Evaluator
	errorNode, gradientNode *gorgonia.Node
}

// withNorm passes the norm that follows a fit's jets on, as one more row.
type withNorm struct{ *rows }

func (r withNorm) Size() int { return r.rows.Size() + 1 }

func (r withNorm) Forward(y, jets []float64) {
	r.rows.Forward(y[:r.rows.Size()], jets)
	y[r.rows.Size()] = jets[r.tape.Size()]
}

func (r withNorm) Adjoint(dJets, dy []float64) {
	r.rows.Adjoint(dJets, dy[:r.rows.Size()])
	dJets[r.tape.Size()] = dy[r.rows.Size()]
}

// newLoss builds the graph, around the network itself.
func newLoss(network nn.Network, r *rows) (*loss, error) {
	l := &loss{rows: r, network: network, fit: autodiff.NewFit(r.tape)}
	graphLock.Lock()
	defer graphLock.Unlock()
	graph := gorgonia.NewGraph()
	input := func(name string, backing any) *gorgonia.Node {
		return gorgonia.NodeFromAny(graph, tensor.New(tensor.WithBacking(backing)), gorgonia.WithName(name))
	}
	// The graph is the same for any data, so only a mistake here could make Must panic.
	parameters := input("parameters", l.network.Flat)
	jets := gorgonia.Must(autodiff.Apply(l.fit, parameters))
	all := gorgonia.Must(autodiff.Apply(withNorm{r}, jets))
	weights, targets := make([]float64, all.DataSize()), make([]float64, all.DataSize())
	l.weights, weights[r.Size()] = weights[:r.Size()], 1
	copy(targets, r.problem.values[:r.shared()])
	l.errorNode = gorgonia.Must(gorgonia.Sub(all, input("targets", targets)))
	total := gorgonia.Must(gorgonia.Mul(input("weights", weights), gorgonia.Must(gorgonia.Square(l.errorNode))))
	gradients, err := gorgonia.Grad(total, parameters)
	if err != nil {
		return nil, fmt.Errorf("differentiating the loss: %w", err)
	}
	l.gradientNode = gradients[0]
	return l, nil
}

// run runs the network on a batch, and fills l.errors and l.misfit.
func (l *loss) run() error {
	l.fit.Samples = l.batch.Samples
	l.evaluator.Reset()
	value, err := l.evaluator.Value(l.errorNode)
	if err == nil {
		l.errors = autodiff.Entries[float64](value)[:l.Size()]
		l.misfit = l.batch.appendErrors(append(l.misfit[:0], l.errors[:l.shared()]...))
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
	return autodiff.Weights{Sizes: l.network.Sizes, Flat: autodiff.Entries[float32](value)}, nil
}
