package simulate

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/cmplxs"

	"github.com/deepmod-go/deepmod/internal/fourier"
)

// A gridSampler evaluates a lattice's spectra at the points of its axes, which
// need not be the lattice's own.
type gridSampler struct {
	lattice lattice
	// For each axis but the last, sums has room for the series summed along that axis and those before.
	sums    [][]complex128
	leading []sampler[complex128]
	last    sampler[float64]
}

// A sampler evaluates Fourier series, whose origin is the start of an axis, at the axis's points.
// Along the last axis it takes one series, and along another as many as lie side by side.
type sampler[T any] func(dst []T, modes []complex128)

func newGridSampler(l lattice) *gridSampler {
	s := &gridSampler{lattice: l, last: lastSampler(l.space[l.last()], l.n[l.last()])}
	for a := range l.last() {
		s.leading = append(s.leading, leadingSampler(l, a))
		s.sums = append(s.sums, make([]complex128, l.space[:a+1].Size()*l.stride(a)))
	}
	return s
}

func (s *gridSampler) sample(dst []float64, spectrum []complex128) {
	l := s.lattice
	for a, sums := range s.sums {
		s.leading[a].each(sums, spectrum, l.space[a].Points*l.stride(a), l.n[a]*l.stride(a))
		spectrum = sums
	}
	s.last.each(dst, spectrum, l.space[l.last()].Points, l.extent(l.last()))
}

// each samples blocks that lie end to end, and have some points and some modes.
func (s sampler[T]) each(dst []T, spectrum []complex128, points, modes int) {
	for block := range len(dst) / points {
		s(dst[block*points:][:points], spectrum[block*modes:][:modes])
	}
}

// covering returns an even number of points to the period, n at least, among which an axis's
// lie some step apart. It returns zeros if there is none that the transform is fast for.
func covering(axis Axis, n int) (points, step int) {
	parts := axis.Period / axis.spacing()
	whole := math.Round(parts)
	if whole < 2 || whole > 1<<16 || math.Abs(parts-whole) >= 1e-12*whole {
		return 0, 0
	}
	rest := int(whole)
	for factor := 2; factor < 32; factor++ {
		for rest%factor == 0 {
			rest /= factor
		}
	}
	if rest > 1 {
		return 0, 0
	}
	for points, step = int(whole), 1; points < n || points%2 == 1; {
		points, step = 2*points, 2*step
	}
	return points, step
}

func leadingSampler(l lattice, a int) sampler[complex128] {
	axis, n, width := l.space[a], l.n[a], l.stride(a)
	if points, step := covering(axis, n); points > 0 && points <= 4*max(n, axis.Points) {
		transform, padded, values := fourier.NewComplex(fourier.Synthesis, points, width), fourier.Make(points*width), fourier.Make(points*width)
		return func(dst, modes []complex128) {
			copy(padded, modes[:n/2*width])
			copy(padded[(points-n/2)*width:], modes[n/2*width:])
			transform.Apply(values, padded)
			for i := range axis.Points {
				copy(dst[i*width:][:width], values[i*step%points*width:])
			}
		}
	}
	var phases []complex128 // of each mode at each point
	for i := range axis.Points {
		for j := range n {
			phases = append(phases, cmplx.Exp(l.slope(a, wavenumber(j, n))*complex(axis.At(i)-axis.From, 0)))
		}
	}
	return func(dst, modes []complex128) {
		clear(dst)
		for at, phase := range phases {
			cmplxs.AddScaled(dst[at/n*width:][:width], phase, modes[at%n*width:][:width])
		}
	}
}

func lastSampler(axis Axis, n int) sampler[float64] {
	if points, step := covering(axis, n); points > 0 {
		transform, padded, values := fourier.NewReal(fourier.Synthesis, points), fourier.Make(points/2), make([]float64, points)
		return func(dst []float64, modes []complex128) {
			copy(padded, modes)
			transform.Apply(fourier.Pairs(values), padded)
			at := 0
			for i := range dst {
				dst[i] = values[at]
				if at += step; at == points {
					at = 0
				}
			}
		}
	}
	phases := make([]complex128, axis.Points) // of the first mode
	for i := range phases {
		phases[i] = cmplx.Rect(1, 2*math.Pi*float64(i)/(axis.Period/axis.spacing()))
	}
	return func(dst []float64, modes []complex128) {
		for i, phase := range phases {
			var sum complex128
			for j := len(modes) - 1; j > 0; j-- {
				sum = (sum + modes[j]) * phase
			}
			dst[i] = real(modes[0]) + 2*real(sum)
		}
	}
}
