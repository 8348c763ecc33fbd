package main

import (
	"fmt"
	"math"
)

// jetKernels emits those of every order.
func (g *generator) jetKernels() (sine, adjoint []string) {
	sine, adjoint = []string{g.sineValue()}, []string{g.adjointValue()}
	for order := 1; order <= maxOrder; order++ {
		sine, adjoint = append(sine, g.sineSeries(order)), append(adjoint, g.adjointSeries(order))
	}
	return sine, adjoint
}

// A jetCursor points at one vector of points in the two arrays of a jet kernel.
type jetCursor struct {
	a, b           integer // at channel 0
	aFirst, bFirst integer // at the series' first channel
	table          integer
}

// inA and inB address coefficient k of the series.
func (c jetCursor) inA(k int) address { return coefficient(c.a, c.aFirst, k) }
func (c jetCursor) inB(k int) address { return coefficient(c.b, c.bFirst, k) }

func coefficient(value, first integer, k int) address {
	if k == 0 {
		return at(value, 0)
	}
	return at(first, (k-1)*blockBytes)
}

// rowKernel emits row for each row. It has to move the given pointers past the row's blocks.
func (g *generator) rowKernel(name string, order int, row func(c jetCursor, pointers []integer)) string {
	f := function{
		fmt.Sprint(name, order), single,
		[]string{"a *float32", "b *float32", "table *float32"},
		[]string{"rows", "blocks", "first", "blockStep", "rowGap"},
	}
	return g.kernel(f, func() {
		c := jetCursor{a: g.Argument("a"), b: g.Argument("b"), table: g.Argument("table")}
		pointers := []integer{c.a, c.b}
		if order > 0 {
			c.aFirst, c.bFirst = g.Clone(c.a), g.Clone(c.b)
			g.advance(c.aFirst, "first", 1)
			g.advance(c.bFirst, "first", 1)
			pointers = append(pointers, c.aFirst, c.bFirst)
		}
		g.repeat("rows", 1, func() {
			row(c, pointers)
			for _, p := range pointers {
				g.advance(p, "rowGap", 1)
			}
		})
	})
}

// jetKernel emits body for each vector, in each block of each row.
func (g *generator) jetKernel(name string, order int, body func(jetCursor)) string {
	return g.rowKernel(name, order, func(c jetCursor, pointers []integer) {
		step, blockGap := g.VectorBytes(), g.Argument("blockStep")
		g.AddConstant(blockGap, -(blockBytes - step))
		g.repeat("blocks", 1, func() {
			for done := step; done <= blockBytes; done += step {
				g.scoped(func() { body(c) })
				for _, p := range pointers {
					if done < blockBytes {
						g.AddConstant(p, step)
					} else {
						g.AddInteger(p, blockGap)
					}
				}
			}
		})
	})
}

func (g *generator) constant(table integer, x float64) vector {
	v := g.take()
	g.LoadConstant(v, at(table, g.constants.offset(x)))
	return v
}

// horner evaluates polynomials of one degree at several vectors, all side by side.
func (g *generator) horner(table integer, x []vector, polynomials ...[]float64) [][]vector {
	top := len(polynomials[0]) - 1
	sums, spare := make([][]vector, len(polynomials)), g.take()
	for p, coefficients := range polynomials {
		for range x {
			sums[p] = append(sums[p], g.constant(table, coefficients[top]))
		}
	}
	for power := top - 1; power >= 0; power-- {
		for p, coefficients := range polynomials {
			addend := g.constant(table, coefficients[power])
			for i := range x {
				sums[p][i], spare = g.MulAdd(sums[p][i], x[i], addend, spare)
			}
			g.drop(addend)
		}
	}
	g.drop(spare)
	return sums
}

// sineValue emits a = sin b, b = cos b. Each instruction waits for the last, so
// several blocks go side by side: as many as there are registers for.
func (g *generator) sineValue() string {
	return g.rowKernel("sine", 0, func(c jetCursor, _ []integer) {
		left, step := g.Argument("blocks"), g.Argument("blockStep")
		for blocks := min(g.VectorRegisters()/4*g.VectorBytes()/blockBytes, 4); blocks > 0; blocks /= 2 {
			g.while(left, blocks, func() { g.scoped(func() { g.sineOfBlocks(c, step, blocks) }) })
		}
	})
}

// sineOfBlocks moves the cursor past some blocks. Reducing by π, not π/2, leaves one
// polynomial for each function and a shared sign, so no lane has to select.
func (g *generator) sineOfBlocks(c jetCursor, step integer, blocks int) {
	const rounder = 3 << 22 // adding it leaves the nearest integer in the low bits
	perBlock := blockBytes / g.VectorBytes()
	n := blocks * perBlock
	walk := func(p integer, visit func(i int, place address)) {
		for i := range n {
			if visit(i, at(p, i%perBlock*g.VectorBytes())); (i+1)%perBlock == 0 {
				g.AddInteger(p, step)
			}
		}
	}
	peek := func(p integer, visit func(i int, place address)) {
		p = g.Clone(p)
		walk(p, visit)
		g.Release(p)
	}
	with := func(constant float64, each func(i int, constant vector)) {
		v := g.constant(c.table, constant)
		for i := range n {
			each(i, v)
		}
		g.drop(v)
	}
	x, turns, sign := g.takeMany(n), make([]vector, n), g.takeMany(n)
	peek(c.b, func(i int, place address) { g.LoadVector(x[i], place) })
	with(1/math.Pi, func(i int, v vector) {
		turns[i] = g.constant(c.table, rounder)
		g.AddProduct(turns[i], x[i], v)
	})
	with(rounder, func(i int, v vector) {
		g.ParityToSign(sign[i], turns[i])
		g.Sub(turns[i], turns[i], v)
	})
	for _, part := range []float64{math.Pi, math.Pi - float64(float32(math.Pi))} {
		with(part, func(i int, v vector) { g.SubProduct(x[i], turns[i], v) })
	}
	// x and the sign wait in memory, to free their registers.
	squares := turns
	peek(c.a, func(i int, place address) {
		g.Mul(squares[i], x[i], x[i])
		g.Xor(x[i], x[i], sign[i])
		g.StoreVector(place, x[i])
	})
	peek(c.b, func(i int, place address) { g.StoreVector(place, sign[i]) })
	g.drop(append(x, sign...)...)
	sums := g.horner(c.table, squares, evenFit(4, math.Cos), evenFit(4, func(x float64) float64 { return math.Sin(x) / x }))
	finish := func(p integer, results []vector, with func(d, a, b vector)) {
		walk(p, func(i int, place address) {
			g.LoadVector(squares[i], place)
			with(results[i], results[i], squares[i])
			g.StoreVector(place, results[i])
		})
	}
	finish(c.b, sums[0], g.Xor)
	finish(c.a, sums[1], g.Mul)
}

// sineSeries emits one series of the sine's jet, after sineValue: b holds z,
// and becomes the cosine's series c; a becomes the sine's series s.
//
//	k·s_k = Σ j·z_j·c_{k-j}    k·c_k = -Σ j·z_j·s_{k-j}
//
// Each coefficient is added to all later sums once it is known, so that few instructions wait for each other.
func (g *generator) sineSeries(order int) string {
	// Where the registers cannot hold the sums, they wait in memory.
	resident := 3*order+1 <= g.VectorRegisters()
	return g.jetKernel("sine", order, func(c jetCursor) {
		scale := func(factor float64, v vector) {
			if factor != 1 {
				f := g.constant(c.table, factor)
				g.Mul(v, v, f)
				g.drop(f)
			}
		}
		// Each pair has the sine's and then the cosine's.
		places, sums := [2]func(int) address{c.inA, c.inB}, [2][]vector{make([]vector, order+1), make([]vector, order+1)}
		park := func(which, k int) {
			if !resident {
				g.StoreVector(places[which](k), sums[which][k])
				g.drop(sums[which][k])
			}
		}
		fetch := func(which, k int) vector {
			if !resident || k == 0 {
				sums[which][k] = g.load(places[which](k))
			}
			return sums[which][k]
		}
		slopes := make([]vector, order+1)
		for j := 1; j <= order; j++ {
			slopes[j] = g.load(c.inB(j))
			scale(float64(j), slopes[j])
		}
		for which := range sums {
			value := fetch(1-which, 0)
			for k := 1; k <= order; k++ {
				sums[which][k] = g.take()
				g.Mul(sums[which][k], slopes[k], value)
				park(which, k)
			}
			g.drop(value)
		}
		for i := 1; i <= order; i++ {
			g.drop(slopes[order+1-i])
			known := [2]vector{fetch(0, i), fetch(1, i)}
			for which, sign := range []float64{1, -1} {
				scale(sign/float64(i), known[which])
				g.StoreVector(places[which](i), known[which])
			}
			for k := i + 1; k <= order; k++ {
				for which := range sums {
					g.AddProduct(fetch(which, k), slopes[k-i], known[1-which])
					park(which, k)
				}
			}
			g.drop(known[:]...)
		}
	})
}

// adjointValue emits a *= b: the part of dz_0 that comes from ds_0.
func (g *generator) adjointValue() string {
	return g.jetKernel("adjoint", 0, func(c jetCursor) {
		d := g.load(c.inA(0))
		g.Mul(d, d, g.load(c.inB(0)))
		g.StoreVector(c.inA(0), d)
	})
}

// adjointSeries emits one series of the adjoint, after adjointValue: a holds
// ds and becomes dz, and b holds the cosine's series c.
//
//	dz_j = Σ_{k≥j} ds_k·c_{k-j}
func (g *generator) adjointSeries(order int) string {
	return g.jetKernel("adjoint", order, func(c jetCursor) {
		// dz_0 starts from its value so far, and the others from zero.
		sums := append([]vector{g.load(c.inA(0))}, g.zeros(order)...)
		resident := 2*order+3 <= g.VectorRegisters()
		cos := make([]vector, order+1)
		for i := range cos {
			if resident {
				cos[i] = g.load(c.inB(i))
			}
		}
		for k := 1; k <= order; k++ {
			d := g.load(c.inA(k))
			for j := 0; j <= k; j++ {
				if !resident {
					cos[k-j] = g.load(c.inB(k - j))
				}
				g.AddProduct(sums[j], d, cos[k-j])
				if !resident {
					g.drop(cos[k-j])
				}
			}
			g.drop(d)
		}
		for j, sum := range sums {
			g.StoreVector(c.inA(j), sum)
		}
	})
}
