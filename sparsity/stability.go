package sparsity

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// Stability is stability selection with error control (Meinshausen and
// Bühlmann 2010). The zero value has the paper's settings.
type Stability struct {
	// Resamples is the number of half-samples. Zero means 40.
	Resamples int
	// Threshold is the frequency that a stable column exceeds. Zero means 0.9.
	Threshold float64
	// MaxFalsePositives is EVmax, the bound on the expected number of wrongly
	// chosen columns. Zero means 3.
	MaxFalsePositives float64
	// MaxColumns ends a resample's Lasso path once it has chosen that many. Zero means all.
	MaxColumns int
	// Blocks cuts the rows into that many runs, which are drawn whole. That suits
	// rows whose neighbours err with them. Zero draws single rows.
	Blocks int
	// Pool runs the resamples side by side, with the same result. Other modules leave it nil.
	Pool *parallel.Pool
}

// A trace is an estimator's work on one Gram matrix, of a number of rows. It returns
// the support at each penalty, and shows visit any others that it passes.
type trace func(gram linalg.Matrix, rows float64, visit func(Support)) []Support

// always is for a trace that draws nothing at random.
func (t trace) always() trace { return t }

// resample runs a trace on each half-sample, and returns the paths with no choice made.
// It calls next once for each, in order, so that may draw from rng.
func (s Stability) resample(ctx context.Context, d design, lambdas []float64, rng *rand.Rand, next func() trace) (Selection, error) {
	p, resamples := d.gram.Rows-1, cmp.Or(s.Resamples, 40)
	var selection Selection
	for _, lambda := range lambdas {
		selection.Path = append(selection.Path, PathPoint{Lambda: lambda, Frequency: make([]float64, p)})
	}
	draw := s.sampler(d, rng)
	visited := map[string]Support{}
	// The draws are made in turn, and a round of them at a time bounds their memory.
	const round = 64
	for done := 0; done < resamples && ctx.Err() == nil; done += round {
		count := min(round, resamples-done)
		halves, traces := make([]half, count), make([]trace, count)
		for i := range count {
			halves[i] = draw(rng)
			traces[i] = next()
		}
		paths, passed := make([][]Support, count), make([][]Support, count)
		s.Pool.Run(count, func(worker, i int) {
			if ctx.Err() == nil {
				paths[i] = traces[i](halves[i](worker), float64(d.columns.Columns/2), func(support Support) { passed[i] = append(passed[i], support) })
			}
		})
		for i, path := range paths {
			for _, support := range slices.Concat(passed[i], slices.CompactFunc(slices.Clone(path), slices.Equal)) {
				visited[support.key()] = support
			}
			for k, support := range path {
				for _, j := range support {
					selection.Path[k].Frequency[j]++
				}
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return Selection{}, err
	}
	delete(visited, Support(nil).key())
	selection.Visited = slices.SortedFunc(maps.Values(visited), slices.Compare)
	for i := range selection.Path {
		point := &selection.Path[i]
		for j := range point.Frequency {
			point.Frequency[j] /= float64(resamples)
		}
		chosen := floats.Sum(point.Frequency)
		point.FalsePositives = chosen * chosen / ((2*s.threshold() - 1) * float64(p))
	}
	return selection, nil
}

func (s Stability) threshold() float64 { return cmp.Or(s.Threshold, 0.9) }

// stableSet applies equations 8 and 9 to the paths.
func (s Stability) stableSet(selection Selection, err error) (Selection, error) {
	if err != nil {
		return Selection{}, err
	}
	selection.Bound, selection.Threshold = cmp.Or(s.MaxFalsePositives, 3), s.threshold()
	selection.Probability = make([]float64, len(selection.Path[0].Frequency))
	for _, point := range selection.Path {
		if point.FalsePositives <= selection.Bound {
			for j, frequency := range point.Frequency {
				selection.Probability[j] = max(selection.Probability[j], frequency)
			}
		}
	}
	for j, probability := range selection.Probability {
		if probability > s.threshold() {
			selection.Support = append(selection.Support, j)
		}
	}
	return selection, nil
}

// chosenAt resamples an estimator that has its own rule for the penalty, and takes
// its support on all the rows at the one with that index.
func (s Stability) chosenAt(ctx context.Context, d design, lambdas []float64, chosen int, rng *rand.Rand, follow trace) (Selection, error) {
	selection, err := s.resample(ctx, d, lambdas, rng, follow.always)
	if err == nil {
		selection.Support, selection.Probability = follow(d.gram, d.rows(), func(Support) {})[chosen], selection.Path[chosen].Frequency
	}
	return selection, err
}
