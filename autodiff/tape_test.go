package autodiff

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/deepmod-go/deepmod/internal/kernel"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

func randomWeights(rng *rand.Rand, sizes ...int) Weights {
	w := NewWeights(sizes...)
	for _, p := range allParameters(w) {
		w.Layer(p.Layer).Row(p.Row)[p.Column] = float32(rng.NormFloat64() / math.Sqrt(float64(sizes[p.Layer])))
	}
	return w
}

func allParameters(w Weights) (all []Parameter) {
	for l := range w.Layers() {
		for row := range w.Sizes[l] + 1 {
			for column := range w.Sizes[l+1] {
				all = append(all, Parameter{l, row, column})
			}
		}
	}
	return all
}

func randomVector(rng *rand.Rand, n int) []float64 {
	v := make([]float64, n)
	for i := range v {
		v[i] = 2*rng.Float64() - 1
	}
	return v
}

func randomPoints(rng *rand.Rand, inputs, n int) (at [][]float64) {
	for range inputs {
		at = append(at, randomVector(rng, n))
	}
	return at
}

func forward(tape *Tape, w Weights) []float64 {
	jets := make([]float64, tape.Size())
	tape.Forward(jets, w.Flat)
	return jets
}

// near reports whether two vectors agree within a share of the second's length.
func near(got, want []float64, share float64) bool {
	return floats.Distance(got, want, 2) <= share*floats.Norm(want, 2)
}

func TestOneNeuronMatchesTheClosedForm(t *testing.T) {
	const a, b, phase, gain = 0.75, -1.5, 0.25, 2
	w := NewWeights(2, 1, 1)
	w.Layer(0).Row(0)[0], w.Layer(0).Row(1)[0], w.Layer(0).Row(2)[0], w.Layer(1).Row(0)[0] = a, b, phase, gain
	batch := Batch{37, []Series{{[]float64{0, 1}, MaxOrder}, {[]float64{1, 1}, 3}}}
	at := randomPoints(rand.New(rand.NewPCG(1, 1)), 2, batch.Points)
	tape := NewTape(w.Sizes, nil, batch)
	tape.SetPoints(0, at)
	jets := forward(tape, w)
	for s, frequency := range []float64{b, a + b} {
		for k := range batch.Series[s].Order + 1 {
			want := make([]float64, batch.Points)
			for p := range want {
				want[p] = gain * math.Pow(frequency, float64(k)) * math.Sin(a*at[0][p]+b*at[1][p]+phase+float64(k)*math.Pi/2)
			}
			if !near(tape.Channel(jets, 0, 0, batch.Channel(s, k)), want, 2e-6) {
				t.Errorf("series %d: derivative %d is wrong", s, k)
			}
		}
	}
}

// Each derivative must be the finite difference of the one below it.
func TestJetsMatchFiniteDifferences(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(r, "seed"), 0))
		inputs, outputs := rapid.IntRange(1, 4).Draw(r, "inputs"), rapid.IntRange(1, 3).Draw(r, "outputs")
		w := randomWeights(rng, slices.Concat([]int{inputs}, rapid.SliceOfN(rapid.IntRange(4, 70), 1, 4).Draw(r, "widths"), []int{outputs})...)
		series := Series{randomVector(rng, inputs), rapid.IntRange(1, MaxOrder).Draw(r, "order")}
		floats.Scale(1/floats.Norm(series.Direction, 2), series.Direction)
		batch := Batch{rapid.IntRange(20, 90).Draw(r, "points"), []Series{{randomVector(rng, inputs), 1}, series}}
		tape, at := NewTape(w.Sizes, nil, batch), randomPoints(rng, inputs, batch.Points)
		const h = 4e-3
		var jets [3][]float64 // at -h, 0 and h along the series' direction
		for i := range jets {
			tape.SetPoints(0, at)
			jets[i] = forward(tape, w)
			for input := range at {
				floats.AddConst(h*series.Direction[input], at[input])
			}
		}
		for output := range outputs {
			for k := 1; k <= series.Order; k++ {
				below := func(i int) []float64 { return tape.Channel(jets[i], 0, output, batch.Channel(1, k-1)) }
				slope := floats.SubTo(make([]float64, batch.Points), below(2), below(0))
				floats.Scale(1/(2*h), slope)
				if !near(tape.Channel(jets[1], 0, output, batch.Channel(1, k)), slope, 1e-2) {
					r.Fatalf("output %d: derivative %d is wrong", output, k)
				}
			}
		}
	})
}

// twoBatches returns a tape after a forward pass, and an adjoint for its jets.
func twoBatches(w Weights, pool *parallel.Pool) (tape *Tape, dJets []float64) {
	rng := rand.New(rand.NewPCG(2, 2))
	tape = NewTape(w.Sizes, pool, Batch{Points: 300}, Batch{150, []Series{{[]float64{0, 1}, 4}, {[]float64{1, 0}, 2}}})
	tape.SetPoints(0, randomPoints(rng, 2, 300))
	tape.SetPoints(1, randomPoints(rng, 2, 150))
	forward(tape, w)
	return tape, randomVector(rng, tape.Size())
}

func TestAdjointAndJacobianMatchFiniteDifferences(t *testing.T) {
	w := randomWeights(rand.New(rand.NewPCG(3, 3)), 2, 7, 5, 2)
	tape, dJets := twoBatches(w, nil)
	parameters, gradient := allParameters(w), NewWeights(w.Sizes...)
	tape.Adjoint(gradient.Flat, dJets)
	jacobians := []kernel.Matrix[float64]{kernel.NewMatrix[float64](len(parameters), 304), kernel.NewMatrix[float64](len(parameters), 160)}
	tape.Jacobian(jacobians, dJets, parameters)

	var got, want, gotPoints, wantPoints []float64
	for row, p := range parameters {
		const h = 1.0 / 256
		shifted := func(by float32) []float64 {
			moved := w.Clone()
			moved.Layer(p.Layer).Row(p.Row)[p.Column] += by
			return forward(tape, moved)
		}
		change := shifted(h)
		floats.Sub(change, shifted(-h))
		floats.Scale(1/(2*h), change)
		floats.Mul(change, dJets)
		got, want = append(got, float64(gradient.Layer(p.Layer).Row(p.Row)[p.Column])), append(want, floats.Sum(change))
		for b, batch := range tape.batches {
			sums := make([]float64, batch.Points)
			for i := range 2 * batch.Channels() {
				floats.Add(sums, tape.Channel(change, b, i%2, i/2))
			}
			gotPoints, wantPoints = append(gotPoints, jacobians[b].Row(row)[:batch.Points]...), append(wantPoints, sums...)
		}
	}
	if !near(got, want, 1e-3) {
		t.Error("the gradient is wrong")
	}
	if !near(gotPoints, wantPoints, 1e-3) {
		t.Error("the Jacobian is wrong")
	}
}

func TestWorkersDoNotChangeTheGradient(t *testing.T) {
	w := randomWeights(rand.New(rand.NewPCG(4, 4)), 2, 33, 33, 1)
	gradient := func(pool *parallel.Pool) []float32 {
		tape, dJets := twoBatches(w, pool)
		g := NewWeights(w.Sizes...)
		tape.Adjoint(g.Flat, dJets)
		return g.Flat
	}
	pool := parallel.NewPool(0)
	defer pool.Close()
	if !slices.Equal(gradient(nil), gradient(pool)) {
		t.Error("the gradients differ")
	}
}
