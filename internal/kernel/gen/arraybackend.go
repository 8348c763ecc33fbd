package main

import "github.com/mmcloughlin/avo/operand"

// An arrayBackend has what only the kernels on arrays of doubles need.
// A complex number is its real part and then its imaginary one.
type arrayBackend interface {
	// Narrowly emits code whose vectors hold one complex number.
	Narrowly(body func())
	Add(d, a, b vector)
	// Spread fills d with copies of one double.
	Spread(d vector, a address)
	// MulFrom and AddProductFrom take one factor from memory. d is not b, and spare may be destroyed.
	MulFrom(d vector, a address, b vector)
	AddProductFrom(sum vector, a address, b, spare vector)
	// LoadComplex fills d with copies of one number.
	LoadComplex(d vector, a address)
	// SwapParts exchanges the two parts of each number.
	SwapParts(d, a vector)
	// RealParts makes each number of d from the real parts of a's and of b's.
	RealParts(d, a, b vector)
	// ImaginaryParts does so from the imaginary ones.
	ImaginaryParts(d, a, b vector)
}

func (x *x86) Add(d, a, b vector)            { either(x, x.VADDPS, x.VADDPD)(x.whole(b), x.whole(a), x.whole(d)) }
func (x *x86) SwapParts(d, a vector)         { x.VPERMILPD(operand.U8(0x55), x.whole(a), x.whole(d)) }
func (x *x86) RealParts(d, a, b vector)      { x.VUNPCKLPD(x.whole(b), x.whole(a), x.whole(d)) }
func (x *x86) ImaginaryParts(d, a, b vector) { x.VUNPCKHPD(x.whole(b), x.whole(a), x.whole(d)) }

func (x *x86) Spread(d vector, a address)            { x.LoadScalar(d, a) }
func (x *x86) MulFrom(d vector, a address, b vector) { x.VMULPD(memory(a), x.whole(b), x.whole(d)) }

func (x *x86) AddProductFrom(sum vector, a address, b, _ vector) {
	x.VFMADD231PD(memory(a), x.whole(b), x.whole(sum))
}

func (x *x86) Narrowly(body func()) {
	defer func(was int) { x.bytes = was }(x.bytes)
	x.bytes = complexBytes
	body()
}

func (x *x86) LoadComplex(d vector, a address) {
	switch x.bytes {
	case 64:
		x.VBROADCASTF32X4(memory(a), x.whole(d))
	case 32:
		x.VBROADCASTF128(memory(a), x.whole(d))
	default:
		x.LoadVector(d, a)
	}
}

func (n *neon) Narrowly(body func())            { body() }
func (n *neon) Add(d, a, b vector)              { n.arithmetic("VFADD", d, a, b) }
func (n *neon) LoadComplex(d vector, a address) { n.LoadVector(d, a) }
func (n *neon) SwapParts(d, a vector)           { n.line("VEXT $8, V%d.B16, V%[1]d.B16, V%d.B16", a, d) }
func (n *neon) RealParts(d, a, b vector)        { n.arithmetic("VZIP1", d, a, b) }
func (n *neon) ImaginaryParts(d, a, b vector)   { n.arithmetic("VZIP2", d, a, b) }

func (n *neon) Spread(d vector, a address) {
	n.LoadScalar(d, a)
	n.line("VDUP V%d.D[0], V%[1]d.D2", d)
}

func (n *neon) MulFrom(d vector, a address, b vector) {
	n.LoadVector(d, a)
	n.Mul(d, d, b)
}

func (n *neon) AddProductFrom(sum vector, a address, b, spare vector) {
	n.LoadVector(spare, a)
	n.AddProduct(sum, spare, b)
}
