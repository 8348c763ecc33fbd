// Package hdf5 reads HDF5 files, which NetCDF-4 and MAT 7.3 files are too, through
// libhdf5. The library is loaded at run time, so building needs no C compiler.
//
// libhdf5 can crash or hang on a damaged file. So it only ever runs in a second
// copy of this program, which [Open] starts and which this package's init takes over.
package hdf5

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
)

// Magic starts an HDF5 file that has no user block.
const Magic = "\x89HDF\r\n\x1a\n"

// LibraryVariable lets a user say where libhdf5 is.
const LibraryVariable = "DEEPMOD_LIBHDF5"

// ErrNoLibrary says what to install.
var ErrNoLibrary = errors.New("reading HDF5 (and so NetCDF-4 and MAT 7.3) needs libhdf5 1.10 or later; install it with " +
	"`apt install libhdf5-dev`, `brew install hdf5` or `conda install -c conda-forge hdf5`, or set " + LibraryVariable + " to its file")

var (
	errCrashed    = errors.New("libhdf5 crashed; the file is probably damaged")
	errUnreadable = errors.New("the data is damaged, or compressed by a filter that libhdf5 lacks")
)

// A File is open in a second copy of the program.
type File struct {
	// Variables lists the datasets, with each group, cell and struct replaced by
	// its members. The large ones can be loaded until the file is closed.
	Variables []array.Variable

	plain     *os.File
	budget    array.Budget
	timeLimit time.Duration
	deadline  *time.Timer
	isLate    atomic.Bool

	turn   sync.Mutex
	worker *process
	// isSuspect is set by any failure, after which the worker gets no other file.
	isSuspect bool
	// isNeeded is set if some variable is read through the worker. Otherwise that is reset while the file is in use.
	isNeeded bool
}

// Open lists what a file holds.
func Open(path string) (*File, error) {
	if worker := idleProcess(); worker != nil {
		// An earlier file may be to blame for a crash.
		if f, err := openIn(worker, path); !errors.Is(err, errCrashed) {
			return f, err
		}
	}
	worker, err := startProcess()
	if err != nil {
		return nil, err
	}
	return openIn(worker, path)
}

func openIn(worker *process, path string) (*File, error) {
	info, err := os.Stat(path)
	f := &File{worker: worker}
	if err == nil {
		f.plain, err = os.Open(path) //nolint:gosec // The user names the file.
	}
	if err != nil {
		worker.rest()
		return nil, err
	}
	// A megabyte can unpack to a gigabyte.
	f.timeLimit = min(15*time.Second+time.Duration(info.Size()/50_000)*time.Second, 5*time.Minute)
	f.deadline = time.AfterFunc(f.timeLimit, func() {
		f.isLate.Store(true)
		worker.kill()
	})
	if err := f.list(path); err != nil {
		f.isSuspect = true
		f.Close()
		return nil, err
	}
	if !f.isNeeded {
		f.reset()
	}
	return f, nil
}

// Close resets libhdf5 for another file or, after any failure, ends its process.
func (f *File) Close() {
	if f.worker == nil {
		return
	}
	if f.isNeeded {
		f.reset()
	}
	isReset := false
	if !f.isSuspect {
		_ = f.worker.answers.Decode(&isReset) // which then stays false
	}
	if f.deadline.Stop() && isReset {
		f.worker.rest()
	} else {
		f.worker.end()
	}
	f.worker, _ = nil, f.plain.Close() // it was only read
}

// reset leaves the answer for Close to read.
func (f *File) reset() {
	f.isSuspect = f.isSuspect || f.worker.requests.Encode(request{Close: true}) != nil
}

// ended says why the worker no longer answers.
func (f *File) ended() error {
	if f.isLate.Load() {
		return fmt.Errorf("libhdf5 did not finish within %v; the file is probably damaged", f.timeLimit)
	}
	return errCrashed
}

// ask has the worker read a box, or some chunks. room makes room for each, given its length.
func (f *File) ask(r request, room func(length int) []byte) (err error) {
	f.turn.Lock()
	defer f.turn.Unlock()
	defer func() { f.isSuspect = f.isSuspect || err != nil }()
	if f.worker == nil {
		return os.ErrClosed
	} else if f.worker.requests.Encode(r) != nil {
		return f.ended()
	}
	for range r.Starts {
		var length int
		if f.worker.answers.Decode(&length) != nil {
			return f.ended()
		} else if length <= 0 {
			err = errUnreadable
		} else if n, _ := io.ReadFull(f.worker.output, room(length)); n != length {
			f.worker.kill()
			return f.ended()
		}
	}
	return err
}

func (f *File) list(path string) error {
	if f.worker.requests.Encode(request{Path: path}) != nil {
		return f.ended()
	}
	for {
		var m message
		switch err := f.worker.answers.Decode(&m); {
		case err != nil:
			return f.ended()
		case m.NoLibrary:
			return ErrNoLibrary
		case m.Failure != "":
			return errors.New(m.Failure)
		case m.Last:
			return nil
		case m.Unusable != "":
			m.Variable.Unusable = errors.New(m.Unusable)
		case m.Deferred != nil:
			if m.Variable, err = m.Deferred.variable(m.Variable, f); err != nil {
				return err
			}
		}
		f.Variables = append(f.Variables, m.Variable)
	}
}
