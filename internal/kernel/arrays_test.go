package kernel

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

// A supply makes random arrays that end against a guard page.
type supply struct {
	*rapid.T
	rng *rand.Rand
}

func (s supply) count(name string, most int) int { return rapid.IntRange(1, most).Draw(s.T, name) }

func (s supply) doubles(n int) []float64 {
	m, release := guarded[float64](1, Padded[float64](n))
	s.Cleanup(release)
	return randomize(m, s.rng).Data[m.Columns-n:]
}

func (s supply) complexes(n int) []complex128 {
	return unsafe.Slice((*complex128)(unsafe.Pointer(&s.doubles(2 * n)[0])), n)
}

func checkArrays(t *testing.T, check func(s supply)) {
	t.Helper()
	forEachSet(t, func(t *testing.T) {
		t.Helper()
		rapid.Check(t, func(r *rapid.T) { check(supply{r, rand.New(rand.NewPCG(rapid.Uint64().Draw(r, "seed"), 0))}) })
	})
}

func TestRealArraysMatchGonum(t *testing.T) {
	checkArrays(t, func(s supply) {
		n, stride, weights := s.count("n", 150), s.count("stride", 20), s.doubles(s.count("weights", 7))
		got, from, want := s.doubles(n), s.doubles((len(weights)-1)*stride+n), make([]float64, n)
		for k, weight := range weights {
			floats.AddScaled(want, weight, from[k*stride:][:n])
		}
		if Combine(got, weights, from, stride); !floats.EqualApprox(got, want, 1e-14) {
			s.Fatal("Combine differs")
		}
		other := s.doubles(n)
		floats.MulTo(want, got, other)
		if Times(got, got, other); !slices.Equal(got, want) {
			s.Fatal("Times differs")
		}
	})
}

func TestSumProductsMatchesGonum(t *testing.T) {
	checkArrays(t, func(s supply) {
		n := s.count("n", 30)
		var factors [][]complex128
		want := make([]complex128, n)
		for range s.count("terms", MaxProducts) {
			a, b := s.complexes(n), s.complexes(n)
			factors = append(factors, a, b)
			cmplxs.Add(want, cmplxs.MulTo(make([]complex128, n), a, b))
		}
		if SumProducts(factors[1], factors...); !cmplxs.EqualApprox(factors[1], want, 1e-14) {
			s.Fatal("the sums differ")
		}
	})
}

func TestButterfliesMatchTheirFormula(t *testing.T) {
	checkArrays(t, func(s supply) {
		radix, groups, run := 1+s.count("radix", 6), s.count("groups", 4), rapid.SampledFrom([]int{4, 12, 1, 3}).Draw(s.T, "run")
		angle := rapid.SampledFrom([]float64{-2, 2}).Draw(s.T, "turn") * math.Pi / float64(radix)
		var roots, twiddles []Root
		for j := range radix {
			roots = append(roots, NewRoot(math.Cos(angle*float64(j)), math.Sin(angle*float64(j))))
		}
		for _, z := range s.complexes(groups * (radix - 1)) {
			twiddles = append(twiddles, NewRoot(real(z), imag(z)))
		}
		got, from := s.complexes(radix*groups*run), s.complexes(radix*groups*run)
		Butterflies(got, from, roots, twiddles, run)
		for at, value := range got {
			g, k, want := at/run/radix, at/run%radix, 0i
			for j := range radix {
				want += cmplx.Rect(1, angle*float64(j*k)) * from[(j*groups+g)*run+at%run]
			}
			if k > 0 {
				want *= twiddles[g*(radix-1)+k-1].value()
			}
			if !(cmplx.Abs(value-want) < 1e-13) {
				s.Fatalf("entry %d is %g, want %g", at, value, want)
			}
		}
	})
}

func TestMirrorMatchesItsFormula(t *testing.T) {
	checkArrays(t, func(s supply) {
		length, lines := s.count("length", 9), s.count("lines", 5)
		m, to, from := NewMirror(length, 0.5), Lines{s.complexes(length * lines), length, 1}, Lines{s.complexes(length * lines), 1, lines}
		if rapid.Bool().Draw(s.T, "back") {
			to, from = from, to
		}
		for k := range m.Turns {
			m.Turns[k] = NewRoot(s.rng.Float64(), s.rng.Float64())
		}
		want := slices.Clone(to.Data)
		for line := range lines {
			for k := 1; k <= length/2; k++ {
				a, b := from.Data[line*from.Line+k*from.Wave], cmplx.Conj(from.Data[line*from.Line+(length-k)*from.Wave])
				odd := m.Turns[k-1].value() * (a - b)
				want[line*to.Line+k*to.Wave], want[line*to.Line+(length-k)*to.Wave] = (a+b)/2+odd, cmplx.Conj((a+b)/2-odd)
			}
		}
		if m.Apply(to, from, lines); !cmplxs.EqualApprox(to.Data, want, 1e-14) {
			s.Fatalf("got %g, want %g", to.Data, want)
		}
	})
}
