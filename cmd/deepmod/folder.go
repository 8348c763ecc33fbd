package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/deepmod-go/deepmod/internal/fault"
)

const (
	runsFolder = "runs"
	resultName = "result.json"
	// partName is the result before it is whole. While it exists, a run holds the folder.
	partName = resultName + ".part"
)

// A folder is where a run keeps its files.
type folder struct {
	path    string
	created []string // the folders made for it, deepest first
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN_-]+`)

// openFolder makes sure that the chosen folder exists or, if none was chosen,
// makes a new one under runs/.
func openFolder(chosen, label string) (*folder, error) {
	if chosen != "" {
		f := &folder{path: chosen, created: missingFolders(chosen)}
		return f, f.check(os.MkdirAll(chosen, 0o777))
	}
	stem := fmt.Sprintf("%.40s-%s", unsafeInName.ReplaceAllString(label, "_"), time.Now().Format("20060102-150405"))
	path := filepath.Join(runsFolder, stem)
	for attempt := 2; ; attempt++ {
		f := &folder{path: path, created: missingFolders(path)}
		if err := os.MkdirAll(runsFolder, 0o777); err != nil {
			return f, f.check(err)
		}
		// Mkdir succeeds for only one of several runs that want the same name.
		if err := os.Mkdir(path, 0o777); !errors.Is(err, fs.ErrExist) {
			return f, f.check(err)
		}
		path = filepath.Join(runsFolder, fmt.Sprintf("%s-%d", stem, attempt))
	}
}

func missingFolders(path string) []string {
	var missing []string
	for path = filepath.Clean(path); path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(path); err == nil {
			break
		}
		missing = append(missing, path)
	}
	return missing
}

// check turns a failure to write in the folder into a message.
func (f *folder) check(err error) error {
	if err == nil {
		return nil
	}
	f.removeIfEmpty()
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fault.Input("cannot write to %s: %w; choose another folder with --out", f.path, err)
}

// removeIfEmpty takes back the folders made for a run that saved nothing.
func (f *folder) removeIfEmpty() {
	for _, path := range f.created {
		_ = os.Remove(path) // fails, as it should, if anything is inside
	}
}

// A resultFile is one run's sole right to write a folder's result.
type resultFile struct {
	path  string
	part  *os.File
	saved bool
}

// claimResult fails if another run has used the folder, or is using it.
func (f *folder) claimResult() (*resultFile, error) {
	partPath := filepath.Join(f.path, partName)
	part, err := os.OpenFile(partPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil, fault.Input("another run is using %s; choose another folder with --out, or delete %s if that run was killed", f.path, partPath)
	} else if err != nil {
		return nil, f.check(err)
	}
	// Checked second, so that no run can finish in between.
	r := &resultFile{path: filepath.Join(f.path, resultName), part: part}
	if _, err := os.Lstat(r.path); err == nil {
		r.release()
		return nil, fault.Input("%s holds another run's result; choose another folder with --out", f.path)
	}
	return r, nil
}

// save makes the result appear whole or not at all.
func (r *resultFile) save(content []byte) error {
	_, err := r.part.Write(content)
	if err := cmp.Or(err, r.part.Sync(), r.part.Close()); err != nil {
		return err
	}
	err = os.Rename(r.part.Name(), r.path)
	r.saved = err == nil
	return err
}

// release gives the folder up, unless the result was saved.
func (r *resultFile) release() {
	if !r.saved {
		_ = r.part.Close()
		_ = os.Remove(r.part.Name())
	}
}
