package bench

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/configs"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// drawnSuite is the suite whose cases depend on the seed.
const drawnSuite = "random"

// A testCase is a config, with what scoring needs to know of it.
type testCase struct {
	config *configs.Config
	truth  []equation.Equation // nil if there is none
	row    string              // the name that its runs are pooled under
	seeds  []uint64
}

// cases resolves the sources, in order.
func (s Spec) cases(ctx context.Context) ([]testCase, error) {
	var all []testCase
	for _, source := range s.Sources {
		cases, err := s.casesOf(ctx, source)
		if err != nil {
			return nil, err
		}
		all = append(all, cases...)
	}
	if len(s.Only) == 0 {
		return all, nil
	}
	for _, name := range s.Only {
		if !slices.ContainsFunc(all, func(c testCase) bool { return c.isNamed(name) }) {
			var rows []string
			for _, c := range all {
				rows = append(rows, c.row)
			}
			return nil, fault.Input("--only names %q, but the cases are %s", name, strings.Join(slices.Compact(rows), ", "))
		}
	}
	return slices.DeleteFunc(all, func(c testCase) bool { return !slices.ContainsFunc(s.Only, c.isNamed) }), nil
}

func (c testCase) isNamed(name string) bool { return name == c.row || name == c.config.Name }

func (s Spec) casesOf(ctx context.Context, source string) ([]testCase, error) {
	seeds := make([]uint64, s.Seeds)
	for i := range seeds {
		seeds[i] = s.FirstSeed + uint64(i)
	}
	switch {
	case !slices.Contains(configs.Suites(), source):
		c, err := s.loadCase(source, seeds)
		return []testCase{c}, err
	case source != drawnSuite:
		return s.suiteCases(ctx, source, seeds)
	}
	var pooled []testCase
	for _, seed := range seeds {
		cases, err := s.suiteCases(ctx, source, []uint64{seed})
		if err != nil {
			return nil, err
		}
		for _, c := range cases {
			c.row = source
			pooled = append(pooled, c)
		}
	}
	return pooled, nil
}

func (s Spec) loadCase(nameOrPath string, seeds []uint64) (testCase, error) {
	if _, err := os.Stat(nameOrPath); err != nil && filepath.Ext(nameOrPath) == "" && !slices.Contains(configs.Names(), nameOrPath) {
		return testCase{}, fault.Input("%q is not a suite, a built-in config or a file; the suites are %s",
			nameOrPath, strings.Join(configs.Suites(), ", "))
	}
	original, err := configs.Load(nameOrPath, nil)
	if err != nil {
		return testCase{}, err
	}
	changed, err := configs.Load(nameOrPath, s.Sets)
	if err != nil {
		return testCase{}, err
	}
	return newCase(original, changed, seeds)
}

func (s Spec) suiteCases(ctx context.Context, suite string, seeds []uint64) ([]testCase, error) {
	originals, err := configs.Suite(ctx, suite, seeds[0])
	if err != nil {
		return nil, err
	}
	cases := make([]testCase, len(originals))
	for i, original := range originals {
		changed, err := original.With(s.Sets)
		if err != nil {
			return nil, err
		}
		if cases[i], err = newCase(original, changed, seeds); err != nil {
			return nil, err
		}
	}
	return cases, nil
}

// newCase takes a config before and after --set.
func newCase(original, changed *configs.Config, seeds []uint64) (testCase, error) {
	truth, known := changed.Truth()
	// Files that stand in for a simulation are scored against its equation.
	if changed.Data.Simulate == nil {
		truth, known = original.Truth()
	}
	if !known {
		truth = nil
		if len(changed.Expect) == 0 {
			return testCase{}, fault.Input("%s cannot be scored: it needs data.simulate.equation as a sum of terms, or expect", changed.Name)
		}
	}
	return testCase{config: changed, truth: truth, row: changed.Name, seeds: seeds}, nil
}
