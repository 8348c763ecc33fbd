package deepmod

import "github.com/deepmod-go/deepmod/equation"

// Format is the version of [Result]'s JSON form.
const Format = 1

// A Verdict says how far the data supports the equations.
type Verdict string

const (
	// Found means that one equation explains the data, and no rival does.
	Found Verdict = "found"
	// Ambiguous means that a rival explains the data as well.
	Ambiguous Verdict = "ambiguous"
	// None means that nothing in the library explains the data.
	None Verdict = "none"
)

// A Result is the outcome of a discovery, in the data's own units.
type Result struct {
	Format  int     `json:"format"`
	Verdict Verdict `json:"verdict"`
	// Reason explains a verdict other than Found, and Advice says what data or
	// setting could settle it. Each is a plain sentence.
	Reason  string  `json:"reason,omitempty"`
	Advice  string  `json:"advice,omitempty"`
	Seconds float64 `json:"seconds"`
	// Equations has one entry for each field, and is empty with None.
	Equations []equation.Equation `json:"equations"`
	Rivals    []Rival             `json:"rivals"`
	Noise     []Noise             `json:"noise"`
	// Samples counts the measurements that the fit used.
	Samples int `json:"samples"`
	// Steps counts the optimiser's steps.
	Steps int    `json:"steps"`
	Seed  uint64 `json:"seed"`
}

// A Rival is another set of equations that the data does not rule out.
type Rival struct {
	Equations []equation.Equation `json:"equations"`
	// DeltaChi2 is its misfit less the result's, in units of the noise's
	// variance. It is negative for a rival that fits better with more terms.
	DeltaChi2 float64 `json:"delta_chi2"`
}

// Noise is the estimated measurement noise of one field.
type Noise struct {
	Field string `json:"field"`
	// StdDev is in the field's units.
	StdDev float64 `json:"std_dev"`
	// Share is StdDev over the standard deviation of the field without noise.
	Share float64 `json:"share"`
}
