package simulate

import (
	"math"
	"slices"

	"github.com/deepmod-go/deepmod/internal/linalg"
)

// linearise computes the partials at a state, and the damping that suits them.
func (d *differences) linearise(state []float64, time float64) {
	const share = 0.25 // of the rate at which the shortest wave changes
	d.begin(state, time)
	d.prepare(state, time, span{0, d.track.size})
	clear(d.damping)
	for _, law := range d.laws {
		for _, p := range law.partials {
			rate := d.rippleRate(law, p, d.evaluate(p))
			for c, order := range p.of.orders {
				if order > 0 {
					d.damping[c] = max(d.damping[c], share*rate)
				}
			}
		}
	}
}

// evaluate computes a partial from the operands, and returns its largest size.
func (d *differences) evaluate(p partial) (largest float64) {
	if p.evaluator == nil {
		return math.Abs(p.values[0])
	}
	p.evaluator.Eval(p.values, p.inputs)
	for i, value := range p.values {
		if d.isHeld[i] || notFinite(value) { // the steps do not need them to be right
			p.values[i] = 0
		}
		largest = max(largest, math.Abs(p.values[i]))
	}
	return largest
}

// rippleRate is how fast a partial of some size changes the shortest wave. It is zero for plain diffusion, which makes no ripples.
func (d *differences) rippleRate(law latticeLaw, p partial, size float64) float64 {
	t, own := d.track, p.of.component == law.component
	if own && p.evaluator == nil && !slices.ContainsFunc(p.of.orders, func(order int) bool { return order%2 == 1 }) {
		return 0
	}
	rate := size * t.components[p.of.component].scale
	for c, order := range p.of.orders {
		for range order {
			rate *= 2 / t.Grid[c].spacing()
		}
	}
	if law.component != law.field && !own { // by way of the velocity
		return math.Sqrt(rate / t.components[law.field].scale)
	}
	return rate / t.components[law.component].scale
}

// jacobian fills a band with the rate's derivatives, on a line or at a point. The components take turns along it.
func (d *differences) jacobian(band linalg.NarrowBand) {
	components, halo := len(d.track.components), d.track.halo
	band.Clear()
	// add enters, for one component at point i, a difference of another.
	add := func(i, row, column int, factor float64, weights []float64) {
		entries := band.Row(i*components + row)
		if weights == nil {
			entries[i*components+column] += factor
		}
		for k, weight := range weights {
			entries[(i+k-halo)*components+column] += factor * weight
		}
	}
	for i, held := range d.isHeld {
		if held {
			continue
		}
		for l := range d.laws {
			law := &d.laws[l]
			for _, p := range law.partials {
				add(i, law.component, p.of.component, p.values[i], p.of.weights[len(p.of.weights)-1])
			}
			if law.component != law.field {
				add(i, law.field, law.component, 1, nil)
			}
		}
		for k, damping := 0, d.damping[len(d.damping)-1]; damping > 0 && k < components; k++ {
			add(i, k, k, -damping, d.ripple)
		}
	}
}
