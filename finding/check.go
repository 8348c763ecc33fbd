package finding

// A CheckStatus says how a simulation of the equations went.
type CheckStatus string

const (
	// Reproduces means that one simulation from the start stays with the record.
	Reproduces CheckStatus = "reproduces"
	// ShortHorizons means that small errors grow, as in chaos, and that the simulation
	// stays with the record if it is restarted from the fit now and then.
	ShortHorizons CheckStatus = "short-horizons"
	// Departs means that the simulation leaves the record, and chaos is not the cause.
	Departs CheckStatus = "departs"
	// BlowsUp means that the solution grows without bound. The verdict is not [Found].
	BlowsUp CheckStatus = "blows-up"
	// IllPosed means that ever finer ripples grow ever faster. The verdict is not [Found].
	IllPosed CheckStatus = "ill-posed"
	// NotSimulated means that the simulator failed, which says nothing of the equations.
	NotSimulated CheckStatus = "not-simulated"
)

// A Check compares the data with a simulation of the equations.
type Check struct {
	Status CheckStatus `json:"status"`
	// Summary explains the status in plain sentences.
	Summary string `json:"summary"`
	// Errors has an entry for each field with an equation, and is empty if nothing was compared.
	Errors []SimulationError `json:"errors,omitempty"`
	// Horizon is the mean time between restarts, with [ShortHorizons].
	Horizon float64 `json:"horizon,omitzero"`
	// Coverage is the share of the record's duration that was simulated.
	Coverage float64 `json:"coverage"`
	// Simulated has an entry for each experiment, which is nil if it could not be simulated.
	// Each of its boxes is one run from the fitted state. It holds no inputs.
	Simulated []Fields `json:"-"`
}

// A SimulationError is how far one simulated field is from the data. For the true
// equations and start, it would be the noise.
type SimulationError struct {
	Field string `json:"field"`
	// RMS is the root mean square of the simulation less the data, in the field's units.
	RMS float64 `json:"rms"`
	// Share is RMS over the standard deviation of the field without noise, and Noise
	// is the noise's standard deviation over the same.
	Share float64 `json:"share"`
	Noise float64 `json:"noise"`
	// FromFit is like Share, for the simulation less the fitted field.
	FromFit float64 `json:"from_fit"`
}
