package simulate

import (
	"math"
	"math/cmplx"

	"github.com/deepmod-go/deepmod/internal/fourier"
	"github.com/deepmod-go/deepmod/internal/kernel"
)

// A stepper takes steps of one length with Krogstad's fourth-order exponential
// Runge-Kutta scheme (2005), which errs less than Cox and Matthews's for the
// same four evaluations.
type stepper struct {
	system *system
	h      float64
	// These are the scheme's tableau, for each mode.
	halfDecay, decay        []complex128
	a21, a31, a32, a41, a43 []complex128
	b1, b23, b4             []complex128

	stage, na, nb, nc []complex128
}

func newStepper(system *system) *stepper {
	s := &stepper{system: system}
	for _, array := range []*[]complex128{
		&s.halfDecay, &s.decay, &s.a21, &s.a31, &s.a32, &s.a41, &s.a43, &s.b1, &s.b23, &s.b4, &s.stage, &s.na, &s.nb, &s.nc,
	} {
		*array = fourier.Make(len(system.linear))
	}
	return s
}

// setLength keeps the weights if h differs from the last only by rounding.
func (s *stepper) setLength(h float64) {
	if math.Abs(h-s.h) <= 1e-11*h {
		return
	}
	s.h = h
	length := complex(h, 0)
	for j, rate := range s.system.linear {
		half, full := phi(rate*length*0.5), phi(rate*length)
		s.halfDecay[j], s.decay[j] = half[0], full[0]
		s.a21[j] = length * half[1] * 0.5
		s.a31[j], s.a32[j] = length*(half[1]*0.5-half[2]), length*half[2]
		s.a41[j], s.a43[j] = length*(full[1]-2*full[2]), 2*length*full[2]
		s.b1[j] = length * (full[1] - 3*full[2] + 4*full[3])
		s.b23[j] = length * (2*full[2] - 4*full[3])
		s.b4[j] = length * (4*full[3] - full[2])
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
	kernel.SumProducts(s.stage, s.halfDecay, v, s.a21, nv)
	s.system.nonlinear(s.na, s.stage, t+s.h/2)
	kernel.SumProducts(s.stage, s.halfDecay, v, s.a31, nv, s.a32, s.na)
	s.system.nonlinear(s.nb, s.stage, t+s.h/2)
	kernel.SumProducts(s.stage, s.decay, v, s.a41, nv, s.a43, s.nb)
	s.system.nonlinear(s.nc, s.stage, t+s.h)
	kernel.SumProducts(dst, s.decay, v, s.b1, nv, s.b23, s.na, s.b23, s.nb, s.b4, s.nc)
}
