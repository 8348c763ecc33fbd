package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	barTicks  = 1000
	barWidth  = 20
	barMargin = barWidth + 12 // with the percentage and the spaces around it
	barPause  = 100 * time.Millisecond
)

// A meter shows progress: as a bar on a terminal, and otherwise as a plain line
// now and then. After an interrupt, updates may still arrive once it is closed.
type meter struct {
	out   io.Writer
	pause time.Duration
	bar   *progressbar.ProgressBar // nil without a terminal
	fd    int

	mutex  sync.Mutex
	shown  time.Time
	closed bool
}

// newMeter takes the least time between plain lines.
func newMeter(out io.Writer, linePause time.Duration) *meter {
	file, isFile := out.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return &meter{out: out, pause: linePause}
	}
	return &meter{out: out, pause: barPause, fd: int(file.Fd()), bar: progressbar.NewOptions(barTicks,
		progressbar.OptionSetWriter(out),
		progressbar.OptionSetWidth(barWidth),
		progressbar.OptionSetPredictTime(false),
		progressbar.OptionSetElapsedTime(false),
		progressbar.OptionShowDescriptionAtLineEnd(),
	)}
}

// update calls describe only when it shows something, so calling it often is cheap.
func (m *meter) update(fraction float64, describe func() string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.closed || time.Since(m.shown) < m.pause {
		return
	}
	m.shown = time.Now()
	// Progress that cannot be shown is no reason to stop the work.
	if m.bar == nil {
		_ = writeLines(m.out, fmt.Sprintf("%3.0f%%  %s", 100*fraction, describe()))
		return
	}
	// A full bar would stop drawing.
	_ = m.bar.Set(min(int(fraction*barTicks), barTicks-1))
	m.bar.Describe(m.fit(printable(describe())))
}

// fit cuts a description so that the bar stays on one line.
func (m *meter) fit(description string) string {
	columns, _, err := term.GetSize(m.fd)
	if err != nil || columns == 0 {
		columns = 80
	}
	if runes, room := []rune(description), max(columns-barMargin, 1); len(runes) > room {
		return string(runes[:room-1]) + "…"
	}
	return description
}

func (m *meter) close() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.closed = true
	if m.bar != nil {
		_ = m.bar.Clear()
	}
}
