package bench

import (
	"math"
	"slices"

	"github.com/deepmod-go/deepmod"
)

// Format is the version of the JSON forms of [Summary] and of the journal's lines.
const Format = 1

// A Summary has a row for each case, noise level and sample count.
type Summary struct {
	Format int   `json:"format"`
	Rows   []Row `json:"rows"`
	Total  Stats `json:"total"`
	// Failures are the runs that ended in an error.
	Failures []Run `json:"failures"`
}

// A Row sums up the runs that differ only in their seed.
type Row struct {
	Case    string  `json:"case"`
	Noise   float64 `json:"noise"`
	Samples int     `json:"samples"`
	Stats
}

// Stats sum up runs. Rates are from 0 to 1, and a figure that no run defines is NaN.
type Stats struct {
	Runs int `json:"runs"`
	// Exact is the rate of exact terms among the runs that have a true equation.
	Exact      float64 `json:"exact"`
	Found      float64 `json:"found"`
	Ambiguous  float64 `json:"ambiguous"`
	None       float64 `json:"none"`
	WrongFound float64 `json:"wrong_found"`
	// MedianError takes a run with wrong terms as infinitely far off.
	MedianError float64 `json:"median_error"`
	// WorstError and Coverage are over the runs with exact terms.
	WorstError    float64 `json:"worst_error"`
	Coverage      float64 `json:"coverage"`
	MedianSeconds float64 `json:"median_seconds"`
	MaxSeconds    float64 `json:"max_seconds"`
}

func summarise(plan *Plan, runs []Run) *Summary {
	summary := &Summary{Format: Format}
	tallies := map[Row]*tally{}
	var total tally
	for i, t := range plan.trials {
		row := Row{Case: t.row, Noise: t.config.Data.Noise, Samples: t.config.Data.Samples}
		if tallies[row] == nil {
			tallies[row] = &tally{}
			summary.Rows = append(summary.Rows, row)
		}
		tallies[row].add(runs[i], t.truth != nil)
		total.add(runs[i], t.truth != nil)
		if runs[i].Failure != "" {
			summary.Failures = append(summary.Failures, runs[i])
		}
	}
	for i, row := range summary.Rows {
		summary.Rows[i].Stats = tallies[row].stats()
	}
	summary.Total = total.stats()
	return summary
}

type tally struct {
	verdicts                                    []deepmod.Verdict
	exact, wrongFound, covered, intervals       int
	errorsWithMisses, errorsWhenExact, duration []float64
}

func (t *tally) add(run Run, hasTruth bool) {
	s := run.Score
	t.verdicts = append(t.verdicts, s.Verdict)
	t.covered += s.Covered
	t.intervals += s.Intervals
	if run.Failure == "" {
		t.duration = append(t.duration, s.Seconds)
	}
	if s.WrongFound {
		t.wrongFound++
	}
	relativeError := math.Inf(1)
	if s.Error != nil {
		relativeError = *s.Error
	}
	if hasTruth {
		t.errorsWithMisses = append(t.errorsWithMisses, relativeError)
	}
	if s.Exact {
		t.exact++
		t.errorsWhenExact = append(t.errorsWhenExact, relativeError)
	}
}

func (t *tally) stats() Stats {
	runs := len(t.verdicts)
	counts := map[deepmod.Verdict]int{}
	for _, verdict := range t.verdicts {
		counts[verdict]++
	}
	return Stats{
		Runs:          runs,
		Exact:         rate(t.exact, len(t.errorsWithMisses)),
		Found:         rate(counts[deepmod.Found], runs),
		Ambiguous:     rate(counts[deepmod.Ambiguous], runs),
		None:          rate(counts[deepmod.None], runs),
		WrongFound:    rate(t.wrongFound, runs),
		MedianError:   median(t.errorsWithMisses),
		WorstError:    largest(t.errorsWhenExact),
		Coverage:      rate(t.covered, t.intervals),
		MedianSeconds: median(t.duration),
		MaxSeconds:    largest(t.duration),
	}
}

// rate is NaN for a share of nothing.
func rate(count, of int) float64 { return float64(count) / float64(of) }

func median(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func largest(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	return slices.Max(values)
}
