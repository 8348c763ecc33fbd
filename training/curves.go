package training

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/internal/spline"
)

// curves are the surrogate for time series. A spline's Jacobian is banded, so a record
// of any length is fitted by Newton's method, at a cost in proportion to that length.
type curves struct {
	*mesh
	// splines has each field's coefficients.
	splines [][]float64
	// anchors has each input at the points, as the data alone has it. Without a slight
	// pull towards that, an input could be whatever suits an equation between its readings.
	anchors [][]float64
}

// anchorWeight is that pull, beside the weight of the input's readings.
const anchorWeight = 0.1

// newCurves puts a curve for each stretch and field on some knots.
func newCurves(p *problem, stretches [][]spline.Curve, knots []spline.Knots) curves {
	c := curves{splines: make([][]float64, len(p.fields)), anchors: make([][]float64, len(p.fields))}
	for s, fields := range stretches {
		for f, curve := range fields {
			c.splines[f] = append(c.splines[f], curve.On(knots[s]).Coefficients...)
		}
	}
	c.mesh = newMesh(p, knots)
	for f, input := range p.inputs {
		if input {
			c.anchors[f] = c.atPoints(f, 0)
		}
	}
	return c
}

// remeshed returns the curves on other knots.
func (c curves) remeshed(p *problem, others []spline.Knots) curves {
	stretches := make([][]spline.Curve, len(c.knots))
	for s, knots := range c.knots {
		for _, coefficients := range c.splines {
			stretches[s] = append(stretches[s], spline.Curve{Knots: knots, Coefficients: coefficients[c.firsts[s]:c.firsts[s+1]]})
		}
	}
	return newCurves(p, stretches, others)
}

func (c curves) atPoints(f, order int) []float64 {
	values := make([]float64, len(c.times))
	for i := range values {
		values[i] = c.rows[order][i].Dot(c.splines[f])
	}
	return values
}

func (c curves) atReadings(p *problem) []float64 {
	values := make([]float64, len(p.values))
	for f, coefficients := range c.splines {
		for i := p.starts[f]; i < p.starts[f+1]; i++ {
			values[i] = c.readings[i].Dot(coefficients)
		}
	}
	return values
}

// evaluate fills a balance.
func (c curves) evaluate(p *problem, b *balance) {
	variables := make([][]float64, len(b.theta.Variables))
	for v, variable := range b.theta.Variables {
		if variables[v] = c.times; variable.Coordinate == "" {
			variables[v] = c.atPoints(p.fieldOf(variable.Derivative), len(variable.Derivative.Along))
		}
	}
	b.evaluate(variables)
}

func (c curves) balance(w *window, m menu, _ *lineariser) *balance {
	b := newBalance(w.problem, law{menu: m}, len(c.times))
	c.evaluate(w.problem, b)
	return b
}

// scales returns a factor for each point, such that squares add up to a mean with some weight.
func (c curves) scales(weight float64) []float64 {
	scales := floats.ScaleTo(make([]float64, len(c.lengths)), weight/floats.Sum(c.lengths), c.lengths)
	for i, square := range scales {
		scales[i] = math.Sqrt(square)
	}
	return scales
}

// A bandRow is a row of J. The fields take turns along its columns, and it has every stride-th one from first.
type bandRow struct {
	first, stride int
	weights       []float64
}

// jacobian returns J's rows: for the readings, for each equation at the points, and for each anchor.
// It also returns the target of the last kind. near has been evaluated on the curves.
func (c curves) jacobian(w *window, near *balance, scales []float64) (rows []bandRow, pulls []float64) {
	const reach = spline.Degree + 1
	fields := len(w.fields)
	single := func(f int, row spline.Row, scale float64) {
		floats.Scale(scale, row.Weights[:])
		rows = append(rows, bandRow{row.First*fields + f, fields, row.Weights[:]})
	}
	for f := range fields {
		for i := w.starts[f]; i < w.starts[f+1]; i++ {
			single(f, c.readings[i], w.scaleAt(i))
		}
	}
	for e := range near.sides {
		slopes, weights := newPoints(len(near.theta.Variables), len(scales)), make([]float64, len(scales)*fields*reach)
		near.addAdjoint(slopes, e, scales)
		for i := range scales {
			rows = append(rows, bandRow{c.rows[0][i].First * fields, 1, weights[i*fields*reach:][:fields*reach]})
		}
		for v, variable := range near.theta.Variables {
			for i, f := 0, w.fieldOf(variable.Derivative); f >= 0 && i < len(scales); i++ {
				for k, weight := range c.rows[len(variable.Derivative.Along)][i].Weights {
					weights[(i*reach+k)*fields+f] += slopes[v][i] * weight
				}
			}
		}
	}
	c.eachAnchor(w, func(f, i int, scale, pull float64) {
		single(f, c.rows[0][i], scale)
		pulls = append(pulls, pull)
	})
	return rows, pulls
}

// eachAnchor shows visit the scale of each input's row at each point, and that times the way back to its anchor.
func (c curves) eachAnchor(w *window, visit func(f, i int, scale, pull float64)) {
	for f, anchor := range c.anchors {
		if anchor != nil {
			for i, scale := range c.scales(anchorWeight * floats.Sum(w.of(f, w.weights)) / float64(len(w.values))) {
				visit(f, i, scale, scale*(anchor[i]-c.rows[0][i].Dot(c.splines[f])))
			}
		}
	}
}

func (c curves) project(ctx context.Context, w *window, near law, b *balance, at *lineariser, weight float64) (projection, error) {
	held := newBalance(w.problem, near, len(c.times))
	c.evaluate(w.problem, held)
	projected, _ := c.regress(w, held, b, at, weight)
	return projected, ctx.Err()
}

// regress returns the projection of b's columns near held's law, and the move that each takes up.
func (c curves) regress(w *window, held, b *balance, at *lineariser, weight float64) (projected projection, moves linalg.Matrix) {
	scales := c.scales(weight / float64(len(b.sides)))
	rows, pulls := c.jacobian(w, held, scales)
	projected = at.targets(w, b, c.atReadings(w.problem), scales, len(pulls))
	copy(projected.Row(len(b.Columns))[len(rows)-len(pulls):], pulls)

	size := len(w.fields) * len(c.splines[0])
	normal := linalg.NewBand(size, len(w.fields)*(spline.Degree+1))
	for _, r := range rows {
		for i, weight := range r.weights {
			linalg.AddEvery(normal.Row(r.first + i*r.stride)[r.first:], r.stride, weight, r.weights[:i+1])
		}
	}
	// A faint damping holds the B-splines that nothing else does, such as those at the very ends.
	for i := range size {
		normal.Row(i)[i] += 1e-7 / float64(size)
	}
	normal.Factorise(1e-13)

	const chunk = 8
	w.work += float64(len(rows)*(len(w.fields)+2)*(projected.Rows+4*len(w.fields))) / 6e4
	moves = linalg.NewMatrix(projected.Rows, size)
	w.pool.Run((moves.Rows+chunk-1)/chunk, func(_, task int) {
		from, to := task*chunk, min((task+1)*chunk, moves.Rows)
		for j := from; j < to; j++ {
			move := moves.Row(j)
			for i, target := range projected.Row(j) {
				linalg.AddEvery(move[rows[i].first:], rows[i].stride, target, rows[i].weights)
			}
		}
		normal.Whiten(moves.RowRange(from, to))
		normal.Substitute(moves.RowRange(from, to))
		for j := from; j < to; j++ {
			left, move := projected.Row(j), moves.Row(j)
			for i, r := range rows {
				left[i] -= linalg.DotEvery(move[r.first:], r.stride, r.weights)
			}
		}
	})
	return projected, moves
}

// moved returns the curves after a share of a move.
func (c curves) moved(move []float64, share float64) curves {
	c.splines = slices.Clone(c.splines)
	for f, old := range c.splines {
		c.splines[f] = make([]float64, len(old))
		for i, coefficient := range old {
			c.splines[f][i] = coefficient + share*move[i*len(c.splines)+f]
		}
	}
	return c
}
