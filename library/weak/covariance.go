package weak

import (
	"slices"
	"sync"

	"github.com/deepmod-go/deepmod/internal/kernel"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/library/stencil"
)

// The covariance of two residuals is a sum over the points, for each two routes, of their gains times their test
// functions. A test function is a product of bumps, so the sum is taken one axis at a time (sum factorisation,
// Orszag 1980). Each step turns the points of an axis into the pairs of its bumps that overlap.

// An overlap says that a bump shares points with count of them from first on. Those pairs are numbered from pair.
type overlap struct{ first, count, pair int }

// overlapsOf lists each bump's, and counts the pairs. With half, a bump is paired with no later one.
func overlapsOf(gather, spread stencil.Stencil, half bool) (overlaps []overlap, pairs int) {
	for i, row := range gather.Rows {
		o := overlap{pair: pairs}
		if len(row.Weights) > 0 {
			last := spread.Rows[row.First+len(row.Weights)-1]
			o.first = spread.Rows[row.First].First
			if o.count = last.First + len(last.Weights) - o.first; half {
				o.count = i + 1 - o.first
			}
		}
		overlaps, pairs = append(overlaps, o), pairs+o.count
	}
	return overlaps, pairs
}

// reachOf returns how far apart two bumps that overlap may be.
func reachOf(overlaps []overlap) (reach int) {
	for i, o := range overlaps {
		if o.count > 0 {
			reach = max(reach, i-o.first)
		}
	}
	return reach
}

// A crossing is two routes with some channel in common.
type crossing [2]*route

// compare orders crossings by their derivatives along the axes from one on, the last axis first.
func (c crossing) compare(d crossing, from int) int {
	for axis := len(c[0].orders) - 1; axis >= from; axis-- {
		for side := range c {
			if difference := c[side].orders[axis] - d[side].orders[axis]; difference != 0 {
				return difference
			}
		}
	}
	return 0
}

// An assembler has the memory for one assembly, which the next uses again.
type assembler struct {
	*patch
	overlaps [][]overlap
	pairs    []int
	// stacks and sums have an entry for each axis.
	stacks, sums []linalg.Matrix
	products     linalg.Matrix
}

var assemblers = sync.Pool{New: func() any { return new(assembler) }}

// assemble sets the patch's covariance to the factor of that of the equations' residuals.
func (p *patch) assemble(routes []route, fields int, pool *parallel.Pool) {
	a, _ := assemblers.Get().(*assembler)
	defer func() { a.patch = nil; assemblers.Put(a) }()
	a.patch, a.overlaps, a.pairs = p, a.overlaps[:0], a.pairs[:0]
	reach := 0
	for axis := range p.rulers {
		overlaps, pairs := overlapsOf(p.gather[axis][0], p.spread[axis][0], axis == 0)
		a.overlaps, a.pairs, reach = append(a.overlaps, overlaps), append(a.pairs, pairs), reach*len(overlaps)+reachOf(overlaps)
		if axis == len(a.sums) {
			a.stacks, a.sums = append(a.stacks, linalg.Matrix{}), append(a.sums, linalg.Matrix{})
		}
	}
	if p.covariance.Rows == 0 {
		p.covariance = linalg.NewBand(fields*p.tests, fields*(reach+1))
	}
	clear(p.covariance.Data)
	crossings := make([][]crossing, fields*fields)
	for i, r := range routes {
		for j, s := range routes {
			if r.meets(s) {
				own := &crossings[r.equation*fields+s.equation]
				*own = append(*own, crossing{&routes[i], &routes[j]})
			}
		}
	}
	for at, own := range crossings {
		if own != nil {
			slices.SortFunc(own, func(c, d crossing) int { return c.compare(d, 0) })
			a.place(a.sum(len(p.rulers)-1, own), at/fields, at%fields, fields)
		}
	}
	p.covariance.FactoriseOn(pool, 1e-9)
}

// sum takes sorted crossings that agree along the later axes, and sums them up to an axis. The result has a row for
// each of its pairs. The columns are the points of the later axes, and within those the pairs of the earlier ones.
func (a *assembler) sum(axis int, crossings []crossing) linalg.Matrix {
	var groups [][]crossing
	for from, to := 0, 1; from < len(crossings); to++ {
		if to == len(crossings) || crossings[from].compare(crossings[to], axis) != 0 {
			groups, from = append(groups, crossings[from:to]), to
		}
	}
	points, columns := a.gather[axis][0].Inputs, 1
	for other, pairs := range a.pairs {
		if other < axis {
			columns *= pairs
		} else if other > axis {
			columns *= a.gather[other][0].Inputs
		}
	}
	// The groups take turns down the stack, so that one product sums over both them and a bump's points.
	stack := a.stacks[axis].Reshaped(points*len(groups), columns)
	for g, group := range groups {
		own := linalg.Matrix{Rows: points, Columns: columns, Stride: len(groups) * stack.Stride, Data: stack.Data[g*stack.Stride:]}
		if axis == 0 {
			group[0].shareGains(own)
		} else {
			turn(own, a.sum(axis-1, group))
		}
	}
	sum := a.sums[axis].Reshaped(a.pairs[axis], columns)
	for i, o := range a.overlaps[axis] {
		if bump := a.gather[axis][0].Rows[i]; o.count > 0 {
			under := stack.RowRange(bump.First*len(groups), (bump.First+len(bump.Weights))*len(groups))
			kernel.Multiply(sum.RowRange(o.pair, o.pair+o.count), a.productsOf(axis, i, groups), under)
		}
	}
	a.stacks[axis], a.sums[axis] = stack, sum
	return sum
}

// shareGains sets each point's entry to the sum over the channels of the product of the routes' gains.
func (c crossing) shareGains(to linalg.Matrix) {
	for i := range to.Rows {
		clear(to.Row(i))
	}
	for channel, first := range c[0].gains {
		second := c[1].gains[channel]
		for i := 0; first != nil && second != nil && i < to.Rows; i++ {
			row := to.Row(i)
			x, y := first[i*len(row):][:len(row)], second[i*len(row):][:len(row)]
			for k := range row {
				row[k] += x[k] * y[k]
			}
		}
	}
}

// turn transposes from, and runs its rows together into those of to.
func turn(to, from linalg.Matrix) {
	each := to.Columns / from.Rows
	for i := range to.Rows {
		row := to.Row(i)
		for k := range each {
			column, part := from.Data[i*each+k:], row[k*from.Rows:][:from.Rows]
			for r := range part {
				part[r] = column[r*from.Stride]
			}
		}
	}
}

// productsOf multiplies a bump by each that it overlaps, with each group's derivatives, at each of its points.
func (a *assembler) productsOf(axis, bump int, groups [][]crossing) linalg.Matrix {
	o := a.overlaps[axis][bump]
	a.products = a.products.Reshaped(o.count, len(a.gather[axis][0].Rows[bump].Weights)*len(groups))
	clear(a.products.Data)
	for g, group := range groups {
		own, others := a.gather[axis][group[0][0].orders[axis]].Rows[bump], a.gather[axis][group[0][1].orders[axis]].Rows
		for j, other := range others[o.first:][:o.count] {
			row, end := a.products.Row(j), min(own.First+len(own.Weights), other.First+len(other.Weights))
			for point := max(own.First, other.First); point < end; point++ {
				row[(point-own.First)*len(groups)+g] = own.Weights[point-own.First] * other.Weights[point-other.First]
			}
		}
	}
	return a.products
}

// place puts the finished sum for two equations into the lower triangle of the covariance.
func (a *assembler) place(sum linalg.Matrix, e, f, fields int) {
	last, column := len(a.overlaps)-1, 0
	var walk func(axis, test, other int)
	walk = func(axis, test, other int) {
		overlaps := a.overlaps[axis]
		for i, o := range overlaps {
			test, other := test*len(overlaps)+i, other*len(overlaps)+o.first
			if axis < last {
				for j := range o.count {
					walk(axis+1, test, other+j)
				}
				continue
			}
			row, from := a.covariance.Row(test*fields+e), o.pair*sum.Stride+column
			for at, end := other*fields+f, min((other+o.count)*fields, test*fields+e+1); at < end; at, from = at+fields, from+sum.Stride {
				row[at] = sum.Data[from]
			}
		}
		if axis == last {
			column++
		}
	}
	walk(0, 0, 0)
}
