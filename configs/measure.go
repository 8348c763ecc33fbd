package configs

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/dataset/datafile"
)

// Each use of a seed has a stream of its own, so that another noise level
// keeps the same points.
const (
	sampleStream = 0x73616d706c657300 + iota
	noiseStream
	caseStream
)

// Dataset returns the measurements that the config describes: it is
// [Config.Clean], then [Config.Measure], but it need not read what lies outside the window.
func (c *Config) Dataset(ctx context.Context) (data *dataset.Dataset, notes []string, err error) {
	var window map[string][2]float64
	if !c.Data.addsNoise() { // that is a share of the whole record's spread
		window = c.Data.Window
	}
	clean, notes, err := c.read(ctx, window)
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
	return c.read(ctx, nil)
}

// read reads or simulates the record. It may leave out what lies outside a window.
func (c *Config) read(ctx context.Context, window map[string][2]float64) (data *dataset.Dataset, notes []string, err error) {
	if c.Data.Simulate != nil {
		data, err = c.simulate(ctx, 0)
		return data, nil, err
	}
	paths, options := c.Data.reading()
	options.Window = window
	return datafile.Read(paths, options)
}

// Measure cuts the window and the excluded ranges from a record, draws the samples and adds the noise.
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
	if data, err = data.Without(d.Exclude); err != nil {
		return nil, c.fail("data.exclude", "%w", err)
	}
	if d.Samples > 0 {
		for f, field := range data.Fields {
			if count := data.Count(f); count < d.Samples {
				return nil, c.fail("data.samples", "%s has only %d points to draw %d from; 0 takes them all", field, count, d.Samples)
			}
		}
		data = data.Subsample(d.Samples, rand.New(rand.NewPCG(c.Seed, sampleStream)))
	}
	if !d.addsNoise() {
		return data, nil
	}
	spreads := clean.StdDevs()
	sigmas := make([]float64, len(spreads))
	for f, spread := range spreads {
		sigmas[f] = math.Hypot(d.Noise*spread, d.NoiseFloor)
	}
	return addNoise(data, d.NoiseKind, sigmas, spreads, rand.New(rand.NewPCG(c.Seed, noiseStream))), nil
}
