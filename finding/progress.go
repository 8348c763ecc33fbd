package finding

import "github.com/deepmod-go/deepmod/equation"

// Progress is a snapshot of a running discovery.
type Progress struct {
	// Stage says what is being done, in a few words.
	Stage string
	Steps int
	// Misfit is the root mean square of the fit less the data, as a share of the fields' standard deviation.
	Misfit float64
	// Fraction estimates how much of the work is done. It never falls.
	Fraction float64
	// Equations is the best answer so far, and empty until there is one.
	Equations []equation.Equation
}
