// Package deepmod finds the differential equation behind few, noisy measurements.
package deepmod

import (
	"context"
	"time"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/sindy"
	"github.com/deepmod-go/deepmod/training"
)

// ErrInput matches, with [errors.Is], every error caused by the data or the options.
var ErrInput = fault.ErrInput

// Discover finds the equations that the data obeys.
func Discover(ctx context.Context, data *dataset.Dataset, options Options) (*Result, error) {
	start := time.Now()
	if err := data.Validate(); err != nil {
		return nil, err
	}
	outcome, err := search(ctx, data, options)
	if err != nil {
		return nil, err
	}
	return &Result{Format: Format, Outcome: outcome, Derivatives: options.derivatives(data), Seconds: time.Since(start).Seconds(), Seed: options.Seed}, nil
}

func search(ctx context.Context, data *dataset.Dataset, options Options) (Outcome, error) {
	if options.derivatives(data) == network {
		settings, err := options.forNetwork(data)
		if err != nil {
			return Outcome{}, err
		}
		return training.Run(ctx, data, settings)
	}
	settings, err := options.forGrids(data)
	if err != nil {
		return Outcome{}, err
	}
	return sindy.Run(ctx, data, settings)
}
