package training

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/spline"
)

// A mesh is the knots that all the fields share, with the B-splines at the readings and at the points.
type mesh struct {
	knots []spline.Knots
	// firsts has the first B-spline of each stretch, and last their number.
	firsts   []int
	readings []spline.Row
	// The points stand for some lengths of time. rows has an entry for each order of derivative.
	times, lengths []float64
	rows           [3][]spline.Row
}

// A piece has two points. Those at the ends have more B-splines than the others, and need more to hold them.
const atEnds = 5

func newMesh(p *problem, knots []spline.Knots) *mesh {
	m := &mesh{knots: knots, firsts: []int{0}}
	rowAt := func(s int, t float64, order int) spline.Row {
		row := knots[s].At(t, order)
		row.First += m.firsts[s]
		return row
	}
	for s, k := range knots {
		times, lengths := k[:2].Nodes(atEnds)
		for _, part := range []struct {
			knots spline.Knots
			each  int
		}{{k[1 : len(k)-1], 2}, {k[len(k)-2:], atEnds}} {
			more, longer := part.knots.Nodes(part.each)
			times, lengths = append(times, more...), append(lengths, longer...)
		}
		m.firsts, m.times, m.lengths = append(m.firsts, m.firsts[s]+k.Size()), append(m.times, times...), append(m.lengths, lengths...)
		for order := range m.rows {
			for _, t := range times {
				m.rows[order] = append(m.rows[order], rowAt(s, t, order))
			}
		}
	}
	for i := range p.values {
		m.readings = append(m.readings, rowAt(p.stretchOf(i), p.timeOf(i), 0))
	}
	return m
}

// knotsFor spaces knots by how sharply some curves turn: about ten to an oscillation.
func knotsFor(curves []spline.Curve, readings int) spline.Knots {
	const fewestPieces, spacing = 8, 0.6
	finest := slices.MaxFunc(curves, func(a, b spline.Curve) int { return len(a.Knots) - len(b.Knots) }).Knots
	middles, lengths := finest.Nodes(1)
	rates := make([]float64, len(middles))
	for i, t := range middles {
		for _, c := range curves {
			rates[i] = max(rates[i], math.Cbrt(math.Abs(c.At(t, 3))))
		}
	}
	// Quiet parts keep some knots, and a sharp turn lends its own to its neighbours.
	least, needs := 0.5*floats.Dot(rates, lengths)/floats.Sum(lengths)+1e-9, make([]float64, len(rates))
	for i := range rates {
		needs[i] = max(floats.Max(rates[max(i-1, 0):min(i+2, len(rates))]), least) * lengths[i] / spacing
	}
	return finest.Spread(needs, min(int(floats.Sum(needs)), 2*readings)+fewestPieces)
}

// split halves the pieces that have a point whose square is above a limit, and their neighbours.
func (m *mesh) split(squares []float64, limit float64) (finer []spline.Knots) {
	first := 0
	for _, knots := range m.knots {
		pieces := len(knots) - 1
		inner := squares[first+atEnds:][:2*(pieces-2)]
		own := spline.Knots{knots[0]}
		for i := range pieces {
			if floats.Max(inner[min(max(2*i-4, 0), len(inner)-1):min(2*i+2, len(inner))]) > limit {
				own = append(own, knots[i]/2+knots[i+1]/2)
			}
			own = append(own, knots[i+1])
		}
		finer, first = append(finer, own), first+len(inner)+2*atEnds
	}
	return finer
}
