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

// setLengths gives one stepper the length h and another half of it.
// It keeps their weights if h differs from the last only by rounding.
func setLengths(whole, half *stepper, h float64) {
	if math.Abs(h-whole.h) <= 1e-11*h {
		return
	}
	whole.h, half.h = h, h/2
	for j, rate := range whole.system.linear {
		var quarter, middle, end phis
		quarter.set(rate * complex(h/4, 0))
		middle.double(&quarter)
		end.double(&middle)
		half.weigh(j, &quarter, &middle)
		whole.weigh(j, &middle, &end)
	}
}

// weigh sets a mode's weights, from the φ of half a step and of a full one.
func (s *stepper) weigh(j int, half, full *phis) {
	s.halfDecay[j], s.decay[j] = half[0], full[0]
	s.a21[j], s.a32[j], s.a43[j] = scaled(s.h/2, half[1]), scaled(s.h, half[2]), scaled(2*s.h, full[2])
	s.a31[j], s.a41[j] = s.a21[j]-s.a32[j], scaled(s.h, full[1])-s.a43[j]
	s.b23[j] = s.a43[j] - scaled(4*s.h, full[3])
	s.b4[j] = scaled(s.h, full[2]) - s.b23[j]
	s.b1[j] = s.a41[j] - s.b23[j] + scaled(s.h, full[2])
}

func scaled(factor float64, z complex128) complex128 { return complex(factor*real(z), factor*imag(z)) }

// phis are φ₀(z) to φ₃(z), where φₖ(z) = Σ zʲ/(j+k)!.
type phis [4]complex128

func (p *phis) set(z complex128) {
	if real(z)*real(z)+imag(z)*imag(z) > 0.25 {
		inverse := 1 / z
		p[0] = cmplx.Exp(z)
		p[1] = (p[0] - 1) * inverse
		p[2] = (p[1] - 1) * inverse
		p[3] = (p[2] - 0.5) * inverse
		return
	}
	// Those differences cancel near zero, so sum the series and recur downwards.
	series := complex(1, 0)
	for j := 16.0; j > 3; j-- {
		series = 1 + series*scaled(1/j, z)
	}
	p[3] = scaled(1.0/6, series)
	p[2] = 0.5 + z*p[3]
	p[1] = 1 + z*p[2]
	p[0] = 1 + z*p[1]
}

// double sets p to the values at twice the z of another's, by 2ᵏφₖ(2z) = φ₀φₖ + Σ φⱼ/(k-j)!, over j from 1 to k.
func (p *phis) double(of *phis) {
	rise := of[0] + 1
	p[0] = of[0] * of[0]
	p[1] = scaled(0.5, rise*of[1])
	p[2] = scaled(0.25, rise*of[2]+of[1])
	p[3] = scaled(0.125, rise*of[3]+of[2]+scaled(0.5, of[1]))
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
