package weak

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/kernel"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/library/stencil"
)

// A route is a way for noise to reach one equation's residual: through the terms under one derivative.
type route struct {
	equation int
	orders   []int
	// gains has, for each channel, a factor at each point, or nil.
	gains [][]float64
}

func (p *patch) routes(forms []form, sides [][]float64) (routes []route) {
	for e, side := range sides {
		for j, factor := range side {
			if factor == 0 {
				continue
			}
			at := slices.IndexFunc(routes, func(r route) bool { return r.equation == e && slices.Equal(r.orders, forms[j].orders) })
			if at < 0 {
				at, routes = len(routes), append(routes, route{e, forms[j].orders, make([][]float64, len(p.channels))})
			}
			for c, amplitude := range p.amplitudes[j] {
				if gains := routes[at].gains; amplitude != nil && gains[c] == nil {
					gains[c] = floats.ScaleTo(make([]float64, p.points), factor, amplitude)
				} else if amplitude != nil {
					floats.AddScaled(gains[c], factor, amplitude)
				}
			}
		}
	}
	return routes
}

// likeliestNoise returns the least noise, in each channel that matters and at each point,
// that would explain a residual. It takes that residual times the covariance's inverse.
func (p *patch) likeliestNoise(routes []route, weighted []float64, fields int) [][]float64 {
	noise, own := make([][]float64, len(p.channels)), make([]float64, p.tests)
	for _, r := range routes {
		for k := range own {
			own[k] = weighted[k*fields+r.equation]
		}
		back := stencil.Apply(own, p.spread.of(r.orders)...)
		for c, gains := range r.gains {
			if gains != nil && noise[c] == nil {
				noise[c] = make([]float64, p.points)
			}
			for i, gain := range gains {
				noise[c][i] += gain * back[i]
			}
		}
	}
	return noise
}

// A cell is some points that all lie under the same test functions.
type cell struct {
	points, tests []int
}

// cells yields each cell, from an axis on. Its slices are good until the next one.
func (p *patch) cells(axis int, outer cell, yield func(cell)) {
	if axis == len(p.spread) {
		yield(outer)
		return
	}
	under := p.spread[axis][0]
	var c cell
	for from, to := 0, 0; from < len(under.Rows); from = to {
		row := under.Rows[from]
		for to < len(under.Rows) && under.Rows[to].First == row.First && len(under.Rows[to].Weights) == len(row.Weights) {
			to++
		}
		c.points = extend(c.points[:0], outer.points, len(under.Rows), from, to)
		c.tests = extend(c.tests[:0], outer.tests, under.Inputs, row.First, row.First+len(row.Weights))
		if len(c.tests) > 0 {
			p.cells(axis+1, c, yield)
		}
	}
}

// extend combines indices over the earlier axes with a range along an axis of n.
func extend(indices, outer []int, n, from, to int) []int {
	for _, o := range outer {
		for i := from; i < to; i++ {
			indices = append(indices, o*n+i)
		}
	}
	return indices
}

// assemble sets the patch's covariance to the factor of that of the equations' residuals.
func (p *patch) assemble(routes []route, fields int) {
	if p.covariance.Rows == 0 {
		reach := 0
		for axis, r := range p.rulers {
			reach = reach*p.spread[axis][0].Inputs + r.span()
		}
		p.covariance = linalg.NewBand(fields*p.tests, fields*(reach+1))
	}
	clear(p.covariance.Data)
	var live []int
	for c := range p.channels {
		if slices.ContainsFunc(routes, func(r route) bool { return r.gains[c] != nil }) {
			live = append(live, c)
		}
	}
	var effects, products linalg.Matrix
	var bumps []float64
	p.cells(0, cell{[]int{0}, []int{0}}, func(c cell) {
		// A row of effects is what a unit of one channel's noise, at one point, does to the residuals.
		n := len(c.tests)
		effects, products = effects.Reshaped(len(c.points)*len(live), fields*n), products.Reshaped(fields*n, fields*n)
		clear(effects.Data)
		for i, point := range c.points {
			for _, r := range routes {
				bumps = p.bumpsAt(bumps, point, r.orders, n)
				for k, channel := range live {
					if gains := r.gains[channel]; gains != nil {
						floats.AddScaled(effects.Row(i*len(live) + k)[r.equation*n:][:n], gains[point], bumps)
					}
				}
			}
		}
		kernel.MultiplyTransposed(products, effects, effects)
		p.addCell(products, c.tests, fields)
	})
	p.covariance.Factorise(1e-9)
}

// bumpsAt returns a derivative of each of the n test functions over a point, in spare's memory.
func (p *patch) bumpsAt(spare []float64, point int, orders []int, n int) []float64 {
	bumps, filled := slices.Grow(spare[:0], n)[:n], 0
	for axis, order := range slices.Backward(orders) {
		rows := p.spread[axis][order].Rows
		weights := rows[point%len(rows)].Weights
		if point /= len(rows); filled == 0 {
			filled = copy(bumps, weights)
			continue
		}
		inner := bumps[:filled]
		for a, weight := range slices.Backward(weights) {
			to := bumps[a*filled:][:len(inner)]
			for b, value := range inner {
				to[b] = weight * value
			}
		}
		filled *= len(weights)
	}
	return bumps
}

// addCell adds a cell's share of the covariance, which lists its tests for each equation in turn.
func (p *patch) addCell(products linalg.Matrix, tests []int, fields int) {
	for e := range fields {
		for a, test := range tests {
			row := p.covariance.Row(test*fields + e)
			for f := range fields {
				shares := products.Row(e*len(tests) + a)[f*len(tests):][:a+1]
				if f > e {
					shares = shares[:a]
				}
				for b, share := range shares {
					row[tests[b]*fields+f] += share
				}
			}
		}
	}
}
