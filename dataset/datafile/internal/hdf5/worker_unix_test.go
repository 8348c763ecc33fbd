//go:build unix

package hdf5

import (
	"cmp"
	"context"
	"encoding/gob"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// A named pipe holds libhdf5 up until something opens its other end.
func TestASlowWorkerGoesOnAndAHungOneEndsWithItsParent(t *testing.T) {
	if _, err := readOrSkip(t, "../../testdata/grid.h5"); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	worker, stuck := exec.CommandContext(ctx, os.Args[0]), filepath.Join(t.TempDir(), "stuck.h5") //nolint:gosec // It is this test.
	worker.Env, _ = surroundings()
	input, inErr := worker.StdinPipe()
	output, outErr := worker.StdoutPipe()
	requests, answers := gob.NewEncoder(input), gob.NewDecoder(output)
	if err := cmp.Or(inErr, outErr, unix.Mkfifo(stuck, 0o600), worker.Start(), requests.Encode(candidates()), requests.Encode(request{Path: stuck})); err != nil {
		t.Fatal(err)
	}
	time.Sleep(2 * longRequest)
	var m message
	other, err := os.OpenFile(stuck, os.O_RDWR, 0) //nolint:gosec // The test made it.
	if err = cmp.Or(err, answers.Decode(&m), other.Close()); err != nil || m.Failure == "" {
		t.Fatal(m, err)
	}
	isReset := false
	if err := cmp.Or(requests.Encode(request{Close: true}), answers.Decode(&isReset), requests.Encode(request{Path: stuck}), input.Close()); err != nil || !isReset {
		t.Fatal(isReset, err)
	}
	if err := worker.Wait(); ctx.Err() != nil {
		t.Error("it had to be killed:", err)
	}
}
