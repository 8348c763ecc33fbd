package main

import "fmt"

func productFunction(name string, p precision, ints ...string) function {
	pointer := fmt.Sprint(" *float", 8*p)
	return function{fmt.Sprint(name, 8*p), p, []string{"c" + pointer, "a" + pointer, "b" + pointer}, ints}
}

// multiply emits c = a·b or, if scaled, that times the matrix ahead, entry by entry. It works
// through panels of b, which stay in the first-level cache while every row of a passes over them.
func (g *generator) multiply(name string, p precision, scaled bool) string {
	return g.kernel(productFunction(name, p, "m", "n", "k", "aRow", "aColumn", "bRow", "cRow", "ahead"), func() {
		cPanel, bPanel, n := g.Argument("c"), g.Argument("b"), g.Argument("n")
		// A row is a whole number of blocks, so no narrower panel is needed.
		for width := g.VectorRegisters() / 8; width*g.VectorBytes() >= blockBytes; width /= 2 {
			g.while(n, width*g.VectorBytes(), func() {
				c, a, m := g.Clone(cPanel), g.Argument("a"), g.Argument("m")
				tiles := func(height int) {
					g.while(m, height, func() {
						g.multiplyTile(c, a, bPanel, height, width, scaled)
						g.advance(a, "aRow", height)
					})
				}
				// A tile of one or two rows waits for its own sums, so 7 rows are 4 and 3, and 8 are 4 and 4.
				g.AddConstant(m, -3)
				tiles(6)
				tiles(4)
				g.AddConstant(m, 3)
				for height := 6; height > 0; height-- {
					tiles(height)
				}
				g.Release(c, a, m)
				g.AddConstant(cPanel, width*g.VectorBytes())
				g.AddConstant(bPanel, width*g.VectorBytes())
			})
		}
	})
}

// multiplyTile computes height rows by width vectors of c in registers, and
// moves c past those rows.
func (g *generator) multiplyTile(c, a, bPanel integer, height, width int, scaled bool) {
	g.prefetchTile(c, height, width)
	sums, row, scales := g.zeros(height*width), g.takeMany(width), g.takeMany(2)
	aRows := g.rows(a, "aRow", height)
	b, aColumn, bRow := g.Clone(bPanel), g.Argument("aColumn"), g.Argument("bRow")
	g.repeat("k", 1, func() {
		for j, v := range row {
			g.LoadVector(v, at(b, j*g.VectorBytes()))
		}
		// The next panel's rows are too far apart for the processor to foresee.
		g.prefetchRow(b, width*g.VectorBytes(), width)
		for i := range height {
			g.LoadScalar(scales[i%2], aRows.row(i))
			for j, v := range row {
				g.AddScaled(sums[i*width+j], v, scales[i%2])
			}
		}
		g.AddInteger(b, bRow)
		for _, base := range aRows.bases {
			g.AddInteger(base, aColumn)
		}
	})
	g.Release(append(aRows.registers(), b, aColumn, bRow)...)
	cRow := g.Argument("cRow")
	if scaled {
		factors := g.Clone(c)
		g.advance(factors, "ahead", 1)
		for i := range height {
			for j, v := range row {
				g.LoadVector(v, at(factors, j*g.VectorBytes()))
				g.Mul(sums[i*width+j], sums[i*width+j], v)
			}
			g.AddInteger(factors, cRow)
		}
		g.Release(factors)
	}
	for i := range height {
		for j := range width {
			g.StoreVector(at(c, j*g.VectorBytes()), sums[i*width+j])
		}
		g.AddInteger(c, cRow)
	}
	g.Release(cRow)
	g.drop(sums...)
	g.drop(row...)
	g.drop(scales...)
}

// prefetchTile asks for a tile of c and for the same tile ahead of it. They
// arrive from memory while the tile is computed.
func (g *generator) prefetchTile(c integer, height, width int) {
	own, other, cRow := g.Clone(c), g.Clone(c), g.Argument("cRow")
	g.advance(other, "ahead", 1)
	for range height {
		for _, row := range []integer{own, other} {
			g.prefetchRow(row, 0, width)
			g.AddInteger(row, cRow)
		}
	}
	g.Release(own, other, cRow)
}

// prefetchRow asks for width vectors, from some bytes after row.
func (g *generator) prefetchRow(row integer, from, width int) {
	for offset := 0; offset < width*g.VectorBytes(); offset += blockBytes {
		g.Prefetch(at(row, from+offset))
	}
}

// addDots emits c += a·bᵀ, whose entries are dot products of long rows.
func (g *generator) addDots(p precision) string {
	heights := []int{6, 3, 1}
	if g.VectorRegisters() < 32 {
		heights = heights[1:]
	}
	return g.kernel(productFunction("addDots", p, "m", "n", "k", "aRow", "bRow", "cRow"), func() {
		cRows, a, m := g.Argument("c"), g.Argument("a"), g.Argument("m")
		for _, height := range heights {
			g.while(m, height, func() {
				c, b, n, next := g.Clone(cRows), g.Argument("b"), g.Argument("n"), g.Clone(a)
				g.advance(next, "aRow", height)
				for _, width := range []int{4, 1} {
					g.while(n, width, func() {
						g.dotsTile(c, a, b, next, height, width)
						g.AddConstant(c, width*int(p))
						g.advance(b, "bRow", width)
					})
				}
				g.Release(c, b, n, next)
				g.advance(a, "aRow", height)
				g.advance(cRows, "cRow", height)
			})
		}
	})
}

// dotsTile adds the dot products of height rows of a with width rows of b.
// Meanwhile it prefetches from next, at a pace that covers as many rows in eight tiles.
func (g *generator) dotsTile(c, a, b, next integer, height, width int) {
	sums, left, right := g.zeros(height*width), g.takeMany(height), g.take()
	aRows := g.rows(a, "aRow", height)
	// Two bases and one index reach b's four rows, which saves a register.
	bRow, bases := g.Argument("bRow"), []integer{g.Clone(b)}
	if width > 2 {
		bases = append(bases, g.Clone(b))
		g.AddInteger(bases[1], bRow)
		g.AddInteger(bases[1], bRow)
	}
	g.repeat("k", g.VectorBytes(), func() {
		for i, v := range left {
			g.LoadVector(v, aRows.row(i))
		}
		g.Prefetch(at(next, 0))
		g.AddConstant(next, height*g.VectorBytes()/8)
		for j := range width {
			from := address{base: bases[j/2]}
			if j%2 == 1 {
				from.index = bRow
			}
			g.LoadVector(right, from)
			for i, v := range left {
				g.AddProduct(sums[i*width+j], v, right)
			}
		}
		for _, base := range append(bases, aRows.bases...) {
			g.AddConstant(base, g.VectorBytes())
		}
	})
	g.Release(append(aRows.registers(), append(bases, bRow)...)...)
	to := g.Clone(c)
	for i := range height {
		g.AddSums(at(to, 0), sums[i*width:(i+1)*width], right)
		g.advance(to, "cRow", 1)
	}
	g.Release(to)
	g.drop(sums...)
	g.drop(left...)
	g.drop(right)
}

// contract emits, for each point, the sum over channels of a·b, as a double.
func (g *generator) contract() string {
	f := function{"contract", single, []string{"out *float64", "a *float32", "b *float32"}, []string{"blocks", "channels"}}
	return g.kernel(f, func() {
		out, a, b := g.Argument("out"), g.Argument("a"), g.Argument("b")
		g.repeat("blocks", 1, func() {
			sums := g.zeros(blockBytes / g.VectorBytes())
			g.repeat("channels", 1, func() {
				for i, sum := range sums {
					x, y := g.load(at(a, i*g.VectorBytes())), g.load(at(b, i*g.VectorBytes()))
					g.AddProduct(sum, x, y)
					g.drop(x, y)
				}
				g.AddConstant(a, blockBytes)
				g.AddConstant(b, blockBytes)
			})
			spare := g.take()
			for i, sum := range sums {
				g.StoreWidened(at(out, 2*i*g.VectorBytes()), sum, spare)
			}
			g.AddConstant(out, 2*blockBytes)
		})
	})
}

// peak emits a loop of nothing but multiply-adds: that of the tallest tile of
// [generator.multiply], without its loads. It counts down the bytes of their sums.
func (g *generator) peak() string {
	return g.kernel(function{"peak", single, []string{"out *float32"}, []string{"bytes"}}, func() {
		sums, factors := g.zeros(g.VectorRegisters()*3/4), g.zeros(2)
		g.repeat("bytes", len(sums)*g.VectorBytes(), func() {
			for _, sum := range sums {
				g.AddProduct(sum, factors[0], factors[1])
			}
		})
		g.StoreVector(at(g.Argument("out"), 0), sums[0])
	})
}
