package linalg

import (
	"context"

	"github.com/deepmod-go/deepmod/internal/kernel"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// A Regression fits many targets on one large design, with a ridge. It keeps
// its memory from one fit to the next. The zero value is ready to use.
type Regression struct {
	gram Matrix
}

// Reset starts a fit on a matrix with some number of rows.
func (r *Regression) Reset(rows int) {
	r.gram = r.gram.Reshaped(rows, rows)
	r.gram.Clear()
}

// Add takes in some of the matrix's columns, so that it never has to be in memory whole.
func (r *Regression) Add(ctx context.Context, a Matrix, pool *parallel.Pool) error {
	addGramUnless(func() bool { return ctx.Err() != nil }, r.gram, a, pool)
	return ctx.Err()
}

// Fit regresses each row from row n on, on the rows before it. It returns a row of n
// coefficients for each, which is good until the next reset, and the ridge.
// The ridge is the given one, or what rounding calls for if that is more.
func (r *Regression) Fit(n int, ridge float64, pool *parallel.Pool) (Matrix, float64) {
	trace := 0.0
	for i := range n {
		trace += r.gram.Row(i)[i]
	}
	ridge = max(ridge, 1e-14*trace)
	// The targets' rows go through the factorisation too, which solves with L.
	factor := Band{r.gram, r.gram.Rows}
	factor.factorise(n, ridge, pool)
	coefficients := r.gram.RowRange(n, r.gram.Rows).ColumnRange(0, n)
	const chunk = 12
	pool.Run((coefficients.Rows+chunk-1)/chunk, func(_, task int) {
		factor.Substitute(coefficients.RowRange(task*chunk, min((task+1)*chunk, coefficients.Rows)))
	})
	return coefficients, ridge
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
