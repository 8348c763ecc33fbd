// Command deepmod finds the differential equation behind few, noisy measurements.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/version"
)

const (
	exitFinished    = 0
	exitFailed      = 1
	exitBadInput    = 2
	exitInterrupted = 130
)

type commands struct {
	Train      trainCommand      `cmd:"" help:"Find the equation behind data files, or a config."`
	Inspect    inspectCommand    `cmd:"" help:"Show what is in data files, and how train would read them."`
	Simulate   simulateCommand   `cmd:"" help:"Integrate the equation of a run, or of a config."`
	Export     exportCommand     `cmd:"" help:"Write a run's equation as LaTeX or code, or its denoised fields as a table."`
	Select     selectCommand     `cmd:"" help:"Select the few columns of your own library that explain a target."`
	Reproduce  reproduceCommand  `cmd:"" help:"Make the papers' figures and tables again."`
	Bench      benchCommand      `cmd:"" help:"Measure recovery rates and speed on known equations."`
	Schema     schemaCommand     `cmd:"" help:"Print the JSON Schema of configs, for editors."`
	Completion completionCommand `cmd:"" help:"Print the script that completes deepmod's commands in a shell."`

	Version kong.VersionFlag `help:"Print the version."`
}

const description = `Find the differential equation behind few, noisy measurements.

  deepmod train ks          a built-in example
  deepmod train flow.csv    your data, with columns such as t, x and u`

// An environment is what the commands use of the world. Tests supply their own.
type environment struct {
	stdout, stderr io.Writer
	discover       func(context.Context, *dataset.Dataset, deepmod.Options) (*deepmod.Result, error)
}

func main() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		paceCollector(struct{}{})
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := run(ctx, os.Args[1:], &environment{os.Stdout, os.Stderr, deepmod.Discover})
	stop()
	os.Exit(status)
}

func run(ctx context.Context, args []string, env *environment) (status int) {
	err := execute(ctx, args, env)
	switch {
	case err == nil:
		return exitFinished
	case ctx.Err() != nil:
		env.say("deepmod: interrupted")
		return exitInterrupted
	}
	env.say("deepmod: %v", err)
	if errors.Is(err, deepmod.ErrInput) {
		return exitBadInput
	}
	return exitFailed
}

// newParser takes what to call in the place of os.Exit, after the help or the version.
func newParser(ctx context.Context, env *environment, exit func(int)) (*kong.Kong, error) {
	return kong.New(&commands{},
		kong.Name("deepmod"),
		kong.Description(description),
		kong.Vars{"version": "deepmod " + version.String()},
		kong.Writers(env.stdout, env.stderr),
		kong.Exit(exit),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(env),
		kong.WithHyphenPrefixedParameters(true), // so that a negative number gets its own message
	)
}

func execute(ctx context.Context, args []string, env *environment) error {
	helped := false
	parser, err := newParser(ctx, env, func(int) { helped = true })
	if err != nil {
		return err
	}
	if isCompleting(args) {
		return complete(parser.Model.Node, args, env)
	}
	command, err := parser.Parse(args)
	switch {
	case helped:
		return nil
	case err != nil:
		return fault.Input("%w; see deepmod --help", err)
	}
	// The readers, Gonum and the garbage collector take no number of threads but this.
	if threads := threadsOf(command); 0 < threads && threads < runtime.GOMAXPROCS(0) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
	}
	return command.Run()
}

// threadsOf returns the value of --threads, or 0.
func threadsOf(command *kong.Context) int {
	for _, flag := range command.Flags() {
		if flag.Name == "threads" {
			return int(flag.Target.Uint())
		}
	}
	return 0
}

// interruptible returns as soon as ctx ends, even if work is in a step that
// cannot stop, such as reading a large file. The process is about to exit.
func interruptible[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := work()
		done <- outcome{value, err}
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}
