package configs

import (
	"cmp"
	"fmt"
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
		if err := c.validateChoice("expect", verdict, []string{"none", "ambiguous"}); err != nil {
			return err
		}
	}
	for _, function := range terms.Functions {
		if err := c.validateChoice("library.functions", function, equation.TermFunctions()); err != nil {
			return err
		}
	}
	return cmp.Or(
		c.validateChoice("derivatives", c.Derivatives, []string{"network", "spline", "weak", "polynomial", "central", "forward"}),
		c.validateChoice("sparsity.method", c.Sparsity.Method, sparsity.Methods()),
		c.validateChoice("recipe", c.Recipe, []string{"auto", "paper"}),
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

// validateChoice takes an empty value for the default.
func (c *Config) validateChoice(key, value string, choices []string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return c.fail(key, "unknown value %q; %s", value, suggest(value, choices))
}
