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
	t.analysis.Apply(spectrum, fourier.Pairs(values))
}

// synthesise sums the series at the points.
func (t transform) synthesise(values []float64, spectrum []complex128) {
	t.synthesis.Apply(fourier.Pairs(values), spectrum)
}
