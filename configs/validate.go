package configs

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/sparsity"
)

// fail reports a problem with a key, at the place where it, or else the
// nearest key above it, was set.
func (c *Config) fail(key, format string, args ...any) error {
	problem := fmt.Errorf(format, args...)
	for at := key; ; at = at[:max(strings.LastIndex(at, "."), 0)] {
		if origin, ok := c.origins[at]; ok {
			return fault.Input("%s: %s: %w", origin, key, problem)
		}
		if at == "" {
			return fault.Input("%s: %w", key, problem)
		}
	}
}

func (c *Config) validate() error {
	return cmp.Or(c.validateSource(), c.validateMeasurement(), c.validateSearch())
}

func (c *Config) validateSearch() error {
	terms := c.Library
	switch {
	case terms.Degree != nil && (*terms.Degree < 0 || *terms.Degree > library.MaxOrder):
		return c.fail("library.degree", "%d is not from 0 to %d", *terms.Degree, library.MaxOrder)
	case terms.Order != nil && (*terms.Order < 0 || *terms.Order > library.MaxOrder):
		return c.fail("library.order", "%d is not from 0 to %d", *terms.Order, library.MaxOrder)
	case c.Training.MaxSteps < 0:
		return c.fail("training.max_steps", "must be 0, for no cap, or more")
	}
	for _, left := range terms.LHS {
		if !strings.HasSuffix(left, "_t") && !strings.HasSuffix(left, "_tt") {
			return c.fail("library.lhs", "%q is not a first or second derivative in time, such as u_t or u_tt", left)
		}
	}
	for _, verdict := range c.Expect {
		if err := c.validateChoice("expect", verdict); err != nil {
			return err
		}
	}
	for _, function := range terms.Functions {
		if err := c.validateChoice("library.functions", function); err != nil {
			return err
		}
	}
	return cmp.Or(
		c.validateChoice("derivatives", c.Derivatives),
		c.validateChoice("sparsity.method", c.Sparsity.Method),
		c.validateChoice("recipe", c.Recipe),
		c.validateEstimator(),
	)
}

func (c *Config) validateEstimator() error {
	key := "sparsity.threshold"
	if c.Sparsity.Alpha != 0 {
		key = "sparsity.alpha"
	}
	if err := c.Sparsity.Estimator().Validate(); err != nil {
		return c.fail(key, "%w", err)
	}
	return nil
}

// Choices lists the values of a dotted key that takes one of a few words. It is nil for any other key.
func Choices(key string) []string {
	return map[string][]string{
		"data.noise_kind":   NoiseKinds(),
		"library.functions": equation.TermFunctions(),
		"derivatives":       {"network", "spline", "weak", "polynomial", "central", "forward"},
		"sparsity.method":   sparsity.Methods(),
		"recipe":            {"auto", "paper"},
		"expect":            {"none", "ambiguous"},
	}[key]
}

// validateChoice takes an empty value for the default.
func (c *Config) validateChoice(key, value string) error {
	choices := Choices(key)
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return c.fail(key, "unknown value %q; %s", value, suggest(value, choices))
}

func (c *Config) validateSource() error {
	d := c.Data
	sources := 0
	for _, given := range []bool{d.File != "", len(d.Files) > 0, len(d.Arrays) > 0, d.Simulate != nil} {
		if given {
			sources++
		}
	}
	switch {
	case sources != 1:
		return c.fail("data", "give one of file, files, arrays and simulate")
	case d.Simulate == nil:
		return nil
	case len(d.Inputs) > 0:
		return c.fail("data.inputs", "names the known signals in a file, and does not go with simulate")
	case d.Time+d.AcrossColumns+d.AcrossFiles+d.Sheet != "" || len(d.Space)+len(d.Fields)+len(d.Axes)+len(d.Names)+len(d.Deviations) > 0:
		return c.fail("data", "time, space, fields, axes, names and the like say how to read a file, and do not go with simulate")
	}
	_, err := c.model()
	return err
}

// maxNoise is the largest value of data.noise.
const maxNoise = 100

func (c *Config) validateMeasurement() error {
	d := c.Data
	switch {
	case !(d.Noise >= 0 && d.Noise <= maxNoise):
		return c.fail("data.noise", "%g is not from 0 to %d (0.5 means 50%%)", d.Noise, maxNoise)
	case !(d.NoiseFloor >= 0) || math.IsInf(d.NoiseFloor, 0):
		return c.fail("data.noise_floor", "must be a finite number, 0 or more")
	case d.Samples < 0:
		return c.fail("data.samples", "must be 0, for all of them, or more")
	}
	for _, name := range slices.Sorted(maps.Keys(d.Window)) {
		if ends := d.Window[name]; ends[0] > ends[1] {
			return c.fail("data.window."+name, "the lower end comes first: [%g, %g]", ends[1], ends[0])
		}
	}
	if slices.ContainsFunc(d.Exclude, func(box map[string][2]float64) bool { return len(box) == 0 }) {
		return c.fail("data.exclude", "each entry needs a range, as in [{t: [1, 2]}]")
	}
	return c.validateChoice("data.noise_kind", d.NoiseKind)
}
