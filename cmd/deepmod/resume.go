package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/internal/checkpoint"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/plainjson"
)

// unfinished lists the folders under runs/ whose names start so and that hold a checkpoint, the latest first.
func unfinished(prefix string) []string {
	entries, _ := os.ReadDir(runsFolder) // there may be none yet
	var folders []string
	saved := map[string]time.Time{}
	for _, entry := range entries {
		path := filepath.Join(runsFolder, entry.Name())
		if info, err := os.Stat(filepath.Join(path, checkpointName)); err == nil && strings.HasPrefix(entry.Name(), prefix) {
			folders, saved[path] = append(folders, path), info.ModTime()
		}
	}
	slices.SortFunc(folders, func(a, b string) int { return saved[b].Compare(saved[a]) })
	return folders
}

// storedOrigin returns that of the run to resume, for a command line that names no data. It sets c.Out.
func (c *trainCommand) storedOrigin() (origin deepmod.Origin, err error) {
	if c.Out == "" {
		folders := unfinished("")
		if len(folders) == 0 {
			return origin, fault.Input("there is no unfinished run under %s; name its folder with --out", runsFolder)
		}
		c.Out = folders[0]
	}
	header, err := checkpoint.ReadHeader(filepath.Join(c.Out, checkpointName))
	switch {
	case err == nil:
		if err := plainjson.Unmarshal(header.Origin, &origin, nil); err != nil {
			return origin, fault.Input("the checkpoint in %s is damaged: %w", c.Out, err)
		}
	case !errors.Is(err, fs.ErrNotExist):
		return origin, err
	case exists(c.Out, deepmod.ResultFile):
		result, err := deepmod.Load(c.Out)
		if err != nil {
			return origin, err
		}
		origin = result.Origin
	}
	if origin.Config == nil || origin.Config.Data.ReadsStandardInput() {
		return origin, fault.Input("%s holds no run that can find its data; repeat the whole command, with --resume", c.Out)
	}
	origin.Config.Name = origin.Name
	return origin, nil
}

// findFolder returns the latest unfinished run of the problem under runs/, and "" if none has its name.
func (p problem) findFolder() (string, error) {
	now, err := headerOf(p.options, p.data.Hash())
	if err != nil {
		return "", err
	}
	var refusal error
	for _, folder := range unfinished(folderLabel(p.name)) {
		old, err := checkpoint.ReadHeader(filepath.Join(folder, checkpointName))
		if err == nil && old.Change(now) == "" {
			return folder, nil
		}
		if err == nil {
			err = cannotResume(folder, old.Change(now))
		}
		refusal = cmp.Or(refusal, err)
	}
	return "", refusal
}

func cannotResume(folder, change string) error {
	return fault.Input("cannot resume the run in %s: %s; to start afresh, choose another folder with --out", folder, change)
}

// admit checks that the problem may use a folder. It returns the result, if it has been solved there already.
func (p problem) admit(env *environment, folder string, resume bool) (*deepmod.Result, error) {
	path := filepath.Join(folder, checkpointName)
	switch {
	case exists(path) && !resume:
		return nil, fault.Input("%s holds an unfinished run; add --resume, or choose another folder with --out", folder)
	case exists(path):
		old, err := checkpoint.ReadHeader(path)
		if err == nil {
			err = p.checkSame(folder, old)
		}
		if err == nil && checkpoint.HasWork(path) {
			env.say("Resuming the run in %s", folder)
		} else if err == nil {
			env.say("Resuming the run in %s from its start: it saved no training, or none that this build can use", folder)
		}
		return nil, err
	case resume && exists(folder, deepmod.ResultFile):
		return p.finished(folder)
	case exists(folder, deepmod.ResultFile):
		return nil, fault.Input("%s holds another run's result; choose another folder with --out", folder)
	}
	if i := slices.IndexFunc(outputs, func(name string) bool { return exists(folder, name) }); i >= 0 {
		return nil, fault.Input("%s holds %s, which a run would replace; choose another folder with --out", folder, outputs[i])
	}
	if resume {
		env.say("Starting in %s, which holds no earlier run", folder)
	}
	return nil, nil
}

func (p problem) checkSame(folder string, old checkpoint.Header) error {
	now, err := headerOf(p.options, p.data.Hash())
	if err == nil && old.Change(now) != "" {
		return cannotResume(folder, old.Change(now))
	}
	return err
}

// finished returns a folder's result, if it is the problem's.
func (p problem) finished(folder string) (*deepmod.Result, error) {
	result, err := deepmod.Load(folder)
	if err != nil {
		return nil, err
	}
	if result.Config == nil {
		return nil, cannotResume(folder, "its result has no config")
	}
	options, err := deepmod.OptionsFor(result.Config, p.data)
	if err != nil {
		return nil, cannotResume(folder, "its terms do not fit this data")
	}
	old, err := headerOf(options, result.DataHash)
	if err != nil {
		return nil, err
	}
	return result, p.checkSame(folder, old)
}

func headerOf(options deepmod.Options, dataHash string) (checkpoint.Header, error) {
	return checkpoint.NewHeader(dataHash, options.Seed, options, options.Origin)
}

// resumeLine spells the command that takes up the problem's run.
func (p problem) resumeLine(folder string) string {
	command := "deepmod train"
	if p.config.Data.ReadsStandardInput() {
		command = p.options.Origin.Command
	}
	return command + " --resume --out " + shellescape.Quote(folder)
}
