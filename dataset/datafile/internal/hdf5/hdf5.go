// Package hdf5 reads HDF5 files, which NetCDF-4 and MAT 7.3 files are too, through
// libhdf5. The library is loaded at run time, so building needs no C compiler.
//
// libhdf5 can crash or hang on a damaged file. So it only ever runs in a second
// copy of this program, which [Read] starts and which this package's init takes over.
package hdf5

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
)

// Magic starts an HDF5 file that has no user block.
const Magic = "\x89HDF\r\n\x1a\n"

const (
	// workerVariable holds the file's path, in the environment of the second copy.
	workerVariable = "DEEPMOD_HDF5_WORKER"
	// LibraryVariable lets a user say where libhdf5 is.
	LibraryVariable = "DEEPMOD_LIBHDF5"
)

// ErrNoLibrary says what to install.
var ErrNoLibrary = errors.New("reading HDF5 (and so NetCDF-4 and MAT 7.3) needs libhdf5 1.10 or later; install it with " +
	"`apt install libhdf5-dev`, `brew install hdf5` or `conda install -c conda-forge hdf5`, or set " + LibraryVariable + " to its file")

// A message carries a variable or, at the end, the outcome. Errors travel as text.
type message struct {
	Variable        array.Variable
	Unusable        string
	Last, NoLibrary bool
	Failure         string
}

func init() {
	path := os.Getenv(workerVariable)
	if path == "" {
		return
	}
	go func() { // The pipe closes if the first copy ends.
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	if serve(path, os.Stdout) != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

func serve(path string, to io.Writer) error {
	encoder := gob.NewEncoder(to)
	lib, err := loadLibrary()
	if err != nil {
		return encoder.Encode(message{Last: true, NoLibrary: true})
	}
	variables, err := lib.readFile(path)
	if err != nil {
		return encoder.Encode(message{Last: true, Failure: err.Error()})
	}
	for _, v := range variables {
		m := message{Variable: v}
		if v.Unusable != nil {
			m.Variable.Unusable, m.Unusable = nil, v.Unusable.Error()
		}
		if err := encoder.Encode(m); err != nil {
			return err
		}
	}
	return encoder.Encode(message{Last: true})
}

// Read lists the datasets of a file, with each group, cell and struct replaced by its members.
func Read(path string) ([]array.Variable, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot start the HDF5 reader: %w", err)
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	// A megabyte can unpack to a gigabyte.
	timeLimit := min(15*time.Second+time.Duration(info.Size()/50_000)*time.Second, 5*time.Minute)
	ctx, stop := context.WithTimeout(context.Background(), timeLimit)
	defer stop()
	worker := exec.CommandContext(ctx, self)
	// A lock cannot be had on some network drives, and reading needs none.
	worker.Env = append(os.Environ(), workerVariable+"="+path, "HDF5_USE_FILE_LOCKING=FALSE")
	_, inErr := worker.StdinPipe()
	output, outErr := worker.StdoutPipe()
	if err := cmp.Or(inErr, outErr, worker.Start()); err != nil {
		return nil, fmt.Errorf("cannot start the HDF5 reader: %w", err)
	}
	variables, err := receive(output)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = fmt.Errorf("libhdf5 did not finish within %v; the file is probably damaged", timeLimit)
	}
	stop()
	_ = worker.Wait() // its messages have said all
	return variables, err
}

func receive(from io.Reader) ([]array.Variable, error) {
	var variables []array.Variable
	for decoder := gob.NewDecoder(bufio.NewReader(from)); ; {
		var m message
		switch err := decoder.Decode(&m); {
		case err != nil:
			return nil, errors.New("libhdf5 crashed; the file is probably damaged")
		case m.NoLibrary:
			return nil, ErrNoLibrary
		case m.Failure != "":
			return nil, errors.New(m.Failure)
		case m.Last:
			return variables, nil
		case m.Unusable != "":
			m.Variable.Unusable = errors.New(m.Unusable)
		}
		variables = append(variables, m.Variable)
	}
}
