package judge

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/sparsity"
)

// Narrow returns the most promising columns of each equation, up to a width: the simplest, and
// those that an estimator takes earliest. It adds the required ones. regressions are as for [NewPlain].
func Narrow(
	ctx context.Context, l library.Library, regressions []linalg.Matrix, width int, method sparsity.Method, rng *rand.Rand, pool *parallel.Pool,
) (kept sparsity.Support, err error) {
	costs := NewSearch(l).Costs
	for e, regression := range regressions {
		from, _ := l.Span(e)
		columns := l.Own(e, l.All())
		if len(columns) > width {
			x, y := linalg.Design(regression)
			estimator := method.Proposer(sparsity.Stability{Resamples: 20, MaxColumns: width / 2, Pool: pool}, costs[from:][:len(columns)])
			selection, err := estimator.Select(ctx, x, y, rng)
			if err != nil {
				return nil, err
			}
			merit := make([]float64, len(columns))
			for _, point := range selection.Path {
				floats.Add(merit, point.Frequency)
			}
			slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(costs[a], costs[b]) })
			// The simplest terms stay whatever the estimator says, because noise can hide them from it.
			slices.SortStableFunc(columns[width/2:], func(a, b int) int { return cmp.Compare(merit[b-from], merit[a-from]) })
			columns = columns[:width]
		}
		kept = kept.With(columns...)
	}
	return kept.With(l.Required()...), nil
}
