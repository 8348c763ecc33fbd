package bench

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/plainjson"
)

// JournalName is the journal's file in a benchmark's folder.
const JournalName = "runs.jsonl"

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

// OpenJournal opens the journal in a folder, or starts one.
func OpenJournal(dir string) (*Journal, error) {
	file, err := os.OpenFile(filepath.Join(dir, JournalName), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	j := &Journal{finished: map[string]Run{}, file: file, torn: len(text) > 0 && text[len(text)-1] != '\n'}
	for line := range bytes.Lines(text) {
		// A run whose line was torn by a kill, or that failed, is made again.
		var run Run
		if json.Unmarshal(line, &run) == nil && run.Failure == "" {
			j.finished[run.Hash] = run
		}
	}
	return j, nil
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
	return os.Remove(j.file.Name())
}
