package simulate

import (
	"math"
	"math/cmplx"
)

// A stepper takes steps of one length with Krogstad's fourth-order exponential
// Runge-Kutta scheme (2005), which errs less than Cox and Matthews's for the
// same four evaluations.
type stepper struct {
	system  *system
	h       float64
	weights []weights

	stage, na, nb, nc []complex128
}

// weights are one mode's entries in the scheme's tableau.
type weights struct {
	halfDecay, decay   complex128
	a21, a32, a41, a43 complex128
	b1, b23, b4        complex128
}

func newStepper(s *system) *stepper {
	size := len(s.linear)
	return &stepper{
		system:  s,
		weights: make([]weights, size),
		stage:   make([]complex128, size),
		na:      make([]complex128, size),
		nb:      make([]complex128, size),
		nc:      make([]complex128, size),
	}
}

// setLength keeps the weights if h differs from the last only by rounding.
func (s *stepper) setLength(h float64) {
	if math.Abs(h-s.h) <= 1e-11*h {
		return
	}
	s.h = h
	length := complex(h, 0)
	for j, rate := range s.system.linear {
		half, full := phi(rate*length/2), phi(rate*length)
		s.weights[j] = weights{
			halfDecay: half[0], decay: full[0],
			a21: length * half[1] / 2, a32: length * half[2],
			a41: length * full[1], a43: 2 * length * full[2],
			b1:  length * (full[1] - 3*full[2] + 4*full[3]),
			b23: length * (2*full[2] - 4*full[3]),
			b4:  length * (4*full[3] - full[2]),
		}
	}
}

// phi returns φ₀(z) to φ₃(z), where φₖ(z) = Σ zʲ/(j+k)!.
func phi(z complex128) (p [4]complex128) {
	if real(z)*real(z)+imag(z)*imag(z) > 0.25 {
		inverse := 1 / z
		p[0] = cmplx.Exp(z)
		p[1] = (p[0] - 1) * inverse
		p[2] = (p[1] - 1) * inverse
		p[3] = (p[2] - 0.5) * inverse
		return p
	}
	// Those differences cancel near zero, so sum the series and recur downwards.
	series := complex(1, 0)
	for j := 16.0; j > 3; j-- {
		series = 1 + series*z*complex(1/j, 0)
	}
	p[3] = series * (1.0 / 6)
	p[2] = 0.5 + z*p[3]
	p[1] = 1 + z*p[2]
	p[0] = 1 + z*p[1]
	return p
}

// step sets dst to the state one step after v, given nv = N(v, t).
// dst may be v.
func (s *stepper) step(dst, v, nv []complex128, t float64) {
	for j := range s.weights {
		w := &s.weights[j]
		s.stage[j] = w.halfDecay*v[j] + w.a21*nv[j]
	}
	s.system.nonlinear(s.na, s.stage, t+s.h/2)
	for j := range s.weights {
		s.stage[j] += s.weights[j].a32 * (s.na[j] - nv[j])
	}
	s.system.nonlinear(s.nb, s.stage, t+s.h/2)
	for j := range s.weights {
		w := &s.weights[j]
		s.stage[j] = w.decay*v[j] + w.a41*nv[j] + w.a43*(s.nb[j]-nv[j])
	}
	s.system.nonlinear(s.nc, s.stage, t+s.h)
	for j := range s.weights {
		w := &s.weights[j]
		dst[j] = w.decay*v[j] + w.b1*nv[j] + w.b23*(s.na[j]+s.nb[j]) + w.b4*s.nc[j]
	}
}
