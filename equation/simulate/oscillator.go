package simulate

import "math/cmplx"

// An oscillator makes the linear terms of a second-order field diagonal, so
// that they too are integrated exactly. Each mode obeys
//
//	u'' = a u + b u' + N.
//
// With λ and μ the roots of z² = a + bz, the parts p and q of u = p + q and
// u' = λp + μq obey
//
//	p' = λp + N/(λ-μ),  q' = μq - N/(λ-μ).
type oscillator struct {
	lambda, mu []complex128
	inverseGap []complex128 // 1/(λ-μ)
	// rest is the part of a that joins N, where the roots had to be moved apart.
	rest []complex128
}

// newOscillator takes a and then b for every mode, and overwrites them with λ
// and μ. Roots too close to tell apart within the duration are moved apart.
func newOscillator(linear []complex128, duration float64) *oscillator {
	modes := len(linear) / 2
	o := &oscillator{
		lambda: linear[:modes], mu: linear[modes:],
		inverseGap: make([]complex128, modes), rest: make([]complex128, modes),
	}
	for j := range modes {
		a, b := linear[j], linear[modes+j]
		root := cmplx.Sqrt(b*b/4 + a)
		if cmplx.Abs(root) < 1/duration {
			root = complex(0, 1/duration)
			o.rest[j] = b*b/4 + a - root*root
		}
		o.lambda[j], o.mu[j], o.inverseGap[j] = b/2+root, b/2-root, 1/(2*root)
	}
	return o
}

// separate turns the spectra of u and u' into those of p and q.
func (o *oscillator) separate(field []complex128) {
	second := field[len(o.mu):]
	for j, u := range field[:len(o.mu)] {
		p := (second[j] - o.mu[j]*u) * o.inverseGap[j]
		field[j], second[j] = p, u-p
	}
}

// join undoes separate.
func (o *oscillator) join(field []complex128) {
	second := field[len(o.mu):]
	for j, p := range field[:len(o.mu)] {
		field[j], second[j] = p+second[j], o.lambda[j]*p+o.mu[j]*second[j]
	}
}

// drive turns N, in the first half of dst, into its shares of p' and q'.
// field holds u and u'.
func (o *oscillator) drive(dst, field []complex128) {
	for j, rest := range o.rest {
		dst[j] = (dst[j] + rest*field[j]) * o.inverseGap[j]
		dst[len(o.rest)+j] = -dst[j]
	}
}
