package main

import (
	"fmt"
	"slices"
	"strings"
)

// These match the constants of the same names in package kernel.
const (
	maxProducts = 5
	maxRadix    = 5
)

// complexBytes is the size of a complex number.
const complexBytes = 2 * int(double)

// arrays emits the kernels that run along arrays of doubles, and returns the Go source that gathers them.
func (g *generator) arrays() string {
	var sums []string
	for terms := 1; terms <= maxProducts; terms++ {
		sums = append(sums, fmt.Sprintf("%d: %s", terms, g.sumProducts(terms)))
	}
	passes := func() (list string) {
		for radix := 2; radix <= maxRadix; radix++ {
			list += fmt.Sprintf("%d: %s, ", radix, g.butterflies(radix))
		}
		return "[...]passKernel{" + list + "}"
	}
	wide := passes()
	source := fmt.Sprintf("combine: %s,\ntimes: %s,\nsumProducts: [...]sumKernel{%s},\nwide: %s,\n", g.combine(), g.times(), strings.Join(sums, ", "), wide)
	narrow, isNarrow := wide, g.VectorBytes() == complexBytes
	g.Narrowly(func() {
		if !isNarrow {
			narrow = passes()
		}
		source += fmt.Sprintf("narrow: %s,\nmirror: %s,\n", narrow, g.mirror())
	})
	return "arrays{\n" + source + "}"
}

// combine emits to = the sum of each weight times a run of from, for a block at least. more counts the
// weights after the first. It takes the widest tiles that fit, and the last overlaps those before it.
func (g *generator) combine() string {
	f := function{"combine", double, []string{"to *float64", "weights *float64", "from *float64"}, []string{"bytes", "more", "stride"}}
	return g.kernel(f, func() {
		to, from, bytes, stride := g.Argument("to"), g.Argument("from"), g.Argument("bytes"), g.Argument("stride")
		for width := 8; width*g.VectorBytes() >= blockBytes; width /= 2 {
			tile, top, narrower := width*g.VectorBytes(), fmt.Sprint("wide", width), fmt.Sprint("under", width)
			g.JumpIfLess(bytes, tile, narrower)
			g.Mark(top)
			g.scoped(func() { g.combineTile(to, from, stride, width) })
			g.AddConstant(to, tile)
			g.AddConstant(from, tile)
			g.AddConstant(bytes, -tile)
			g.JumpIfAtLeast(bytes, tile, top)
			g.JumpIfLess(bytes, 1, narrower)
			g.AddConstant(bytes, -tile) // which is now the step back, and ends every loop
			g.AddInteger(to, bytes)
			g.AddInteger(from, bytes)
			g.JumpIfLess(bytes, 0, top)
			g.Mark(narrower)
		}
	})
}

func (g *generator) combineTile(to, from, stride integer, width int) {
	sums, scale, spare := g.takeMany(width), g.take(), g.take()
	weight, run := g.Argument("weights"), g.Clone(from)
	g.Spread(scale, at(weight, 0))
	for i, sum := range sums {
		g.MulFrom(sum, at(run, i*g.VectorBytes()), scale)
	}
	g.repeat("more", 1, func() {
		g.AddConstant(weight, int(double))
		g.AddInteger(run, stride)
		g.Spread(scale, at(weight, 0))
		for i, sum := range sums {
			g.AddProductFrom(sum, at(run, i*g.VectorBytes()), scale, spare)
		}
	})
	g.Release(weight, run)
	for i, sum := range sums {
		g.StoreVector(at(to, i*g.VectorBytes()), sum)
	}
}

// eachVector emits a loop over the argument bytes of some arrays. body gets the offset of each vector of a block.
func (g *generator) eachVector(arrays []integer, body func(offset int)) {
	g.repeat("bytes", blockBytes, func() {
		for offset := 0; offset < blockBytes; offset += g.VectorBytes() {
			g.scoped(func() { body(offset) })
		}
		for _, array := range arrays {
			g.AddConstant(array, blockBytes)
		}
	})
}

// times emits to = a·b, entry by entry.
func (g *generator) times() string {
	return g.kernel(function{"times", double, []string{"to *float64", "a *float64", "b *float64"}, []string{"bytes"}}, func() {
		to, a, b := g.Argument("to"), g.Argument("a"), g.Argument("b")
		g.eachVector([]integer{to, a, b}, func(offset int) {
			product := g.take()
			g.MulFrom(product, at(a, offset), g.load(at(b, offset)))
			g.StoreVector(at(to, offset), product)
		})
	})
}

// sumProducts emits to = f0·f1 + f2·f3 + ..., entry by entry, in complex numbers.
func (g *generator) sumProducts(terms int) string {
	f := function{fmt.Sprint("sumProducts", terms), double, []string{"to *complex128", "signs *complex128"}, []string{"bytes"}}
	for i := range 2 * maxProducts {
		f.pointers = append(f.pointers, fmt.Sprintf("f%d *complex128", i))
	}
	return g.kernel(f, func() {
		signs := g.take()
		g.LoadComplex(signs, at(g.Argument("signs"), 0))
		to, factors := g.Argument("to"), make([]integer, 2*terms)
		for i := range factors {
			factors[i] = g.Argument(fmt.Sprint("f", i))
		}
		g.eachVector(slices.Concat(factors, []integer{to}), func(offset int) {
			// Of (a+bi)(c+di), straight sums (ac, bd) and crossed sums (ad, bc).
			straight, crossed, v, w := g.take(), g.take(), g.take(), g.take()
			add := g.Mul
			for pair := range slices.Chunk(factors, 2) {
				g.LoadVector(v, at(pair[0], offset))
				g.LoadVector(w, at(pair[1], offset))
				add(straight, v, w)
				g.SwapParts(w, w)
				add(crossed, v, w)
				add = g.AddProduct
			}
			g.RealParts(v, straight, crossed)
			g.ImaginaryParts(w, straight, crossed)
			g.AddProduct(v, w, signs)
			g.StoreVector(at(to, offset), v)
		})
	})
}
