package bench

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/plainjson"
	"github.com/deepmod-go/deepmod/internal/shard"
)

// journalName is the journal's file in a benchmark's folder.
const journalName = "runs.jsonl"

// A Journal is a file with a line for each run that has ended.
type Journal struct {
	finished map[string]Run // by hash, as they were at opening

	mutex sync.Mutex
	file  *os.File
	torn  bool // the file ends in the middle of a line
}

type entry struct {
	Format int `json:"format"`
	Run
	Truth  []equation.Equation `json:"truth"`
	Result *deepmod.Result     `json:"result"`
}

// OpenJournal opens a shard's journal in a folder, or starts one. It knows the runs in every journal there.
func OpenJournal(dir string, part shard.Shard) (*Journal, error) {
	own := journalName
	if !part.IsWhole() {
		// Appending from several machines to one file is not safe.
		own = fmt.Sprintf("runs-%d-of-%d.jsonl", part.Index+1, part.Count)
	}
	j := &Journal{finished: map[string]Run{}}
	names, _ := fs.Glob(os.DirFS(dir), "runs*.jsonl") // the pattern is sound
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // a shard removes one that stays empty
			return nil, err
		}
		j.torn = j.torn || name == own && len(text) > 0 && text[len(text)-1] != '\n'
		for line := range bytes.Lines(text) {
			// A run whose line was torn by a kill, or that failed, is made again.
			var run Run
			if json.Unmarshal(line, &run) == nil && run.Failure == "" {
				j.finished[run.Hash] = run
			}
		}
	}
	var err error
	j.file, err = os.OpenFile(filepath.Join(dir, own), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	return j, err
}

func (j *Journal) add(run Run, truth []equation.Equation, result *deepmod.Result) error {
	line, err := plainjson.Line(entry{Format, run, truth, result})
	if err != nil {
		return err
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.torn {
		line = append([]byte("\n"), line...)
	}
	_, err = j.file.Write(line)
	j.torn = err != nil
	return err
}

// Close closes the journal, and removes it if it is empty.
func (j *Journal) Close() error {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	info, err := j.file.Stat()
	if err := errors.Join(err, j.file.Close()); err != nil || info.Size() > 0 {
		return err
	}
	_ = os.Remove(j.file.Name()) // the same shard, run twice, may have done so
	return nil
}
