// Package deepmod finds the differential equation behind few, noisy measurements.
package deepmod

import (
	"context"
	"time"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/training"
)

// ErrInput matches, with [errors.Is], every error caused by the data or the options.
var ErrInput = fault.ErrInput

// MaxSamples is the most samples that a network is trained on. More are thinned at random.
const MaxSamples = training.MaxSamples

// Discover finds the equations that the data obeys.
func Discover(ctx context.Context, data *dataset.Dataset, options Options) (*Result, error) {
	start := time.Now()
	outcome, err := training.Run(ctx, data, options.settings())
	if err != nil {
		return nil, err
	}
	return &Result{Format: Format, Outcome: outcome, Seconds: time.Since(start).Seconds(), Seed: options.Seed}, nil
}
