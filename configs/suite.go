package configs

import (
	"context"
	"slices"

	"github.com/deepmod-go/deepmod/internal/fault"
)

// Suites lists the benchmark suites.
func Suites() []string {
	return []string{"paper", "canonical", "random", "null", "ode", "waves", "systems", "space", "grown"}
}

// Suite returns a suite's cases. The seed draws those of "random", and does not
// affect the others. It is not the cases' own Seed, which is left at zero.
func Suite(ctx context.Context, name string, seed uint64) ([]*Config, error) {
	switch {
	case name == "paper":
		return loadFolder(".")
	case name == "random":
		return randomSuite(ctx, seed)
	case slices.Contains(Suites(), name):
		return loadFolder(name)
	}
	return nil, fault.Input("unknown suite %q; %s", name, suggest(name, Suites()))
}

func loadFolder(folder string) ([]*Config, error) {
	var cases []*Config
	for _, name := range namesIn(folder) {
		c, err := Load(name, nil)
		if err != nil {
			return nil, err
		}
		cases = append(cases, c)
	}
	return cases, nil
}
