// Package bench measures how often, how well and how fast equations are found,
// over seeds, noise levels and sample counts. A case is a config and nothing else.
package bench

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/deepmod-go/deepmod/configs"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/shard"
)

const maxSeeds = 100_000

// A Spec says which runs to make.
type Spec struct {
	// Sources are suites, built-in configs and config files.
	Sources []string
	// Only, if set, keeps the cases that it names.
	Only []string
	// Sets are applied to every case, as KEY=VALUE.
	Sets      []string
	Seeds     int
	FirstSeed uint64
	// Noise and Samples are crossed with each other. Empty means each case's own.
	Noise   []float64
	Samples []int
}

// A Plan lists runs, case by case.
type Plan struct{ trials []trial }

// Shard returns a part of the plan. Dealing the runs out in turn spreads the slow cases.
func (p *Plan) Shard(part shard.Shard) *Plan { return &Plan{shard.Of(part, p.trials)} }

// A trial is a run that has not been made.
type trial struct {
	config *configs.Config
	truth  []equation.Equation
	row    string
	hash   string
	source *configs.Config // the case's config, which all its trials share
}

// Plan resolves the cases and lists their runs.
func (s Spec) Plan(ctx context.Context) (*Plan, error) {
	if s.Seeds < 1 || s.Seeds > maxSeeds {
		return nil, fault.Input("--seeds must be from 1 to %d", maxSeeds)
	}
	cases, err := s.cases(ctx)
	if err != nil {
		return nil, err
	}
	plan := &Plan{}
	planned := map[string]bool{} // a case may be in two suites
	for _, c := range cases {
		for _, config := range s.variations(c) {
			hash, err := hashOf(config)
			if err != nil {
				return nil, err
			}
			if !planned[hash] {
				planned[hash] = true
				plan.trials = append(plan.trials, trial{config: config, truth: c.truth, row: c.row, hash: hash, source: c.config})
			}
		}
	}
	return plan, nil
}

func (s Spec) variations(c testCase) []*configs.Config {
	var all []*configs.Config
	for _, noise := range orOwn(s.Noise, c.config.Data.Noise) {
		for _, samples := range orOwn(s.Samples, c.config.Data.Samples) {
			for _, seed := range c.seeds {
				config := *c.config
				config.Data.Noise, config.Data.Samples, config.Seed = noise, samples, seed
				all = append(all, &config)
			}
		}
	}
	return all
}

func orOwn[T any](given []T, own T) []T {
	if len(given) == 0 {
		return []T{own}
	}
	return given
}

func hashOf(config *configs.Config) (string, error) {
	text, err := config.YAML()
	sum := sha256.Sum256(slices.Concat([]byte(config.Name+"\n"), text))
	return hex.EncodeToString(sum[:12]), err
}
