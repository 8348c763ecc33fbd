// Package gpu deals the kernels of a network's step out over a card's threads, which give the same bits as the processor.
package gpu

import (
	_ "embed" // for the kernels
	"math"
)

// Kernels is their text in PTX, which internal/kernel/gen writes.
//
//go:embed kernels.ptx
var Kernels string

// A Card is a GPU that has loaded the kernels.
type Card interface {
	// NewQueue sets some zeros aside, on the card and here.
	NewQueue(numbers int) (Queue, error)
}

// A Queue is some memory on a card, and a way to work on it. One goroutine uses it at a time.
type Queue interface {
	// Mirror is as much memory here. A place on the card is named by the same place in it, in bytes.
	Mirror() []float32
	// Record returns a function that does in order what a job has asked for, and waits for the end.
	Record(job func()) (replay func() error)
	// These three are for such a job.
	Upload(from, bytes int)
	Download(from, bytes int)
	// Launch runs a kernel once for each group, by a thread for each lane. It may run further groups along the first axis.
	Launch(kernel string, lanes int, groups [3]int, arguments ...Argument)
	Close()
}

// An Argument has a value for each group: First, plus the Steps times the group's indices, but no more than Most.
// A place in memory has the largest Most.
type Argument struct {
	First int
	Steps [3]int
	Most  int
}

// IsPlace reports whether the argument is a place in memory.
func (a Argument) IsPlace() bool { return a.Most == math.MaxInt }
