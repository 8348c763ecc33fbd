package reproduce

import (
	"context"
	"encoding/json/v2"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/deepmod-go/deepmod/internal/atomicfile"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/plainjson"
)

// format is the version of a report's file.
const format = 1

// A stored report has the settings that decide it. Until it is made, it only claims its figure's name.
type stored struct {
	storedSettings
	Report *Report `json:"report"`
}

type storedSettings struct {
	Format  int    `json:"format"`
	Seed    uint64 `json:"seed"`
	Seeds   int    `json:"seeds"`
	Authors bool   `json:"authors"`
}

func (l *Lab) storedSettings() storedSettings {
	return storedSettings{format, l.Seed, l.Seeds, l.Authors != ""}
}

func (l *Lab) storedPath(name string) string { return filepath.Join(l.Folder, name+".json") }

// load returns the folder's report of a name, or nil. Files of that name from other settings are an error.
func (l *Lab) load(name string) (*Report, error) {
	// The figure is looked for first, since another shard writes it second.
	_, err := os.Lstat(l.figurePath(name))
	hasFigure := err == nil
	text, err := os.ReadFile(l.storedPath(name))
	var s stored
	switch {
	case errors.Is(err, fs.ErrNotExist) && !hasFigure:
		return nil, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, fault.Input("%s is another run's figure; choose another folder with --out", l.figurePath(name))
	case err != nil:
		return nil, fault.Input("%w", err)
	case json.Unmarshal(text, &s) != nil || s.storedSettings != l.storedSettings():
		return nil, fault.Input("%s is of a run with other settings; choose another folder with --out", l.storedPath(name))
	case s.Report == nil || s.Report.Figure == "":
		return s.Report, nil
	case !hasFigure: // it was lost, and is made again
		return nil, nil
	}
	s.Report.Figure = l.figurePath(name)
	return s.Report, nil
}

func (l *Lab) store(name string, r *Report) error {
	text, err := plainjson.Indented(stored{l.storedSettings(), r})
	if err != nil {
		return err
	}
	return atomicfile.Write(l.storedPath(name), text)
}

// Obtain is [Lab.Make], unless the folder has the report already. One process at a time may call it for a name.
func (l *Lab) Obtain(ctx context.Context, name string) (Report, error) {
	if r, err := l.load(name); err != nil {
		return Report{}, err
	} else if r != nil {
		return *r, nil
	}
	if err := l.store(name, nil); err != nil {
		return Report{}, err
	}
	_ = os.Remove(l.figurePath(name)) // a killed run's, if there is one
	r, err := l.Make(ctx, name)
	if err != nil {
		return r, err
	}
	return r, l.store(name, &r)
}
