package finding

import "github.com/deepmod-go/deepmod/equation"

// Paths say how often stability selection chose each term, at each penalty.
type Paths struct {
	// Equations has an entry for each equation that had terms to choose from.
	Equations []Path
}

// A Path is the outcome of stability selection for one equation.
type Path struct {
	LHS   equation.Derivative
	Terms []equation.Term
	// Penalties has the estimator's penalties or thresholds, from the largest down.
	Penalties []float64
	// Frequencies[j][i] is the share of the half-samples that chose term j at penalty i.
	Frequencies [][]float64
	// FalsePositives bounds the expected number of wrongly chosen terms at each penalty.
	// Equations that were selected together count them together.
	FalsePositives []float64
	// A term is stable if its frequency exceeds Threshold where FalsePositives is at most
	// Bound. Both are zero for an estimator that has its own rule for the penalty.
	Bound, Threshold float64
}
