package linalg

import (
	"context"
	"math"

	"github.com/deepmod-go/deepmod/internal/kernel"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// panel is how many columns of a Cholesky factor are finished at a time.
const panel = 16

// A Regression fits many targets on one large design, with a ridge. It keeps
// its memory from one fit to the next. The zero value is ready to use.
type Regression struct {
	gram Matrix
}

// Fit regresses each row of a from row n on, on the rows before it. It returns a
// row of n coefficients for each, which is good until the next call, and the ridge.
// The ridge is the given one, or what rounding calls for if that is more.
func (r *Regression) Fit(ctx context.Context, a Matrix, n int, ridge float64, pool *parallel.Pool) (Matrix, float64, error) {
	r.gram = r.gram.Reshaped(a.Rows, a.Rows)
	gramUnless(func() bool { return ctx.Err() != nil }, r.gram, a, pool)
	if err := ctx.Err(); err != nil {
		return Matrix{}, 0, err
	}
	trace := 0.0
	for i := range n {
		trace += r.gram.Row(i)[i]
	}
	ridge = max(ridge, 1e-14*trace)
	// The targets' rows go through the factorisation too, which solves with L.
	r.factorise(n, ridge, pool)
	coefficients := r.gram.RowRange(n, a.Rows).ColumnRange(0, n)
	const chunk = 12
	pool.Run((coefficients.Rows+chunk-1)/chunk, func(_, task int) {
		r.substitute(coefficients.RowRange(task*chunk, min((task+1)*chunk, coefficients.Rows)))
	})
	return coefficients, ridge, nil
}

// factorise overwrites the first n columns of the Gram matrix with those of the
// lower Cholesky factor L, after adding the ridge to their diagonal.
func (r *Regression) factorise(n int, ridge float64, pool *parallel.Pool) {
	const chunk = 48
	scratch := make([]Matrix, pool.Workers())
	for left := 0; left < n; left += panel {
		right := min(left+panel, n)
		done := r.gram.ColumnRange(0, left)
		var inverses [panel]float64 // of the panel's pivots
		finish := func(worker, top, bottom int) {
			known := scratch[worker].Reshaped(bottom-top, right-left)
			scratch[worker] = known
			known.Clear()
			kernel.AddDots(known, done.RowRange(top, bottom), done.RowRange(left, right))
			// Column by column, so that the rows' sums do not wait for each other.
			for j := range right - left {
				pivot := r.gram.Row(left + j)[left : left+j]
				for i := max(top, left+j); i < bottom; i++ {
					row := r.gram.Row(i)[left:right]
					x := row[j] - known.Row(i - top)[j]
					for k, y := range pivot {
						x -= row[k] * y
					}
					if i == left+j {
						x = max(x, 0) + ridge
						inverses[j] = 1 / math.Sqrt(x)
					}
					row[j] = x * inverses[j]
				}
			}
		}
		finish(0, left, right)
		pool.Run((r.gram.Rows-right+chunk-1)/chunk, func(worker, task int) {
			finish(worker, right+task*chunk, min(right+(task+1)*chunk, r.gram.Rows))
		})
	}
}

// substitute replaces y with the x for which x·L = y.
func (r *Regression) substitute(y Matrix) {
	n, known := y.Columns, NewMatrix(y.Rows, panel)
	for left := (n - 1) / panel * panel; left >= 0; left -= panel {
		right := min(left+panel, n)
		if right < n {
			kernel.Multiply(known, y.ColumnRange(right, n), r.gram.RowRange(right, n).ColumnRange(left, right))
		}
		for i := range y.Rows {
			x, sums := y.Row(i)[left:right], known.Row(i)
			for j := len(x) - 1; j >= 0; j-- {
				row := r.gram.Row(left + j)[left:]
				x[j] = (x[j] - sums[j]) / row[j]
				for k := range j {
					sums[k] += x[j] * row[k]
				}
			}
		}
	}
}

// Subtract takes coefficients·design away from targets.
func Subtract(targets, coefficients, design Matrix, pool *parallel.Pool) {
	const chunk = 64
	scratch := make([]Matrix, pool.Workers())
	pool.Run((targets.Columns+chunk-1)/chunk, func(worker, task int) {
		from, to := task*chunk, min((task+1)*chunk, targets.Columns)
		// A few of the design's rows at a time stay in the first-level cache.
		for top := 0; top < design.Rows; top += 2 * chunk {
			bottom := min(top+2*chunk, design.Rows)
			fitted := scratch[worker].Reshaped(targets.Rows, to-from)
			scratch[worker] = fitted
			kernel.Multiply(fitted, coefficients.ColumnRange(top, bottom), design.RowRange(top, bottom).ColumnRange(from, to))
			for i := range targets.Rows {
				row := targets.Row(i)[from:to]
				for j, x := range fitted.Row(i) {
					row[j] -= x
				}
			}
		}
	})
}
