package finding

import "github.com/deepmod-go/deepmod/equation"

// Fields are one experiment's fields as smooth functions, in the data's own units.
// They are NaN where they are not known, and are safe for concurrent use.
type Fields interface {
	// At returns a field, or a derivative of it, at some points: points[c][i] is
	// coordinate c of point i.
	At(d equation.Derivative, points [][]float64) ([]float64, error)
	// OnGrid returns the same at every combination of the coordinates' values, which
	// rise, with the last coordinate changing fastest. It is much faster than At.
	OnGrid(d equation.Derivative, axes [][]float64) ([]float64, error)
	// Boxes lists the unbroken parts of the record. One may have holes.
	Boxes() []Box
}

// A Box is a range of each coordinate, ends included.
type Box struct {
	Low  []float64 `json:"low"`
	High []float64 `json:"high"`
}
