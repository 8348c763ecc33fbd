// Package deepmod finds the differential equation behind few, noisy measurements.
package deepmod

import (
	"context"
	"errors"
	"time"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/check"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/patchwork"
	"github.com/deepmod-go/deepmod/sindy"
	"github.com/deepmod-go/deepmod/training"
)

// ErrInput matches, with [errors.Is], every error caused by the data or the options.
var ErrInput = fault.ErrInput

// Discover finds the equations that the data obeys.
func Discover(ctx context.Context, data *dataset.Dataset, options Options) (*Result, error) {
	return recorded(ctx, data, options, discover)
}

func discover(ctx context.Context, data *dataset.Dataset, options Options) (*Result, error) {
	start := time.Now()
	var result *Result
	var failure error
	for _, derivatives := range options.ways(data) {
		s := searcher{options: options, derivatives: derivatives, spec: options.library()}
		outcome, err := s.searchAll(ctx, data)
		switch {
		case errors.Is(err, ErrInput): // the next way may take what this one does not
			failure = err
			continue
		case err != nil:
			return nil, err
		case result == nil || outcome.Verdict == Found || result.Verdict == None && outcome.Verdict != None:
			result = &Result{Outcome: outcome, Derivatives: derivatives}
		}
		// A surrogate has more terms to offer than the weak form, but takes fewer samples.
		if result.Verdict == Found || result.Verdict == Ambiguous && isLarge(data) {
			break
		}
	}
	if result == nil {
		return nil, failure
	}
	for len(result.Fitted) > 0 && len(result.Fitted) < len(data.Experiments) { // the last were too short to fit
		result.Fitted = append(result.Fitted, patchwork.New(data.Coordinates, data.Fields, func() []patchwork.Patch { return nil }))
	}
	if !options.NoCheck {
		if err := check.Add(ctx, &result.Outcome, data, checkBudget(data, result.Derivatives), options.Threads); err != nil {
			return nil, err
		}
	}
	result.Seconds = time.Since(start).Seconds()
	return result, nil
}

// checkBudget keeps the check to a small share of the search, in a way that does not depend on the machine.
func checkBudget(data *dataset.Dataset, derivatives string) float64 {
	readings := 0.0
	for f := range data.Fields {
		readings += float64(data.Count(f))
	}
	switch derivatives {
	case network:
		return 3e5 + 100*min(readings, 2*training.MaxSamples)*float64(len(data.Coordinates)-1)
	case spline:
		return 2e5 + 30*min(readings, 2*training.MaxSamples)
	}
	return 2e5*float64(len(data.Fields)*max(len(data.Coordinates)-1, 1)) + readings/2
}

// A searcher is one way to take derivatives, with its library.
type searcher struct {
	options     Options
	derivatives string
	spec        library.Spec
	onMisfit    func() error
}

// search shares the coefficients among the experiments.
func (s searcher) search(ctx context.Context, data *dataset.Dataset) (Outcome, error) {
	if s.derivatives == network || s.derivatives == spline {
		settings, err := s.forSurrogates()
		if err != nil {
			return Outcome{}, err
		}
		return training.Run(ctx, data, settings)
	}
	settings, err := s.forGrids()
	if err != nil {
		return Outcome{}, err
	}
	return sindy.Run(ctx, data, settings)
}
