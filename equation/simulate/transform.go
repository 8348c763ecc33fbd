package simulate

import "github.com/deepmod-go/deepmod/internal/fourier"

// A transform goes between the values at [lattice.points] and a spectrum.
type transform struct{ analysis, synthesis *fourier.Transform }

func newTransform(l lattice) transform {
	return transform{fourier.NewReal(fourier.Analysis, l.n...), fourier.NewReal(fourier.Synthesis, l.n...)}
}

// analyse sets spectrum to the coefficients of values, times their number.
// It does not clear the modes that the lattice leaves unused.
func (t transform) analyse(spectrum []complex128, values []float64) {
	if len(values) == 2 { // an ODE's, for which the call would cost more than its equations
		spectrum[0] = complex(values[0]+values[1], 0)
		return
	}
	t.analysis.Apply(spectrum, fourier.Pairs(values))
}

// synthesise sums the series at the points.
func (t transform) synthesise(values []float64, spectrum []complex128) {
	if len(values) == 2 {
		values[0], values[1] = real(spectrum[0]), real(spectrum[0])
		return
	}
	t.synthesis.Apply(fourier.Pairs(values), spectrum)
}
