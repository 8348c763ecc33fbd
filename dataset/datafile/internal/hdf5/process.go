package hdf5

import (
	"bufio"
	"cmp"
	"encoding/gob"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync/atomic"
	"time"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/pipe"
)

// A process is a second copy of the program, as the first sees it.
type process struct {
	command  *exec.Cmd
	requests *gob.Encoder
	answers  *gob.Decoder
	output   *bufio.Reader
}

// idle waits a moment for another file, because starting takes ten times as long as reading a small one.
var idle atomic.Pointer[process]

// surroundings has no folder if that has been removed.
func surroundings() (environment []string, folder string) {
	folder, _ = os.Getwd()
	// A lock cannot be had on some network drives, and reading needs none.
	return append(os.Environ(), workerVariable+"=1", "HDF5_USE_FILE_LOCKING=FALSE"), folder
}

func startProcess() (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot start the HDF5 reader: %w", err)
	}
	command := exec.Command(self) //nolint:gosec,noctx // It is this program, and its file's deadline ends it.
	command.Env, command.Dir = surroundings()
	input, inErr := command.StdinPipe()
	output, outErr := command.StdoutPipe()
	if err = cmp.Or(inErr, outErr, command.Start()); err != nil {
		return nil, fmt.Errorf("cannot start the HDF5 reader: %w", err)
	}
	pipe.Widen(output)
	requests, buffered := gob.NewEncoder(input), bufio.NewReader(output)
	_ = requests.Encode(candidates()) // which are found while it starts; a failure shows at the next request
	return &process{command: command, requests: requests, answers: gob.NewDecoder(buffered), output: buffered}, nil
}

// idleProcess returns nil if there is none that a new one would be like.
func idleProcess() *process {
	p := idle.Swap(nil)
	if environment, folder := surroundings(); p != nil && (p.command.Dir != folder || !slices.Equal(p.command.Env, environment)) {
		p.end()
		return nil
	}
	return p
}

// rest keeps the process for a second, unless another is idle already.
func (p *process) rest() {
	resting := *p // so that an earlier rest's timer does not know it
	if !idle.CompareAndSwap(nil, &resting) {
		p.end()
		return
	}
	time.AfterFunc(time.Second, func() {
		if idle.CompareAndSwap(&resting, nil) {
			resting.end()
		}
	})
}

func (p *process) kill() { _ = p.command.Process.Kill() } // it may have ended

func (p *process) end() {
	p.kill()
	_ = p.command.Wait() // its answers have said all
}
