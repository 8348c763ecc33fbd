// Package deepmod finds the differential equation behind few, noisy measurements.
package deepmod

import (
	"context"
	"errors"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// ErrInput matches, with [errors.Is], every error caused by the data or the options.
var ErrInput = fault.ErrInput

// Discover finds the equations that the data obeys.
func Discover(ctx context.Context, data *dataset.Dataset, options Options) (*Result, error) {
	return nil, errors.ErrUnsupported
}
