package main

import (
	"fmt"
	"slices"
	"strings"
)

// A generator adds loops and the allocation of vector registers to a back end.
type generator struct {
	backend
	constants *constants
	stubs     strings.Builder
	free      []vector
	labels    int
}

// kernel emits one function, and returns its name.
func (g *generator) kernel(f function, body func()) string {
	f.name += g.Suffix()
	fmt.Fprintf(&g.stubs, "\n//go:noescape\nfunc %s%s\n", f.name, f.signature())
	g.free, g.labels = nil, 0
	for v := range g.VectorRegisters() {
		g.free = append(g.free, vector(v))
	}
	g.Begin(f)
	body()
	g.End()
	return f.name
}

func (g *generator) take() vector {
	if len(g.free) == 0 {
		panic("out of vector registers")
	}
	v := g.free[0]
	g.free = g.free[1:]
	return v
}

func (g *generator) drop(vectors ...vector) {
	g.free = append(g.free, vectors...)
	slices.Sort(g.free)
}

// scoped frees the vectors that body has taken.
func (g *generator) scoped(body func()) {
	free := slices.Clone(g.free)
	body()
	g.free = free
}

func (g *generator) takeMany(n int) []vector {
	vectors := make([]vector, n)
	for i := range vectors {
		vectors[i] = g.take()
	}
	return vectors
}

func (g *generator) zeros(n int) []vector {
	vectors := g.takeMany(n)
	for _, v := range vectors {
		g.Zero(v)
	}
	return vectors
}

func (g *generator) load(a address) vector {
	v := g.take()
	g.LoadVector(v, a)
	return v
}

// while emits: for ; count >= step; count -= step { body }.
func (g *generator) while(count integer, step int, body func()) {
	g.labels++
	top, end := fmt.Sprint("loop", g.labels), fmt.Sprint("done", g.labels)
	g.JumpIfLess(count, step, end)
	g.Mark(top)
	body()
	g.AddConstant(count, -step)
	g.JumpIfAtLeast(count, step, top)
	g.Mark(end)
}

// repeat is while on a fresh copy of an argument.
func (g *generator) repeat(argument string, step int, body func()) {
	count := g.Argument(argument)
	g.while(count, step, body)
	g.Release(count)
}

// advance adds an argument to r a number of times.
func (g *generator) advance(r integer, argument string, times int) {
	step := g.Argument(argument)
	for range times {
		g.AddInteger(r, step)
	}
	g.Release(step)
}

// A rowSet addresses evenly spaced rows with few registers: a base for each
// three rows, and indices of one and two strides.
type rowSet struct{ bases, indices []integer }

func (g *generator) rows(first integer, stride string, n int) rowSet {
	r := rowSet{bases: []integer{g.Clone(first)}}
	for len(r.bases)*3 < n {
		next := g.Clone(r.bases[len(r.bases)-1])
		g.advance(next, stride, 3)
		r.bases = append(r.bases, next)
	}
	for i := 1; i < min(n, 3); i++ {
		index := g.Argument(stride)
		if i == 2 {
			g.AddInteger(index, index)
		}
		r.indices = append(r.indices, index)
	}
	return r
}

func (r rowSet) row(i int) address {
	if i%3 == 0 {
		return address{base: r.bases[i/3]}
	}
	return address{base: r.bases[i/3], index: r.indices[i%3-1]}
}

func (r rowSet) registers() []integer { return slices.Concat(r.bases, r.indices) }
