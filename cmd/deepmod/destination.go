package main

import (
	"os"
	"path/filepath"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// destination checks the value of --out before any work is done for it. It returns "" for standard output.
func destination(out string) (string, error) {
	if out == "" || out == "-" {
		return "", nil
	}
	if !isFolder(filepath.Dir(out)) {
		return "", fault.Input("cannot write %s: there is no folder %s", out, filepath.Dir(out))
	}
	if isFolder(out) {
		return "", fault.Input("--out %s is a folder; name a file", out)
	}
	return out, nil
}

// spare refuses an output that would replace one of the command's inputs.
func spare(out string, inputs ...string) error {
	target, err := os.Stat(out)
	for i := 0; err == nil && i < len(inputs); i++ {
		if input, err := os.Stat(inputs[i]); err == nil && os.SameFile(target, input) {
			return fault.Input("--out %s would replace a file that the command or its run depends on; choose another name", out)
		}
	}
	return nil
}

// spareRun refuses an output that would replace a file of a run, or the data that it was made from.
func spareRun(out, run string, result *deepmod.Result) error {
	files, folder := []string{run}, run
	if !isFolder(run) {
		folder = filepath.Dir(run)
	}
	for _, name := range outputs {
		files = append(files, filepath.Join(folder, name))
	}
	if result.Config != nil {
		for _, path := range result.Config.Data.Paths() {
			matches, _ := filepath.Glob(path) // a bad pattern matches nothing
			files = append(append(files, path), matches...)
			// Data that has moved is known only by its name.
			if named, _ := filepath.Match(filepath.Base(path), filepath.Base(out)); named && matches == nil {
				files = append(files, out)
			}
		}
	}
	return spare(out, files...)
}
