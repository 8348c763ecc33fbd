package configs

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/dataset/datafile"
	"github.com/deepmod-go/deepmod/equation"
)

// Each use of a seed has a stream of its own, so that another noise level
// keeps the same points.
const (
	sampleStream = 0x73616d706c657300 + iota
	noiseStream
	caseStream
)

// Dataset returns the measurements that the config describes: it is
// [Config.Clean], then [Config.Measure].
func (c *Config) Dataset(ctx context.Context) (data *dataset.Dataset, notes []string, err error) {
	clean, notes, err := c.Clean(ctx)
	if err != nil {
		return nil, nil, err
	}
	data, err = c.Measure(clean)
	return data, notes, err
}

// Clean reads or simulates the whole record. It does not depend on the seed,
// the window, the noise or the number of samples. Each note says in a line how
// a file was read.
func (c *Config) Clean(ctx context.Context) (data *dataset.Dataset, notes []string, err error) {
	d := c.Data
	if d.Simulate != nil {
		data, err = c.simulate(ctx, 0)
		return data, nil, err
	}
	paths := d.Files
	if d.File != "" {
		paths = []string{d.File}
	}
	return datafile.Read(paths, datafile.Options{Time: d.Time, Space: d.Space, Fields: d.Fields, Axes: d.Axes, Arrays: d.Arrays})
}

// Measure cuts the window from a record, draws the samples and adds the noise.
// It leaves clean as it is, so one record serves many seeds at once.
func (c *Config) Measure(clean *dataset.Dataset) (*dataset.Dataset, error) {
	// A benchmark changes these keys after they were loaded.
	if err := c.validateMeasurement(); err != nil {
		return nil, err
	}
	d := c.Data
	data, err := clean.Window(d.Window)
	if err != nil {
		return nil, c.fail("data.window", "%w", err)
	}
	if d.Samples > 0 {
		for f, field := range data.Fields {
			if count := data.Count(f); count < d.Samples {
				return nil, c.fail("data.samples", "%s has only %d points to draw %d from; 0 takes them all", field, count, d.Samples)
			}
		}
		data = data.Subsample(d.Samples, rand.New(rand.NewPCG(c.Seed, sampleStream)))
	}
	if d.Noise == 0 && d.NoiseFloor == 0 && d.NoiseKind != outliers {
		return data, nil
	}
	spreads := clean.StdDevs()
	sigmas := make([]float64, len(spreads))
	for f, spread := range spreads {
		sigmas[f] = math.Hypot(d.Noise*spread, d.NoiseFloor)
	}
	return addNoise(data, d.NoiseKind, sigmas, spreads, rand.New(rand.NewPCG(c.Seed, noiseStream))), nil
}

// Terms parses library.terms, library.require and library.forbid, and checks
// library.lhs, with the names that the data has.
func (c *Config) Terms(data *dataset.Dataset) (terms, require, forbid []equation.Term, err error) {
	if lhs := c.Library.LHS; lhs != "" && !slices.Contains(data.Fields, strings.TrimSuffix(lhs, "_"+equation.Time)) {
		return nil, nil, nil, c.fail("library.lhs", "%s is not a derivative of %s", lhs, strings.Join(data.Fields, " or "))
	}
	if terms, err = c.parseTerms("library.terms", c.Library.Terms, data); err != nil {
		return nil, nil, nil, err
	}
	if require, err = c.parseTerms("library.require", c.Library.Require, data); err != nil {
		return nil, nil, nil, err
	}
	if forbid, err = c.parseTerms("library.forbid", c.Library.Forbid, data); err != nil {
		return nil, nil, nil, err
	}
	return terms, require, forbid, nil
}

func (c *Config) parseTerms(key string, texts []string, data *dataset.Dataset) ([]equation.Term, error) {
	var terms []equation.Term
	for _, text := range texts {
		term, err := equation.ParseTerm(text, data.Fields, data.Coordinates)
		if err != nil {
			return nil, c.fail(key, "%w", err)
		}
		terms = append(terms, term)
	}
	return terms, nil
}
