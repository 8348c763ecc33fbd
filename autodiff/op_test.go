package autodiff

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	g "gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

func input(graph *g.ExprGraph, name string, backing any, shape ...int) *g.Node {
	return g.NodeFromAny(graph, tensor.New(tensor.WithShape(shape...), tensor.WithBacking(backing)), g.WithName(name))
}

// plainNetwork writes the network and one series as an ordinary Gorgonia graph
// in float64. It returns each layer's weights and bias, and the Taylor coefficients.
func plainNetwork(graph *g.ExprGraph, w Weights, at [][]float64, series Series) (parameters, jet g.Nodes) {
	n := len(at[0])
	for k := range series.Order + 1 {
		var rows []float64
		for p := range n {
			for i := range at {
				rows = append(rows, []float64{at[i][p], series.Direction[i], 0}[min(k, 2)])
			}
		}
		jet = append(jet, input(graph, fmt.Sprint("x", k), rows, n, len(at)))
	}
	// Two columns of halves spread the bias: Gorgonia mistakes one column for a vector.
	halves := input(graph, "halves", slices.Repeat([]float64{0.5}, 2*n), n, 2)
	for l := range w.Layers() {
		layer := w.Layer(l)
		var values []float64
		for row := range layer.Rows {
			for _, x := range layer.Row(row) {
				values = append(values, float64(x))
			}
		}
		split := len(values) - layer.Columns
		weights := input(graph, fmt.Sprint("w", l), values[:split], layer.Rows-1, layer.Columns)
		bias := input(graph, fmt.Sprint("b", l), slices.Repeat(values[split:], 2), 2, layer.Columns)
		parameters = append(parameters, weights, bias)
		for k := range jet {
			jet[k] = g.Must(g.Mul(jet[k], weights))
		}
		jet[0] = g.Must(g.Add(jet[0], g.Must(g.Mul(halves, bias))))
		if l+1 < w.Layers() {
			jet = plainSine(jet)
		}
	}
	return parameters, jet
}

func plainSine(z g.Nodes) g.Nodes {
	sin, cos := g.Nodes{g.Must(g.Sin(z[0]))}, g.Nodes{g.Must(g.Cos(z[0]))}
	convolve := func(other g.Nodes, k int, sign float64) *g.Node {
		var terms g.Nodes
		for j := 1; j <= k; j++ {
			product := g.Must(g.HadamardProd(z[j], other[k-j]))
			terms = append(terms, g.Must(g.Mul(product, g.NewConstant(sign*float64(j)/float64(k)))))
		}
		return g.Must(g.ReduceAdd(terms))
	}
	for k := 1; k < len(z); k++ {
		sin, cos = append(sin, convolve(cos, k, 1)), append(cos, convolve(sin, k, -1))
	}
	return sin
}

func TestOpMatchesThePlainGraph(t *testing.T) {
	const points, outputs = 70, 2
	rng := rand.New(rand.NewPCG(5, 5))
	w, at := randomWeights(rng, 2, 9, 18, outputs), randomPoints(rng, 2, points)
	series := Series{[]float64{0.25, 0.5}, 6}

	// The loss is the sum of the squares of all the derivatives.
	plain := g.NewGraph()
	parameters, jet := plainNetwork(plain, w, at, series)
	var squares g.Nodes
	for k, coefficient := range jet {
		derivative := g.Must(g.Mul(coefficient, g.NewConstant(math.Gamma(float64(k+1)))))
		squares = append(squares, g.Must(g.Sum(g.Must(g.Square(derivative)))))
	}
	plainLoss := g.Must(g.ReduceAdd(squares))
	var wantLoss g.Value
	g.Read(plainLoss, &wantLoss)
	if _, err := g.Grad(plainLoss, parameters...); err != nil {
		t.Fatal(err)
	}
	if err := g.NewTapeMachine(plain, g.BindDualValues(parameters...)).RunAll(); err != nil {
		t.Fatal(err)
	}
	var want []float64
	for i, p := range parameters {
		gradient, err := p.Grad()
		if err != nil {
			t.Fatal(err)
		}
		values := gradient.Data().([]float64)
		if half := len(values) / 2; i%2 == 1 {
			values = floats.AddTo(make([]float64, half), values[:half], values[half:])
		}
		want = append(want, values...)
	}

	tape := NewTape(w.Sizes, nil, Batch{points, []Series{series}})
	tape.SetPoints(0, at)
	weights := input(g.NewGraph(), "weights", w.Flat, len(w.Flat))
	loss := g.Must(g.Sum(g.Must(g.Square(g.Must(Apply(tape, weights))))))
	gradients, err := g.Grad(loss, weights)
	if err != nil {
		t.Fatal(err)
	}
	var evaluator Evaluator
	for range 2 { // the second run reuses the first one's memory
		evaluator.Reset()
		gotLoss, err := evaluator.Value(loss)
		if err != nil {
			t.Fatal(err)
		}
		if !near([]float64{gotLoss.Data().(float64)}, []float64{wantLoss.Data().(float64)}, 1e-5) {
			t.Errorf("loss %v, want %v", gotLoss, wantLoss)
		}
		gradient, err := evaluator.Value(gradients[0])
		if err != nil {
			t.Fatal(err)
		}
		var got []float64
		for _, p := range allParameters(w) {
			got = append(got, float64(Weights{w.Sizes, gradient.Data().([]float32)}.Layer(p.Layer).Row(p.Row)[p.Column]))
		}
		if !near(got, want, 1e-5) {
			t.Error("the gradient differs from the plain graph's")
		}
	}
}
