package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

// forEachSet runs a test or benchmark on every set that the processor has.
func forEachSet[T interface{ Run(string, func(T)) bool }](t T, run func(T)) {
	defer func(was *Set) { active = was }(active)
	for _, active = range available() {
		t.Run(active.name, run)
	}
}

func randomize[T Float](m Matrix[T], rng *rand.Rand) Matrix[T] {
	for i := range m.Rows {
		for j := range m.Row(i) {
			m.Row(i)[j] = T(2*rng.Float64() - 1)
		}
	}
	return m
}

func dense[T Float](m Matrix[T]) *mat.Dense {
	d := mat.NewDense(m.Rows, m.Columns, nil)
	d.Apply(func(i, j int, _ float64) float64 { return float64(m.Row(i)[j]) }, d)
	return d
}

func testProducts[T Float](t *testing.T, tolerance float64) {
	t.Helper()
	rapid.Check(t, func(r *rapid.T) {
		m, n, k := rapid.IntRange(1, 21).Draw(r, "m"), rapid.IntRange(1, 130).Draw(r, "n"), rapid.IntRange(1, 40).Draw(r, "k")
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(r, "seed"), 0))
		matrix := func(rows, columns int) Matrix[T] {
			m, release := guarded[T](rows, columns)
			r.Cleanup(release)
			return randomize(m, rng)
		}
		a, aT, b, bT, c := matrix(m, k), matrix(k, m), matrix(k, n), matrix(n, k), matrix(m, n)
		var want mat.Dense
		check := func(name string) {
			if !mat.EqualApprox(dense(c), &want, tolerance) {
				r.Fatalf("%s differs from Gonum", name)
			}
		}
		Multiply(c, a, b)
		want.Mul(dense(a), dense(b))
		check("Multiply")
		MultiplyTransposed(c, aT, b)
		want.Mul(dense(aT).T(), dense(b))
		check("MultiplyTransposed")
		want.Mul(dense(a), dense(bT).T())
		want.Add(&want, dense(c))
		AddDots(c, a, bT)
		check("AddDots")
	})
}

func TestProductsMatchGonum(t *testing.T) {
	forEachSet(t, func(t *testing.T) {
		t.Helper()
		testProducts[float32](t, 2e-5)
		testProducts[float64](t, 1e-13)
	})
}

func TestSineMatchesTheMathLibrary(t *testing.T) {
	forEachSet(t, func(t *testing.T) {
		t.Helper()
		sin, z := NewMatrix[float32](1, 4096), NewMatrix[float32](1, 4096)
		angle := func(i int) float32 { return float32(i-2048) / 13.7 }
		for i := range z.Row(0) {
			z.Data[i] = angle(i)
		}
		active.Sine(sin, z, nil)
		for i := range z.Row(0) {
			s, c := math.Sincos(float64(angle(i)))
			if math.Abs(s-float64(sin.Data[i])) > 3e-7 || math.Abs(c-float64(z.Data[i])) > 3e-7 {
				t.Fatalf("at %v: got %v, %v; want %v, %v", angle(i), sin.Data[i], z.Data[i], s, c)
			}
		}
	})
}

func TestJetKernelsMatchTheirTwins(t *testing.T) {
	forEachSet(t, func(t *testing.T) {
		t.Helper()
		for order := range MaxOrder + 1 {
			orders := []int{order, 0, MaxOrder - order, 1}
			const channels, blocks = MaxOrder + 2, 3
			results := func(s *Set) []mat.Matrix {
				defer func(was *Set) { active = was }(active)
				active = s
				rng := rand.New(rand.NewPCG(1, 2))
				jets := func() Matrix[float32] {
					m, release := guarded[float32](5, blocks*channels*Lanes)
					t.Cleanup(release)
					return randomize(m, rng)
				}
				sin, z, d, sums := jets(), jets(), jets(), make([]float64, blocks*Lanes)
				active.Sine(sin, z, orders)
				active.SineAdjoint(d, randomize(NewMatrix[float32](5, 5), rng), jets(), z, orders)
				Contract(sums, sin.Row(4), d.Row(4), channels)
				return []mat.Matrix{dense(sin), dense(z), dense(d), mat.NewVecDense(len(sums), sums)}
			}
			want := results(&portable)
			for i, got := range results(active) {
				if !mat.EqualApprox(got, want[i], 2e-5) {
					t.Errorf("orders %v: result %d differs", orders, i)
				}
			}
		}
	})
}

func TestChooseFallsBackToTheFastest(t *testing.T) {
	if choose("go") != &portable || choose("no such set") != available()[0] {
		t.Error("choose picked the wrong set")
	}
}

func benchmarkProduct[T Float](b *testing.B, m, n, k int) {
	b.Helper()
	rng := rand.New(rand.NewPCG(1, 2))
	matrix := func(rows, columns int) Matrix[T] { return randomize(NewMatrix[T](rows, columns), rng) }
	left, right, c, square := matrix(m, k), matrix(k, n), matrix(m, n), matrix(m, k)
	for name, run := range map[string]func(){
		"Multiply": func() { Multiply(c, left, right) },
		"AddDots":  func() { AddDots(square, c, right) },
	} {
		b.Run(fmt.Sprintf("%s/%T", name, T(0)), func(b *testing.B) {
			for b.Loop() {
				run()
			}
			b.ReportMetric(2*float64(m*n*k)*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
		})
	}
}

func BenchmarkProducts(b *testing.B) {
	forEachSet(b, func(b *testing.B) {
		b.Helper()
		benchmarkProduct[float32](b, 32, 448, 32)
		benchmarkProduct[float64](b, 96, 256, 96)
	})
}
