package main

import (
	"fmt"
	"slices"
)

// rootBytes is the size of a kernel.Root, which is (cos, cos) and then (-sin, sin).
const rootBytes = 2 * complexBytes

// butterflies emits one pass of a Fourier transform, as kernel.Butterflies describes it.
func (g *generator) butterflies(radix int) string {
	f := function{fmt.Sprintf("butterflies%dby%d", radix, g.VectorBytes()/complexBytes), double, []string{"to *complex128", "from *complex128", "roots *float64", "twiddles *float64"}, []string{"groups", "run", "gap"}}
	return g.kernel(f, func() {
		in, roots, table := g.rows(g.Argument("from"), "gap", radix), g.Argument("roots"), g.Argument("twiddles")
		out := []integer{g.Argument("to")}
		for k := 1; k < radix; k++ {
			out = append(out, g.Clone(out[k-1]))
			g.advance(out[k], "run", 1)
		}
		twiddles := g.takeMany(2 * (radix - 1))
		// finish stores output k. It destroys y and spare.
		finish := func(k int, y, spare vector) {
			if k > 0 {
				g.SwapParts(spare, y)
				g.Mul(y, y, twiddles[2*k-2])
				g.AddProduct(y, spare, twiddles[2*k-1])
			}
			g.StoreVector(at(out[k], 0), y)
		}
		g.repeat("groups", 1, func() {
			for i, v := range twiddles {
				g.LoadComplex(v, at(table, i*complexBytes))
			}
			g.AddConstant(table, (radix-1)*rootBytes)
			g.repeat("run", g.VectorBytes(), func() {
				x := g.takeMany(radix)
				for j, v := range x {
					g.LoadVector(v, in.row(j))
				}
				if radix%2 == 0 {
					g.evenButterfly(x, roots, finish)
				} else {
					g.oddButterfly(x, roots, finish)
				}
				for _, r := range slices.Concat(in.bases, out) {
					g.AddConstant(r, g.VectorBytes())
				}
			})
			for _, r := range out {
				g.advance(r, "run", radix-1)
			}
		})
	})
}

// fold replaces a and b with their sum and their difference.
func (g *generator) fold(a, b *vector) {
	sum := g.take()
	g.Add(sum, *a, *b)
	g.Sub(*b, *a, *b)
	g.drop(*a)
	*a = sum
}

// evenButterfly transforms two vectors or four.
func (g *generator) evenButterfly(x []vector, roots integer, finish func(k int, y, spare vector)) {
	half, spare := len(x)/2, g.take()
	for j := range half {
		g.fold(&x[j], &x[j+half])
	}
	if half == 2 {
		g.LoadComplex(spare, at(roots, rootBytes+complexBytes))
		g.SwapParts(x[3], x[3])
		g.Mul(x[3], x[3], spare)
		g.fold(&x[0], &x[1])
		g.fold(&x[2], &x[3])
		x[1], x[2] = x[2], x[1]
	}
	for k, y := range x {
		finish(k, y, spare)
	}
}

// oddButterfly takes the cosines' part from the sums of opposite inputs, and the sines' from their differences.
func (g *generator) oddButterfly(x []vector, roots integer, finish func(k int, y, spare vector)) {
	radix := len(x)
	for j := 1; 2*j < radix; j++ {
		g.fold(&x[j], &x[radix-j])
		g.SwapParts(x[radix-j], x[radix-j])
	}
	cosines, sines, y := g.take(), g.take(), g.take()
	for k := 1; 2*k < radix; k++ {
		add := g.Mul
		for j := 1; 2*j < radix; j++ {
			root := j * k % radix * rootBytes
			g.LoadComplex(y, at(roots, root))
			add(cosines, x[j], y)
			g.LoadComplex(y, at(roots, root+complexBytes))
			add(sines, x[radix-j], y)
			add = g.AddProduct
		}
		g.Add(cosines, cosines, x[0])
		g.Add(y, cosines, sines)
		g.Sub(cosines, cosines, sines)
		finish(k, y, sines)
		finish(radix-k, cosines, sines)
	}
	for j := 1; 2*j < radix; j++ {
		g.Add(x[0], x[0], x[j])
	}
	finish(0, x[0], y)
}

// mirror emits kernel.Mirror, but for its first wave. Each array has a pointer that rises through the waves and one that falls.
func (g *generator) mirror() string {
	arrays := []string{"toRising", "toFalling", "fromRising", "fromFalling"}
	f := function{"mirror", double, nil, []string{"waves", "lines", "toLine", "fromLine"}}
	for _, name := range arrays {
		f.pointers, f.ints = append(f.pointers, name+" *complex128"), append(f.ints, name+"Step")
	}
	f.pointers = append(f.pointers, "factors *complex128", "turns *float64")
	return g.kernel(f, func() {
		var p []integer
		for _, name := range arrays {
			p = append(p, g.Argument(name))
		}
		factors, turns, strides := g.Argument("factors"), g.Argument("turns"), []integer{g.Argument("toLine"), g.Argument("fromLine")}
		conjugate, scale := g.load(at(factors, 0)), g.load(at(factors, complexBytes))
		g.repeat("waves", 1, func() {
			cosines, sines := g.load(at(turns, 0)), g.load(at(turns, complexBytes))
			g.AddConstant(turns, rootBytes)
			g.repeat("lines", 1, func() {
				a, b, swapped := g.load(at(p[2], 0)), g.take(), g.take()
				g.MulFrom(b, at(p[3], 0), conjugate)
				g.fold(&a, &b)
				g.Mul(a, a, scale)
				g.SwapParts(swapped, b)
				g.Mul(b, b, cosines)
				g.AddProduct(b, swapped, sines)
				g.fold(&a, &b)
				g.Mul(b, b, conjugate)
				g.StoreVector(at(p[0], 0), a)
				g.StoreVector(at(p[1], 0), b)
				for i, r := range p {
					g.AddInteger(r, strides[i/2])
				}
			})
			for i, name := range arrays {
				g.advance(p[i], name+"Step", 1)
			}
		})
	})
}
