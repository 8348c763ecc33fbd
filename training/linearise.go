package training

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A lineariser turns a fitted surrogate into an ordinary least-squares problem
// over the library's terms, in which the surrogate is free to fit again.
type lineariser struct {
	// points are where a network's residual is taken.
	points [][]float64
	freeWeights
	// probes is the number of random vectors that are fitted beside the terms. They are
	// the same each time, so that their error cancels.
	probes int
	seed   uint64
}

// A linearisation is the least-squares problem at one surrogate.
type linearisation struct {
	// triangle has the same inner products as the terms and then the target, less what the surrogate can take up.
	triangle linalg.Matrix
	// rows has those themselves, for the kept columns and the target. Their first entries
	// belong to the readings, and the rest to the equations.
	rows linalg.Matrix
	kept sparsity.Support
	// mask has the columns that it was made for.
	mask sparsity.Support
	// raw has a triangle for each equation's terms and left side, as the surrogate has them.
	raw []linalg.Matrix
	// freedom is the effective number of parameters that the samples pay for.
	freedom float64
	// Pure noise of unit variance would leave this much in the equations' entries,
	// and this much variance that neighbouring samples share, and adjacent ones.
	leak, shared, adjacent float64
	// unabsorbed has the variance that it would leave in each field's readings.
	unabsorbed []float64
	// white has the powers that it would leave in each of the window's hierarchies.
	white [][]float64
}

func newLineariser(s surrogate, e effort, coordinates int, rng *rand.Rand) *lineariser {
	l := &lineariser{probes: 32}
	if n, ok := s.(network); ok {
		l.points = halton(coordinates, 4*e.points, rng)
		l.seed = rng.Uint64()
		l.freeWeights = chooseFree(n.Sizes, e.free, rng)
	}
	return l
}

// targets returns the rows of a projection before it is made, with some spare entries at their
// ends. fields is the surrogate at each reading, and scales has a factor for each point.
func (l *lineariser) targets(w *window, b *balance, fields, scales []float64, spare int) linalg.Matrix {
	n, columns, points := len(w.values), len(b.Columns), len(scales)
	targets := linalg.NewMatrix(columns+1+l.probes, n+len(b.sides)*points+spare)
	for e, s := range b.sides {
		for j := range s.width() {
			floats.MulTo(targets.Row(s.from + j)[n+e*points:][:points], scales, s.columns.Row(j))
		}
		floats.MulTo(targets.Row(columns)[n+e*points:][:points], scales, s.columns.Row(s.width()))
	}
	for i, value := range w.values {
		targets.Row(columns)[i] = (value - fields[i]) * w.scaleAt(i)
	}
	l.eachProbe(n, func(i int, signs []float64) { copy(targets.Row(columns+1+i), signs) })
	return targets
}

// eachProbe shows visit the probes for n readings.
func (l *lineariser) eachProbe(n int, visit func(i int, signs []float64)) {
	signs, rng := make([]float64, n), rand.New(rand.NewPCG(l.seed, 0))
	for i := range l.probes {
		for j := range signs {
			signs[j] = float64(2*rng.IntN(2) - 1)
		}
		visit(i, signs)
	}
}

// linearise works over a whole menu, for one of its masks. The residuals' mean square has the given weight.
func (l *lineariser) linearise(ctx context.Context, w *window, at fitted, m menu, mask sparsity.Support, weight float64) (*linearisation, error) {
	b := at.balance(w, m, l)
	projected, err := at.project(ctx, w, at.law, b, l, weight)
	if err != nil {
		return nil, err
	}
	n, columns := len(w.values), len(m.Columns)
	result := &linearisation{rows: projected.RowRange(0, columns+1), kept: m.All(), mask: mask, white: make([][]float64, len(w.hierarchies)), unabsorbed: make([]float64, len(w.fields))}
	result.triangle = linalg.Compress(result.rows, w.pool)
	for _, regression := range b.regressions() {
		result.raw = append(result.raw, linalg.Compress(regression, w.pool))
	}
	// The probes are white noise, so they show what the fit makes of noise.
	l.eachProbe(n, func(i int, signs []float64) {
		left, share := projected.Row(columns+1+i), 1/float64(l.probes)
		common, _ := shared(left[:n], w.neighbours)
		result.freedom += (float64(n) - floats.Dot(left[:n], signs)) * share
		result.leak += floats.Dot(left[n:], left[n:]) / float64(n) * share
		result.shared += common * share
		common, _ = sharedBy(adjacent, left[:n], w.neighbours)
		result.adjacent += common * share
		for f := range w.fields {
			result.unabsorbed[f] += meanSquare(w.of(f, left)) * share
		}
		for k, h := range w.hierarchies {
			result.white[k] = h.addPowers(result.white[k], left, share)
		}
	})
	return result, nil
}

// isWhole reports whether it still has the rows of every column.
func (l *linearisation) isWhole() bool { return l.rows.Rows == l.triangle.Rows }

// shed frees the rows outside its mask, which are most of its memory. Only an estimator needs them.
func (l *linearisation) shed() {
	if !l.isWhole() {
		return
	}
	rows := linalg.NewMatrix(len(l.mask)+1, l.rows.Columns)
	for i, j := range l.mask.With(l.rows.Rows - 1) {
		copy(rows.Row(i), l.rows.Row(j))
	}
	l.rows, l.kept = rows, l.mask
}

// residual returns what a fit leaves of the target.
func (l *linearisation) residual(fit sparsity.Fit) []float64 {
	residual := combine(l.rows, fit.Support.Within(l.kept), fit.Coefficients)
	floats.Sub(residual, l.rows.Row(l.rows.Rows-1))
	return residual
}

// inflation makes up for the part of the noise that the surrogate absorbs.
func (l *linearisation) inflation(w *window) float64 {
	n := float64(len(w.values))
	return n / math.Max(n-l.freedom, 1)
}

// combine returns the sum of some columns, each times its coefficient.
func combine(columns linalg.Matrix, support sparsity.Support, coefficients []float64) []float64 {
	sum := make([]float64, columns.Columns)
	for i, j := range support {
		floats.AddScaled(sum, coefficients[i], columns.Row(j))
	}
	return sum
}
