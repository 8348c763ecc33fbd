package simulate

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// spanPoints is how many points have their rates worked out together, so that their operands stay in the cache.
const spanPoints = 2048

// A span is the points of a frame from up to, but not including, to.
type span struct{ from, to int }

func (s span) of(values []float64) []float64 { return values[s.from:s.to] }

// A spanEvaluator is one worker's copy of a formula, with room for a span of its inputs.
type spanEvaluator struct {
	*equation.Evaluator
	inputs [][]float64
}

// employ shares the spans among a pool's workers from now on. It may be nil.
func (d *differences) employ(pool *parallel.Pool) {
	d.pool = pool
	for i := range d.products {
		for p := &d.products[i]; len(p.evaluators) < pool.Workers(); {
			p.evaluators = append(p.evaluators, spanEvaluator{p.formula.Evaluator(), slices.Clone(p.inputs)})
		}
	}
}

// addDifference adds a multiple of a difference along a coordinate. It runs on across
// the ends of lines, where it makes nonsense only of points that are held.
func (d *differences) addDifference(dst, values, weights []float64, c int, factor float64, s span) {
	stride := d.track.stride(c)
	reach := d.track.halo * stride
	from, to := max(s.from, reach), min(s.to, len(dst)-reach)
	for k, weight := range weights {
		if weight != 0 && from < to {
			floats.AddScaled(dst[from:to], factor*weight, values[from-reach+k*stride:][:to-from])
		}
	}
}

// begin does what [differences.prepare] cannot do a span at a time.
func (d *differences) begin(state []float64, time float64) {
	if d.track.inputs != nil {
		d.weigh(time, 0)
	}
	for _, o := range d.operands {
		if o.before == nil {
			continue
		}
		copy(o.before, d.track.part(state, o.component))
		for c, difference := range o.weights[:o.last] {
			if difference != nil {
				clear(d.scratch)
				d.addDifference(d.scratch, o.before, difference, c, 1, span{0, d.track.size})
				o.before, d.scratch = d.scratch, o.before
			}
		}
	}
}

// prepare computes the operands.
func (d *differences) prepare(state []float64, time float64, s span) {
	for _, o := range d.operands {
		switch values := s.of(o.values); {
		case o.before != nil:
			clear(values)
			d.addDifference(o.values, o.before, o.weights[o.last], o.last, 1, s)
		case o.last > 0:
			clear(values)
			d.addDifference(o.values, d.track.part(state, o.component), o.weights[o.last], o.last, 1, s)
		case o.component >= 0:
			copy(values, s.of(d.track.part(state, o.component)))
		case o.input >= 0:
			d.input(o.values, o.input, s)
		case o.Coordinate == equation.Time:
			for i := range values {
				values[i] = time
			}
		}
	}
}

// rate sets dst to a state's rate of change.
func (d *differences) rate(dst, state []float64, time float64) {
	if d.begin(state, time); len(d.held) > 0 {
		d.weigh(time, 1)
	}
	size := d.track.size
	if size <= spanPoints { // an ODE has no time to spare for sharing
		d.spanRate(dst, state, time, span{0, size}, 0)
		return
	}
	d.pool.Run((size+spanPoints-1)/spanPoints, func(worker, task int) {
		d.spanRate(dst, state, time, span{task * spanPoints, min((task+1)*spanPoints, size)}, worker)
	})
}

func (d *differences) spanRate(dst, state []float64, time float64, s span, worker int) {
	t := d.track
	d.prepare(state, time, s)
	for i := range d.products {
		p := &d.products[i]
		own := p.evaluators[worker]
		for v, values := range p.inputs {
			own.inputs[v] = s.of(values)
		}
		own.Eval(s.of(p.values), own.inputs)
	}
	for f := range d.laws {
		law := &d.laws[f]
		sum := s.of(t.part(dst, law.component))
		clear(sum)
		for i, values := range law.terms {
			floats.AddScaled(sum, law.coefficients[i], s.of(values))
		}
		if law.component != law.field {
			copy(s.of(t.part(dst, law.field)), s.of(t.part(state, law.component)))
		}
	}
	for c, damping := range d.damping {
		for k := 0; damping > 0 && k < len(t.components); k++ {
			d.addDifference(t.part(dst, k), t.part(state, k), d.ripple, c, -damping, s)
		}
	}
	d.steer(dst, s)
}
