package configs

import (
	"context"
	"errors"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
)

// Load reads a config file, or a built-in by its bare name, and applies sets.
func Load(nameOrPath string, sets []string) (*Config, error) { return nil, errors.ErrUnsupported }

// ForFiles returns the default config for data files, and applies sets.
func ForFiles(paths, sets []string) (*Config, error) { return nil, errors.ErrUnsupported }

// Names lists the built-in configs.
func Names() []string { return nil }

// NoiseKinds lists the values of data.noise_kind.
func NoiseKinds() []string { return nil }

// Suites lists the benchmark suites.
func Suites() []string { return nil }

// Suite returns a suite's cases.
func Suite(ctx context.Context, name string, seed uint64) ([]*Config, error) {
	return nil, errors.ErrUnsupported
}

// Dataset is Clean followed by Measure.
func (c *Config) Dataset(ctx context.Context) (*dataset.Dataset, []string, error) {
	return nil, nil, errors.ErrUnsupported
}

// Clean reads or simulates the whole record.
func (c *Config) Clean(ctx context.Context) (*dataset.Dataset, []string, error) {
	return nil, nil, errors.ErrUnsupported
}

// Measure applies the window, the samples and the noise.
func (c *Config) Measure(clean *dataset.Dataset) (*dataset.Dataset, error) {
	return nil, errors.ErrUnsupported
}

// Terms parses library.terms, library.require and library.forbid with the data's names.
func (c *Config) Terms(data *dataset.Dataset) (terms, require, forbid []equation.Term, err error) {
	return nil, nil, nil, errors.ErrUnsupported
}

// Truth returns the equations behind simulated data.
func (c *Config) Truth() ([]equation.Equation, bool) { return nil, false }
