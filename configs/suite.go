package configs

import (
	"context"

	"github.com/deepmod-go/deepmod/internal/fault"
)

// Suites lists the benchmark suites.
func Suites() []string { return []string{"paper"} }

// Suite returns a suite's cases.
func Suite(ctx context.Context, name string, seed uint64) ([]*Config, error) {
	if name != "paper" {
		return nil, fault.Input("unknown suite %q; %s", name, suggest(name, Suites()))
	}
	var cases []*Config
	for _, name := range namesIn(".") {
		c, err := Load(name, nil)
		if err != nil {
			return nil, err
		}
		cases = append(cases, c)
	}
	return cases, nil
}
