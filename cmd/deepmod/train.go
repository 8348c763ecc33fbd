package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/configs"
	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/dataset/datafile"
	"github.com/deepmod-go/deepmod/internal/atomicfile"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/plainjson"
	"github.com/deepmod-go/deepmod/internal/report"
)

type trainCommand struct {
	Inputs  []string `arg:"" optional:"" name:"input" help:"Data files, - for standard input, a YAML config, or a built-in config's name."`
	JSON    bool     `help:"Print the result as JSON."`
	Out     string   `placeholder:"DIR" help:"The run's folder (default: a new one under runs/)."`
	Resume  bool     `help:"Take up the unfinished run in --out, or the latest under runs/."`
	Seed    *uint64  `placeholder:"N" help:"The random seed (default: the config's, or 0)."`
	Threads uint16   `placeholder:"N" help:"The most cores to use (default: all). The result is the same."`
	Set     []string `sep:"none" placeholder:"KEY=VALUE" help:"Set a config key to a YAML value. May be repeated."`
	Each    bool     `help:"Make a run of each input, and print a table. One config among data files serves them all."`
	shardFlag

	inBatch bool
}

// Help is shown by train --help.
func (*trainCommand) Help() string {
	return `A table needs a row for each sample and a header such as t,x,u; deepmod inspect shows how a file would be read. The paper's cases are built in: ks, burgers, kdv and newell-whitehead.

Examples:

  deepmod train ks
  deepmod train flow.csv --json
  deepmod train u.npy x.npy t.npy --set 'data.axes=[x,t]'
  deepmod train assay.csv --set data.time=Hour --set 'data.fields=[Density]'
  deepmod train grid.mat --set derivatives=weak
  deepmod train burgers --set data.noise=0.1 --seed 3
  deepmod train --resume
  deepmod train --each plates/*.csv --out runs/plates

The verdict is found, ambiguous or none. The exit status is 0 with any verdict, 2 for bad input, 1 for another failure, and 130 if interrupted.`
}

// Run finds the equation, saves the result and shows it.
func (c *trainCommand) Run(ctx context.Context, env *environment) error {
	switch {
	case c.Each:
		return c.runEach(ctx, env)
	case c.Shard != nil:
		return fault.Input("--shard splits a batch of runs, so it needs --each")
	}
	_, err := c.runOne(ctx, env)
	return err
}

// runOne may return a result with an error, if that could not be saved.
func (c *trainCommand) runOne(ctx context.Context, env *environment) (*deepmod.Result, error) {
	p, err := interruptible(ctx, func() (problem, error) { return c.load(ctx) })
	if err == nil && c.Resume && c.Out == "" {
		c.Out, err = p.findFolder()
	}
	if err != nil {
		return nil, err
	}
	folder, err := openFolder(c.Out, p.name)
	if err != nil {
		return nil, err
	}
	defer folder.removeIfEmpty()
	var unlock func()
	if c.inBatch {
		unlock, err = folder.awaitLock(ctx, env, lockName)
	} else {
		unlock, err = folder.lock(lockName)
	}
	if err != nil {
		return nil, err
	}
	defer unlock()
	if result, err := p.admit(env, folder.path, c.Resume); err != nil {
		return nil, err
	} else if result != nil {
		env.say("The run in %s has finished already", folder.path)
		return result, c.show(env, result)
	}

	p.options.Checkpoint = filepath.Join(folder.path, checkpointName)
	isNew := !exists(p.options.Checkpoint)
	result, history, err := p.solve(ctx, env)
	if err == nil {
		err = c.deliver(env, folder.path, p, result, history)
	}
	// The checkpoint stays while a resumed run could do better, as it cannot after a failed search.
	if err == nil || result == nil && ctx.Err() == nil && isNew {
		_ = os.Remove(p.options.Checkpoint) // if it stays, --resume only repeats the run
	} else if exists(p.options.Checkpoint) {
		env.say("To finish this run: %s", p.resumeLine(folder.path))
	}
	return result, err
}

func (c *trainCommand) show(env *environment, result *deepmod.Result) error {
	if c.inBatch {
		return nil
	}
	return env.show(result, describeResult(result), c.JSON)
}

// deliver saves and shows a result. Neither a failed save nor a closed pipe may cost the other copy.
func (c *trainCommand) deliver(env *environment, folder string, p problem, result *deepmod.Result, history []deepmod.Progress) error {
	path := filepath.Join(folder, deepmod.ResultFile)
	encoded, saveErr := plainjson.Indented(result)
	if saveErr == nil {
		saveErr = atomicfile.Write(path, encoded)
	}
	showErr := c.show(env, result)
	if saveErr != nil {
		return fmt.Errorf("the result was not saved: %w", saveErr)
	}
	env.say("Saved in %s", path)
	// The fields of a large grid keep the disk busy for as long as the report takes.
	saved := make(chan error, 1)
	go func() { saved <- saveFields(folder, result) }()
	reportErr := saveReport(folder, p, result, history)
	fieldsErr := <-saved
	if reportErr == nil {
		env.say("Report: %s", filepath.Join(folder, report.PageName))
	}
	return cmp.Or(showErr, fieldsErr, reportErr)
}

// A problem is a discovery that is ready to start.
type problem struct {
	name    string
	config  *configs.Config
	data    *dataset.Dataset
	notes   []string
	options deepmod.Options
}

// origin returns the config that the command line names or, with --resume alone, the stored one.
func (c *trainCommand) origin() (origin deepmod.Origin, err error) {
	if len(c.Inputs) == 1 && (exists(c.Inputs[0], checkpointName) || exists(c.Inputs[0], deepmod.ResultFile)) {
		if c.Resume && c.Out == "" {
			c.Out, c.Inputs = c.Inputs[0], nil
		} else if !isConfig(c.Inputs[0]) {
			return origin, fault.Input("%s is a run's folder; to take it up, add --resume and leave out --out", c.Inputs[0])
		}
	}
	switch isBare := len(c.Inputs) == 0 && len(c.Set) == 0; {
	case isBare && c.Resume:
		return c.storedOrigin()
	case isBare:
		return origin, fault.Input("train needs data files or a config; try deepmod train ks")
	}
	if origin.Config, err = loadConfig(c.Inputs, c.Set); err != nil {
		return origin, err
	}
	origin.Command = c.line()
	origin.Directory, err = os.Getwd()
	return origin, err
}

func (c *trainCommand) load(ctx context.Context) (problem, error) {
	origin, err := c.origin()
	if err != nil {
		return problem{}, err
	}
	config := origin.Config
	if c.Seed != nil {
		config.Seed = *c.Seed
	}
	p := problem{name: config.Name, config: config}
	if p.data, p.notes, err = config.Dataset(ctx); err != nil {
		return problem{}, err
	}
	if d := config.Data; d.Simulate != nil || d.Noise > 0 || d.Samples > 0 || len(d.Window)+len(d.Exclude) > 0 {
		note := fmt.Sprintf("%s: using %d samples of %s over %s", p.name, p.data.Count(0), strings.Join(p.data.Fields, ", "), strings.Join(p.data.Coordinates, ", "))
		if d.Noise > 0 {
			note += fmt.Sprintf(", with %.4g%% noise added", 100*d.Noise)
		}
		p.notes = append(p.notes, note)
	}
	if p.options, err = deepmod.OptionsFor(config, p.data); err != nil {
		return problem{}, err
	}
	if origin.Reading != nil { // a resumed run's, with the paths as they were typed
		p.notes = origin.Reading
	}
	origin.Name, origin.Config, origin.Reading = p.name, p.options.Origin.Config, p.notes
	p.options.Threads, p.options.Origin = int(c.Threads), origin
	return p, nil
}

// line spells the command with the flags that decide its result.
func (c *trainCommand) line() string {
	words := append([]string{"deepmod", "train"}, c.Inputs...)
	for _, set := range c.Set {
		words = append(words, "--set", set)
	}
	if c.Seed != nil {
		words = append(words, "--seed", strconv.FormatUint(*c.Seed, 10))
	}
	return shellescape.QuoteCommand(words)
}

// loadConfig takes data files, or one config.
func loadConfig(inputs, sets []string) (*configs.Config, error) {
	switch {
	case !slices.ContainsFunc(inputs, isConfig):
		return configs.ForFiles(inputs, sets)
	case len(inputs) > 1:
		return nil, fault.Input("%s is not a data file; give one config, or data files alone", inputs[slices.IndexFunc(inputs, isConfig)])
	}
	return configs.Load(inputs[0], sets)
}

func isConfig(input string) bool {
	switch strings.ToLower(filepath.Ext(input)) {
	case ".yaml", ".yml":
		return true
	case "":
		// A bare word that is no file is a built-in's name, perhaps mistyped.
		_, err := os.Stat(input)
		return slices.Contains(configs.Names(), input) || err != nil && input == filepath.Base(input) && input != datafile.StandardInput
	}
	return false
}

func (p problem) solve(ctx context.Context, env *environment) (*deepmod.Result, []deepmod.Progress, error) {
	for _, note := range p.notes {
		env.say("%s", note)
	}
	meter := newMeter(env.stderr, 2*time.Second)
	defer meter.close()
	var history []deepmod.Progress
	p.options.Progress = func(progress deepmod.Progress) {
		history = append(history, progress)
		meter.update(progress.Fraction, func() string { return describeProgress(progress) })
	}
	result, err := interruptible(ctx, func() (*deepmod.Result, error) { return env.discover(ctx, p.data, p.options) })
	if err != nil {
		return nil, nil, err
	}
	return result, history, nil
}
