package kernel_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/deepmod-go/deepmod/autodiff"
	"github.com/deepmod-go/deepmod/internal/kernel"
	"github.com/deepmod-go/deepmod/nn"
)

// A step is the shape of a jet step, with four hidden layers.
type step struct {
	name                   string
	width, samples, points int
	orders                 []int // along each input
}

// multiplyAdds counts those of the products and of the series' recurrences, forward and back.
// It leaves out padding, the biases, and the sine and cosine themselves.
func (s step) multiplyAdds() int {
	channels, recurrences := 1, 0
	for _, order := range s.orders {
		channels += order
		recurrences += order*(order+1) + order*(order+3)/2
	}
	products := 2*len(s.orders)*s.width + 3*(3*s.width+1)*s.width
	return (s.samples+s.points*channels)*products + s.points*4*s.width*recurrences
}

// sineMultiplyAdds counts those that reduce each angle, and those of its two polynomials.
func (s step) sineMultiplyAdds() int { return (s.samples + s.points) * 4 * s.width * (3 + 4 + 5) }

// prepare returns a function that takes the step on one core.
func (s step) prepare() func() {
	rng := rand.New(rand.NewPCG(1, 2))
	network := nn.NewSiren(nn.Architecture{Inputs: len(s.orders), Width: s.width, Depth: 4, Outputs: 1}, rng)
	batch := autodiff.Batch{Points: s.points}
	random := func(n int) []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = rng.Float64()
		}
		return values
	}
	samples := autodiff.Samples{Targets: [][]float64{random(s.samples)}, Weights: [][]float64{random(s.samples)}, Errors: [][]float64{random(s.samples)}}
	var at [][]float64
	for input, order := range s.orders {
		direction := make([]float64, len(s.orders))
		direction[input] = 1
		batch.Series = append(batch.Series, autodiff.Series{Direction: direction, Order: order})
		at, samples.At = append(at, random(s.points)), append(samples.At, random(s.samples))
	}
	tape := autodiff.NewTape(network.Sizes, nil, batch)
	tape.SetPoints(0, at)
	fit := autodiff.NewFit(tape)
	fit.Samples = samples
	jets, gradient := make([]float64, fit.Size()), network.Clone()
	return func() {
		fit.Forward(jets, network.Flat)
		fit.Adjoint(gradient.Flat, jets)
	}
}

// BenchmarkJetStep times the jets and their adjoint, in turn with a plain loop
// of as many multiply-adds. It reports medians, and also compares the least times, since
// work on a core's other hardware thread slows the step far more than the loop.
func BenchmarkJetStep(b *testing.B) {
	for _, s := range []step{
		{"paper", 65, 400, 1600, []int{1, 5}},
		{"auto", 32, 2000, 256, []int{1, 5}},
	} {
		b.Run(s.name, func(b *testing.B) {
			kernel.ForEachPeak(b, func(b *testing.B, peak func(int)) {
				b.Helper()
				take, count := s.prepare(), s.multiplyAdds()
				var steps, peaks []time.Duration
				for b.Loop() {
					steps, peaks = append(steps, timed(take)), append(peaks, timed(func() { peak(count) }))
				}
				b.ReportMetric(median(steps), "ns/op")
				b.ReportMetric(2*float64(count)/median(steps), "GFLOP/s")
				b.ReportMetric(2*float64(count)/median(peaks), "peak-GFLOP/s")
				b.ReportMetric(100*median(peaks)/median(steps), "%-of-peak")
				best := 100 * float64(slices.Min(peaks)) / float64(slices.Min(steps))
				b.ReportMetric(best, "%-at-best")
				b.ReportMetric(best*float64(count+s.sineMultiplyAdds())/float64(count), "%-at-best-with-sines")
			})
		})
	}
}

func timed(run func()) time.Duration {
	start := time.Now()
	run()
	return time.Since(start)
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}
