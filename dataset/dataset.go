// Package dataset holds measurements with named coordinates and fields.
package dataset

// A Dataset is one or more experiments that measure the same fields.
type Dataset struct {
	// Coordinates names the independent variables. The first is time, and is
	// always "t". With no other, the data describes an ODE.
	Coordinates []string
	Fields      []string
	Experiments []Experiment
}

// An Experiment is one run of the system, with its own initial state.
type Experiment struct {
	// Samples has an entry for each field, because fields may be measured at
	// different points.
	Samples []Samples
}

// Samples are the measurements of one field, in no particular order.
type Samples struct {
	At     [][]float64 // At[c][i] is coordinate c of sample i
	Values []float64
}
