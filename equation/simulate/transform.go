package simulate

import (
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
)

// A transform goes between a lattice's points and its spectrum, one axis at a time.
type transform struct {
	lattice lattice
	last    *fourier.FFT
	leading []*fourier.CmplxFFT
	line    []complex128
}

func newTransform(l lattice) *transform {
	t := &transform{lattice: l, last: fourier.NewFFT(l.n[l.last()]), line: make([]complex128, slices.Max(l.n))}
	for _, n := range l.n[:l.last()] {
		t.leading = append(t.leading, fourier.NewCmplxFFT(n))
	}
	return t
}

// analyse sets spectrum to the coefficients of values, times their number.
// It does not clear the modes that the lattice leaves unused.
func (t *transform) analyse(spectrum []complex128, values []float64) {
	if len(spectrum) == 1 { // an ODE's, for which the call would cost more than its equations
		spectrum[0] = complex(values[0]+values[1], 0)
		return
	}
	n := t.last.Len()
	for from := 0; from < len(values); from += n {
		copy(spectrum[from/2:], t.last.Coefficients(t.line[:n/2+1], values[from:][:n])[:n/2])
	}
	t.alongLeading(spectrum, (*fourier.CmplxFFT).Coefficients)
}

// synthesise sums the series at the points, and overwrites spectrum as it does.
func (t *transform) synthesise(values []float64, spectrum []complex128) {
	if len(spectrum) == 1 {
		values[0], values[1] = real(spectrum[0]), real(spectrum[0])
		return
	}
	t.alongLeading(spectrum, (*fourier.CmplxFFT).Sequence)
	n := t.last.Len()
	t.line[n/2] = 0
	for from := 0; from < len(values); from += n {
		copy(t.line, spectrum[from/2:][:n/2])
		t.last.Sequence(values[from:][:n], t.line[:n/2+1])
	}
}

// alongLeading transforms, in place, every line along each axis but the last.
func (t *transform) alongLeading(spectrum []complex128, apply func(fft *fourier.CmplxFFT, dst, src []complex128) []complex128) {
	for a, fft := range t.leading {
		line, stride := t.line[:fft.Len()], t.lattice.stride(a)
		for block := range slices.Chunk(spectrum, len(line)*stride) {
			for offset := range stride {
				for i := range line {
					line[i] = block[offset+i*stride]
				}
				for i, v := range apply(fft, line, line) {
					block[offset+i*stride] = v
				}
			}
		}
	}
}
