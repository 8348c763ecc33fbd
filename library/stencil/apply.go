package stencil

import (
	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/kernel"
)

// Apply runs a stencil along each axis of values, whose last axis changes fastest.
// It works a slab at a time, so it needs little more memory than its result.
func Apply(values []float64, axes ...Stencil) []float64 {
	if len(axes) == 0 {
		return values
	}
	size := len(values)
	for _, s := range axes {
		size = size / s.Inputs * len(s.Rows)
	}
	result := make([]float64, size)
	ApplyTo(result, values, axes...)
	return result
}

// ApplyTo is [Apply], along one axis at least, into a result of the right length.
// If the last stencil has one row where the result has room for more, that row slides along its axis.
func ApplyTo(result, values []float64, axes ...Stencil) {
	passes, inner, each := make([]pass, 0, 4), len(values), len(result)
	for axis, s := range axes {
		inner, each = inner/s.Inputs, each/max(len(s.Rows), 1)
		p := pass{Stencil: s, inner: inner, each: each, slides: axis == len(axes)-1 && s.slides()}
		if axis > 0 && p.slides && s.Rows[0].picks() { // it only crops, which the pass before can do
			passes[axis-1].skip = s.Rows[0].First * inner
			break
		}
		passes = append(passes, p)
	}
	apply(result, values, passes)
}

// A pass is the work along one axis, where each point has inner values, and each row makes each of the result.
type pass struct {
	Stencil
	inner, each int
	// skip counts the values at the start of a point's that the last pass leaves out.
	skip int
	// slab has room for one row's outcome, in any pass but the last.
	slab []float64
	// slides is set, along the last axis, if each row is the one above moved by a point.
	slides bool
}

func (s Stencil) slides() bool {
	if len(s.Rows) == 0 || len(s.Rows[0].Weights) == 0 {
		return false
	}
	first := s.Rows[0]
	for r := range s.Rows {
		if row := &s.Rows[r]; row.First != first.First+r || len(row.Weights) != len(first.Weights) || &row.Weights[0] != &first.Weights[0] {
			return false
		}
	}
	return true
}

// picks reports whether a row takes one point as it is.
func (r Row) picks() bool { return len(r.Weights) == 1 && r.Weights[0] == 1 }

func apply(to, from []float64, passes []pass) {
	switch p := &passes[0]; {
	case p.slides:
		kernel.Combine(to, p.Rows[0].Weights, from[p.Rows[0].First*p.inner:], p.inner)
	case len(passes) == 1 && p.inner == 1:
		for r, row := range p.Rows {
			to[r] = row.dot(from)
		}
	default:
		for r, row := range p.Rows {
			own, slab := to[r*p.each:][:p.each], from[row.First*p.inner+p.skip:]
			switch {
			case len(passes) == 1:
				kernel.Combine(own, row.Weights, slab, p.inner)
			case row.picks():
				apply(own, slab, passes[1:])
			default:
				if p.slab == nil {
					p.slab = make([]float64, p.inner)
				}
				kernel.Combine(p.slab, row.Weights, slab, p.inner)
				apply(own, p.slab, passes[1:])
			}
		}
	}
}

func (r Row) dot(line []float64) float64 {
	return floats.Dot(r.Weights, line[r.First:][:len(r.Weights)])
}

// Accumulate adds to sums, which has a slab of inner values for each row, what some slabs
// from the point first on give. That applies the stencil to values that are never all in memory.
func (s Stencil) Accumulate(sums, values []float64, first, inner int) {
	end := first + len(values)/inner
	for r, row := range s.Rows {
		from, to := max(row.First, first), min(row.First+len(row.Weights), end)
		if from >= to {
			continue
		}
		if part := (Row{from - first, row.Weights[from-row.First : to-row.First]}); inner == 1 {
			sums[r] += part.dot(values)
		} else {
			for i, weight := range part.Weights {
				floats.AddScaled(sums[r*inner:][:inner], weight, values[(part.First+i)*inner:][:inner])
			}
		}
	}
}
