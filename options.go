package deepmod

import "github.com/deepmod-go/deepmod/equation"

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
type Progress struct {
	// Stage says what is being done, in a few words.
	Stage string
	Steps int
	// Fraction estimates how much of the work is done. It never falls.
	Fraction float64
	// Equations is the best answer so far, and empty until there is one.
	Equations []equation.Equation
}
