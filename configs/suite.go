package configs

import (
	"context"

	"github.com/deepmod-go/deepmod/internal/fault"
)

// Suites lists the benchmark suites.
func Suites() []string { return []string{"paper", "canonical", "random", "null", "ode"} }

// Suite returns a suite's cases. The seed draws those of "random", and does not
// affect the others. It is not the cases' own Seed, which is left at zero.
func Suite(ctx context.Context, name string, seed uint64) ([]*Config, error) {
	switch name {
	case "paper":
		return loadFolder(".")
	case "canonical", "null", "ode":
		return loadFolder(name)
	case "random":
		return randomSuite(ctx, seed)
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
