package fourier

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/floats"
)

// coefficient sums the definition, for entry j of a spectrum.
func coefficient(values []float64, points []int, j int) (sum complex128) {
	for i, value := range values {
		turns, wave := 0.0, j
		for a, last := len(points)-1, 2; a >= 0; a, last = a-1, 1 {
			n := points[a]
			turns += float64(wave%(n/last)*(i%n)%n) / float64(n)
			wave, i = wave/(n/last), i/n
		}
		sum += cmplx.Rect(value, -2*math.Pi*turns)
	}
	return sum
}

func TestRealTransformsMatchTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, points := range [][]int{{2}, {4}, {6}, {78}, {160}, {384}, {8, 2}, {7, 10}, {12, 16}, {20, 24}, {4, 6, 8}, {5, 3, 14}} {
		n, size := points[len(points)-1], 1
		for _, count := range points {
			size *= count
		}
		values := make([]float64, size)
		for line := 0; line < size; line += n {
			// With equal sums at even and odd points, a line has nothing of the wave that a spectrum leaves out.
			for i := 1; i < n; i++ {
				values[line+i] = rng.NormFloat64()
				values[line] += values[line+i] * float64(2*(i%2)-1)
			}
		}
		got, want, arranged, back := Make(size/2), Make(size/2), Arrange(values, n), make([]float64, size)
		for j := range want {
			want[j] = coefficient(values, points, j)
		}
		if NewReal(Analysis, points...).Apply(got, Pairs(arranged)); !cmplxs.EqualApprox(got, want, 1e-11) {
			t.Errorf("%v: the spectrum is off by %g", points, cmplxs.Distance(got, want, 2))
		}
		NewReal(Synthesis, points...).Apply(Pairs(back), want)
		if floats.Scale(1/float64(size), back); !floats.EqualApprox(back, arranged, 1e-12) {
			t.Errorf("%v: the values are off by %g", points, floats.Distance(back, arranged, 2))
		}
	}
}

func BenchmarkReal(b *testing.B) {
	for _, points := range [][]int{{384}, {128, 128}, {512, 512}, {48, 48, 48}} {
		for _, direction := range []Direction{Analysis, Synthesis} {
			b.Run(fmt.Sprint(points, direction), func(b *testing.B) {
				t := NewReal(direction, points...)
				to, from := Make(len(t.spare)), Make(len(t.spare))
				clear(from) // so that it has pages of its own
				for b.Loop() {
					t.Apply(to, from)
				}
			})
		}
	}
}
