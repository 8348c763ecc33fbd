package checkpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"sync"
	"time"

	"github.com/deepmod-go/deepmod/internal/atomicfile"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/plainjson"
)

// A Journal holds the results of costly steps, and saves them in the background.
// Several goroutines may use it at once.
type Journal struct {
	path   string
	header []byte
	stop   chan struct{}
	saving sync.WaitGroup

	mutex   sync.Mutex
	entries map[string][]byte
	met     map[string]int
	unsaved bool
}

// Open starts a checkpoint, or takes up one of the same run. It writes the file
// at once, so that a full disk shows before the work starts.
func Open(path string, header Header) (j *Journal, err error) {
	j = &Journal{path: path, stop: make(chan struct{}), entries: map[string][]byte{}, met: map[string]int{}, unsaved: true}
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		old, err := ReadHeader(path)
		if err != nil {
			return nil, err
		}
		if change := old.Change(header); change != "" {
			return nil, fault.Input("%s is another run's: %s", path, change)
		}
		if old.DataHash == header.DataHash {
			maps.Copy(j.entries, readWork(path))
		}
	}
	if j.header, err = plainjson.Line(header); err != nil {
		return nil, err
	}
	if err := j.Save(); err != nil {
		return nil, fault.Input("cannot save a checkpoint: %w", err)
	}
	j.saving.Go(j.keepSaving)
	return j, nil
}

// keepSaving saves once a second, or less often where that would take over a twentieth of the time.
func (j *Journal) keepSaving() {
	for pause := time.Second; ; {
		select {
		case <-j.stop:
			return
		case <-time.After(pause):
		}
		start := time.Now()
		_ = j.Save() // no reason to stop the work: the older file stands, and the next try may succeed
		pause = min(max(time.Second, 20*time.Since(start)), time.Minute)
	}
}

// Save writes the file, if there is anything new. Call it only after [Journal.Stop], as the file has one writer at a time.
func (j *Journal) Save() error {
	j.mutex.Lock()
	entries, unsaved := maps.Clone(j.entries), j.unsaved
	j.unsaved = false
	j.mutex.Unlock()
	if !unsaved {
		return nil
	}
	content, err := appendWork(j.header, entries)
	if err == nil {
		err = atomicfile.Write(j.path, content)
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.unsaved = j.unsaved || err != nil
	return err
}

// Stop ends the saving in the background.
func (j *Journal) Stop() {
	close(j.stop)
	j.saving.Wait()
}

// Begin returns what an earlier run saved of a step, or nil, and a function that replaces
// it. Steps with one fingerprint are told apart by their order.
func (j *Journal) Begin(fingerprint []byte) (saved []byte, save func([]byte)) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.met[string(fingerprint)]++
	key := fmt.Sprintf("%x %d", fingerprint, j.met[string(fingerprint)])
	return j.entries[key], func(entry []byte) {
		j.mutex.Lock()
		defer j.mutex.Unlock()
		j.entries[key], j.unsaved = entry, true
	}
}
