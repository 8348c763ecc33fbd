// Package finding holds what a discovery reports, whichever way it was made.
package finding

import "github.com/deepmod-go/deepmod/equation"

// A Verdict says how far the data supports the equations.
type Verdict string

const (
	// Found means that one equation explains the data, and no rival does.
	Found Verdict = "found"
	// Ambiguous means that the data cannot tell the equation from others.
	Ambiguous Verdict = "ambiguous"
	// None means that nothing in the library explains the data.
	None Verdict = "none"
)

// An Outcome is what a discovery found, in the data's own units.
type Outcome struct {
	Verdict Verdict `json:"verdict"`
	// Reason explains a verdict other than Found, and Advice says what data or
	// setting could settle it. Each is a plain sentence.
	Reason string `json:"reason,omitempty"`
	Advice string `json:"advice,omitempty"`
	// Equations has one entry for each field that is no input, and is empty with None.
	Equations []equation.Equation `json:"equations"`
	Rivals    []Rival             `json:"rivals"`
	Noise     []Noise             `json:"noise"`
	// Experiments has each experiment's own equations, if the data rejects shared
	// coefficients. Equations then holds their mean.
	Experiments []Experiment `json:"experiments,omitempty"`
	// Library lists the terms that each equation was chosen from.
	Library []Candidates `json:"library,omitempty"`
	// Notes say what the search did that was not asked for, such as leaving out terms.
	Notes []string `json:"notes,omitempty"`
	// Samples counts the measurements that the fit used.
	Samples int `json:"samples"`
	// Steps counts the optimiser's steps, or the evaluations of the weak form's likelihood.
	Steps int `json:"steps"`
	// Check is nil if no equation was simulated.
	Check *Check `json:"simulation,omitempty"`
	// Fitted has each experiment's fields without their noise, and is empty if none could be fitted.
	Fitted []Fields `json:"-"`
	// Paths is nil for an estimator without stability selection.
	Paths *Paths `json:"-"`
}

// WithBest returns the outcome with its best equations and their rivals. Under
// [None] they are not an answer, and are listed as the only rival.
func (o Outcome) WithBest(best []equation.Equation, rivals []Rival) Outcome {
	if o.Equations, o.Rivals = best, rivals; o.Verdict == None {
		o.Equations, o.Rivals = nil, []Rival{{Equations: best}}
	}
	return o
}

// An Experiment is the equations of one run of the system.
type Experiment struct {
	Equations []equation.Equation `json:"equations"`
}

// Candidates are the terms on offer for one left side.
type Candidates struct {
	LHS   equation.Derivative `json:"lhs"`
	Terms []equation.Term     `json:"terms"`
	// Grown has those that the search added.
	Grown []equation.Term `json:"grown,omitempty"`
}

// A Rival is another set of equations that the data does not rule out.
type Rival struct {
	Equations []equation.Equation `json:"equations"`
	// DeltaChi2 is its misfit less the result's, in units of the noise's
	// variance. It is negative for a rival that fits better with more terms,
	// and NaN where the two were not compared on one scale.
	DeltaChi2 float64 `json:"delta_chi2"`
}

// Noise is the estimated measurement noise of one field.
type Noise struct {
	Field string `json:"field"`
	// StdDev is in the field's units.
	StdDev float64 `json:"std_dev"`
	// Share is StdDev over the standard deviation of the field without noise.
	Share float64 `json:"share"`
	// Outliers counts the samples that were set aside, or made to count for less.
	Outliers int `json:"outliers"`
}
