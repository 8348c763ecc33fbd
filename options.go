package deepmod

import (
	"cmp"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/training"
)

// Options tune a discovery. The zero value is the default, and suits any data.
type Options struct {
	// Recipe is "auto" (the default) or "paper".
	Recipe string
	// Degree is the highest power of a field in the library, and Order the
	// highest derivative in space. Nil means 5.
	Degree, Order *int
	// Terms join the library, Forbid leaves it, and Require is in every equation.
	Terms, Require, Forbid []equation.Term
	// MaxSteps caps the optimiser's steps. Zero means no cap.
	MaxSteps int
	Seed     uint64
	// Threads limits the cores used, and does not change the result. Zero
	// means all of them.
	Threads int
	// Progress, if set, is called often, from the goroutine that called Discover.
	Progress func(Progress)
}

// Progress is a snapshot of a running discovery.
type Progress = finding.Progress

func (o Options) settings() training.Settings {
	return training.Settings{
		Recipe: cmp.Or(training.Recipe(o.Recipe), training.Auto),
		Library: library.Spec{
			Degree: *cmp.Or(o.Degree, new(library.DefaultDegree)), Order: *cmp.Or(o.Order, new(library.DefaultOrder)),
			Terms: o.Terms, Require: o.Require, Forbid: o.Forbid,
		},
		MaxSteps: o.MaxSteps, Threads: o.Threads, Seed: o.Seed, Progress: o.Progress,
	}
}
