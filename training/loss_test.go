package training

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestLossGradientAgreesWithFiniteDifferences(t *testing.T) {
	w, _ := windowOn(t, measure(heat, 150, 0.1))
	network := w.newNetwork(frequencies[0])
	held := law{menu: menuOf(t, w, "1", "u*u_x", "u^2*u_xxx", "x*sin(u)*u_x", "u_tx"), coefficients: []float64{0.3, -2, 0.5, 1, 2}}
	for _, at := range []layout{{points: 40, roughness: true}, {points: 100, atSamples: true}} {
		l, err := newLoss(network.Clone(), newRows(w.problem, network.Sizes, held, at, nil))
		if err != nil {
			t.Fatal(err)
		}
		if !at.atSamples {
			l.setPoints(halton(2, at.points, w.rng))
		}
		for i := range l.weights {
			l.weights[i] = w.rng.Float64()
		}
		weights := make([]float64, len(w.values))
		for i := range weights {
			weights[i] = 100 * w.rng.Float64()
		}
		l.batch = w.batches(weights, l.shared())[0]
		value := func() (sum float64) {
			if err := l.run(); err != nil {
				t.Fatal(err)
			}
			for i, e := range l.errors {
				sum += l.weights[i] * e * e
			}
			for i := l.shared(); i < len(weights); i++ {
				sum += weights[i] / float64(len(weights)) * l.misfit[i] * l.misfit[i]
			}
			return sum
		}
		value()
		gradient, err := l.gradient()
		if err != nil {
			t.Fatal(err)
		}
		gradient = gradient.Clone()
		for layer := range network.Layers() {
			const h = 2e-3
			weight := &l.network.Layer(layer).Row(1)[0]
			*weight += h
			above := value()
			*weight -= 2 * h
			want := (above - value()) / (2 * h)
			*weight += h
			if got := float64(gradient.Layer(layer).Row(1)[0]); math.Abs(got-want) > 0.01*math.Abs(want)+2e-3 {
				t.Errorf("%+v, layer %d: the gradient is %g, want %g", at, layer, got, want)
			}
		}
	}
}

// BenchmarkPaperStep times one epoch of the paper's recipe on the whole library:
// 1600 training points, a 4 x 65 network, five derivatives, the ridge fit and Adam.
func BenchmarkPaperStep(b *testing.B) {
	w, trainer := windowOn(b, measure(heat, 2000, 0.1))
	r := trainer.newPaperRun(w)
	r.step = b.Loop
	if err := r.trainWhile(b.Context(), func(*loss) bool { return true }); err != nil {
		b.Fatal(err)
	}
}

// Two terms that nearly copy each other make the ridge matter.
func TestTheAdjointFollowsTheRidgeFit(t *testing.T) {
	w, _ := windowOn(t, measure(heat, 150, 0.1))
	w.levels[0].Offset = 50
	network := w.newNetwork(frequencies[0])
	r := newRows(w.problem, network.Sizes, law{menu: menuOf(t, w, "u_x", "u*u_x", "u_xx"), throughFit: true}, layout{points: 40, atSamples: true}, nil)
	random := func(n int) []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = w.rng.NormFloat64()
		}
		return values
	}
	jets, direction, dy := random(r.tape.Size()), random(r.tape.Size()), random(r.Size())
	along := func(step float64) float64 {
		y := make([]float64, r.Size())
		r.Forward(y, floats.AddScaledTo(make([]float64, len(jets)), jets, step, direction))
		return floats.Dot(y, dy)
	}
	const h = 1e-5
	want, dJets := (along(h)-along(-h))/(2*h), make([]float64, len(jets))
	along(0)
	r.Adjoint(dJets, dy)
	if got := floats.Dot(dJets, direction); math.Abs(got-want) > 1e-6*math.Abs(want) {
		t.Errorf("the derivative is %g, want %g", got, want)
	}
}
