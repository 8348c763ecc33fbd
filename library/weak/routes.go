package weak

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/library/stencil"
)

// A route is a way for noise to reach one equation's residual: through the terms under one derivative.
type route struct {
	equation int
	orders   []int
	// gains has, for each channel, a factor at each point, or nil.
	gains [][]float64
}

// meets reports whether some channel of noise takes both routes.
func (r route) meets(s route) bool {
	for c, gains := range r.gains {
		if gains != nil && s.gains[c] != nil {
			return true
		}
	}
	return false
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

// addProducts adds a·b to sum, entry by entry. A factor that is nil counts as zeros.
func addProducts(sum, a, b []float64) {
	if a == nil || b == nil {
		return
	}
	sum, b = sum[:len(a)], b[:len(a)]
	for i, x := range a {
		sum[i] += x * b[i]
	}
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
			addProducts(noise[c], gains, back)
		}
	}
	return noise
}
