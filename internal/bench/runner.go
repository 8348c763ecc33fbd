package bench

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/configs"
	"github.com/deepmod-go/deepmod/dataset"
)

// A Run is the scored outcome of one discovery.
type Run struct {
	Case    string  `json:"case"`
	Noise   float64 `json:"noise"`
	Samples int     `json:"samples"`
	Seed    uint64  `json:"seed"`
	// Hash identifies the case's name and its resolved config, seed included.
	Hash    string `json:"hash"`
	Threads int    `json:"threads"`
	// Failure is the discovery's error, if it had one.
	Failure string `json:"failure,omitempty"`
	Score   Score  `json:"score"`
}

// A Runner carries out plans.
type Runner struct {
	// Discover is [deepmod.Discover], outside tests. It sees data and options only.
	Discover func(context.Context, *dataset.Dataset, deepmod.Options) (*deepmod.Result, error)
	// Jobs runs go side by side, each on Threads threads.
	Jobs, Threads int
	// Progress, if set, is called at the start and after each run, never concurrently.
	Progress func(done, total int, last string)
}

// A job is the trial at an index of the plan.
type job struct {
	index int
	clean record
}

// Run makes the plan's runs that the journal lacks, and sums all of them up. A
// discovery that fails is a miss, but bad input stops everything.
func (r Runner) Run(ctx context.Context, plan *Plan, journal *Journal) (*Summary, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	runs := make([]Run, len(plan.trials))
	var pending []int
	for i, t := range plan.trials {
		var finished bool
		if runs[i], finished = journal.finished[t.hash]; !finished {
			pending = append(pending, i)
		}
	}
	var mutex sync.Mutex
	done := len(runs) - len(pending)
	report := func(more int, last string) {
		mutex.Lock()
		defer mutex.Unlock()
		if done += more; r.Progress != nil && len(runs) > 0 {
			r.Progress(done, len(runs), last)
		}
	}
	report(0, "")

	jobs := make(chan job)
	var workers sync.WaitGroup
	for range min(max(r.Jobs, 1), len(pending)) {
		workers.Go(func() {
			for j := range jobs {
				var err error
				if runs[j.index], err = r.attempt(ctx, plan.trials[j.index], j.clean, journal); err != nil {
					stop(err)
					return
				}
				report(1, runs[j.index].Case)
			}
		})
	}
	dispatch(ctx, plan, pending, jobs)
	workers.Wait()
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	return summarise(plan, runs), nil
}

// dispatch holds one case's record at a time, so memory does not grow with the suite.
func dispatch(ctx context.Context, plan *Plan, pending []int, jobs chan<- job) {
	defer close(jobs)
	var source *configs.Config
	var clean record
	for _, index := range pending {
		if t := plan.trials[index]; t.source != source {
			source, clean = t.source, newRecord(ctx, t.source)
		}
		select {
		case jobs <- job{index, clean}:
		case <-ctx.Done():
			return
		}
	}
}

func (r Runner) attempt(ctx context.Context, t trial, clean record, journal *Journal) (Run, error) {
	data, options, err := prepare(t.config, clean)
	if err != nil {
		return Run{}, fmt.Errorf("%s: %w", t.config.Name, err)
	}
	options.Threads = r.Threads
	result, err := r.Discover(ctx, data, options)
	run := Run{
		Case: t.config.Name, Noise: t.config.Data.Noise, Samples: t.config.Data.Samples, Seed: t.config.Seed,
		Hash: t.hash, Threads: r.Threads,
	}
	switch {
	case err == nil:
		run.Score = Compare(result, t.truth, t.config.Expect)
	case ctx.Err() != nil || errors.Is(err, deepmod.ErrInput):
		return Run{}, fmt.Errorf("%s: %w", t.config.Name, err)
	default:
		run.Failure = err.Error()
	}
	return run, journal.add(run, t.truth, result)
}

func prepare(config *configs.Config, clean record) (*dataset.Dataset, deepmod.Options, error) {
	data, err := clean()
	if err == nil {
		data, err = config.Measure(data)
	}
	if err != nil {
		return nil, deepmod.Options{}, err
	}
	options, err := deepmod.OptionsFor(config, data)
	return data, options, err
}

// A record gives a case's clean data, which it simulates at most once.
type record func() (*dataset.Dataset, error)

func newRecord(ctx context.Context, config *configs.Config) record {
	return sync.OnceValues(func() (*dataset.Dataset, error) {
		clean, _, err := config.Clean(ctx)
		return clean, err
	})
}
