package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/dataset/datafile"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/shard"
)

// A batchEntry is one input of a batch, with its result or its error.
type batchEntry struct {
	Input  string          `json:"input"`
	Folder string          `json:"folder"`
	Result *deepmod.Result `json:"result,omitempty"`
	Error  string          `json:"error,omitempty"`
}

// runEach makes a run of each input that the folder lacks, and shows a table of all. One that fails does not stop the others.
func (c *trainCommand) runEach(ctx context.Context, env *environment) error {
	inputs, config := slices.Compact(slices.Sorted(slices.Values(c.Inputs))), ""
	if files := slices.DeleteFunc(slices.Clone(inputs), isConfig); len(files) > 0 && len(files) == len(inputs)-1 {
		inputs, config = files, inputs[slices.IndexFunc(inputs, isConfig)]
	}
	if len(inputs) == 0 || slices.Contains(inputs, datafile.StandardInput) {
		return fault.Input("--each needs data files or configs, and does not take standard input")
	}
	part, shared, err := c.openShared(env, c.Out, "batch")
	if err != nil {
		return err
	}
	defer shared.removeIfEmpty()
	entries := shard.Of(part, planBatch(shared.path, inputs))
	var failure error
	failures := 0
	for i := range entries {
		e := &entries[i]
		one := trainCommand{Inputs: []string{e.Input}, Out: e.Folder, Resume: true, Seed: c.Seed, Threads: c.Threads, Set: c.Set, inBatch: true}
		if config != "" {
			one.Inputs, one.Set = []string{config}, append(slices.Clone(c.Set), "data.file="+strconv.Quote(e.Input))
		}
		env.say("[%d of %d] %s", i+1, len(entries), e.Input)
		if e.Result, err = one.runOne(ctx, env); ctx.Err() != nil {
			env.say("To finish this batch, run the same command with --out %s", shared.path)
			return ctx.Err()
		} else if err != nil {
			e.Error, failure, failures = err.Error(), cmp.Or(failure, err), failures+1
		}
	}
	if err := env.show(entries, describeBatch(entries), c.JSON); err != nil || failure == nil {
		return err
	}
	return fmt.Errorf("%d of %d runs failed; the first: %w", failures, len(entries), failure)
}

// planBatch names each input's folder after it. Inputs with one name get a mark of their paths.
func planBatch(folder string, inputs []string) []batchEntry {
	name := func(input string) string { return unsafeInName.ReplaceAllString(datafile.Stem(input), "_") }
	uses := map[string]int{}
	for _, input := range inputs {
		uses[strings.ToLower(name(input))]++
	}
	entries := make([]batchEntry, len(inputs))
	for i, input := range inputs {
		own := name(input)
		if own == "" || uses[strings.ToLower(own)] > 1 {
			own += fmt.Sprintf("-%.4x", sha256.Sum256([]byte(input)))
		}
		entries[i] = batchEntry{Input: input, Folder: filepath.Join(folder, own)}
	}
	return entries
}

func describeBatch(entries []batchEntry) (lines []string) {
	width := 0
	for _, e := range entries {
		width = max(width, len([]rune(e.Input)))
	}
	for _, e := range entries {
		verdict, text := "failed", e.Error
		if e.Result != nil {
			verdict, text = string(e.Result.Verdict), joinEquations(e.Result.Equations)
		}
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%-*s  %-9s  %s", width, e.Input, verdict, text)))
	}
	return lines
}
