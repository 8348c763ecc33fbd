package main

import (
	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// x86 is the back end for AVX-512 and AVX2. Avo allocates its general registers.
type x86 struct {
	*build.Context
	suffix           string
	bytes, registers int
	precision        precision
}

func (x *x86) Suffix() string       { return x.suffix }
func (x *x86) VectorBytes() int     { return x.bytes }
func (x *x86) VectorRegisters() int { return x.registers }

func xmm(v vector) reg.Register { return reg.Vector.Lookup(reg.Index(v), reg.S128) }
func ymm(v vector) reg.Register { return reg.Vector.Lookup(reg.Index(v), reg.S256) }

func (x *x86) whole(v vector) reg.Register {
	switch x.bytes {
	case 64:
		return reg.Vector.Lookup(reg.Index(v), reg.S512)
	case 16:
		return xmm(v)
	}
	return ymm(v)
}

func general(r integer) reg.Register { return r.(reg.Register) }

func memory(a address) operand.Mem {
	m := operand.Mem{Base: general(a.base), Disp: a.offset}
	if a.index != nil {
		m.Index, m.Scale = general(a.index), 1
	}
	return m
}

// either picks an instruction by the function's precision.
func either[F any](x *x86, forSingle, forDouble F) F {
	if x.precision == double {
		return forDouble
	}
	return forSingle
}

func (x *x86) Begin(f function) {
	x.precision = f.precision
	x.Function(f.name)
	x.Attributes(attr.NOSPLIT)
	x.SignatureExpr("func" + f.signature())
}

func (x *x86) End() {
	x.VZEROUPPER()
	x.RET()
}

func (x *x86) Mark(label string) { x.Label(label) }

func (x *x86) JumpIfLess(r integer, n int, label string) {
	x.CMPQ(general(r), operand.I32(n))
	x.JL(operand.LabelRef(label))
}

func (x *x86) JumpIfAtLeast(r integer, n int, label string) {
	x.CMPQ(general(r), operand.I32(n))
	x.JGE(operand.LabelRef(label))
}

func (x *x86) Argument(name string) integer { return x.Load(x.Param(name), x.GP64()) }

func (x *x86) Clone(r integer) integer {
	clone := x.GP64()
	x.MOVQ(general(r), clone)
	return clone
}

func (x *x86) Release(...integer)           {}
func (x *x86) AddConstant(r integer, n int) { x.ADDQ(operand.I32(n), general(r)) }
func (x *x86) AddInteger(r, other integer)  { x.ADDQ(general(other), general(r)) }

func (x *x86) Zero(d vector)                    { x.Xor(d, d, d) }
func (x *x86) LoadVector(d vector, a address)   { x.VMOVUPS(memory(a), x.whole(d)) }
func (x *x86) StoreVector(a address, s vector)  { x.VMOVUPS(x.whole(s), memory(a)) }
func (x *x86) Prefetch(a address)               { x.PREFETCHT1(memory(a)) }
func (x *x86) LoadConstant(d vector, a address) { x.VBROADCASTSS(memory(a), x.whole(d)) }
func (x *x86) AddScaled(sum, v, scale vector)   { x.AddProduct(sum, v, scale) }
func (x *x86) SubProduct(sum, a, b vector)      { x.VFNMADD231PS(x.whole(b), x.whole(a), x.whole(sum)) }
func (x *x86) Sub(d, a, b vector)               { either(x, x.VSUBPS, x.VSUBPD)(x.whole(b), x.whole(a), x.whole(d)) }
func (x *x86) Mul(d, a, b vector)               { either(x, x.VMULPS, x.VMULPD)(x.whole(b), x.whole(a), x.whole(d)) }
func (x *x86) Xor(d, a, b vector)               { x.VXORPS(x.whole(b), x.whole(a), x.whole(d)) }
func (x *x86) ParityToSign(d, a vector)         { x.VPSLLD(operand.U8(31), x.whole(a), x.whole(d)) }

func (x *x86) LoadScalar(d vector, a address) {
	either(x, x.VBROADCASTSS, x.VBROADCASTSD)(memory(a), x.whole(d))
}

func (x *x86) AddProduct(sum, a, b vector) {
	either(x, x.VFMADD231PS, x.VFMADD231PD)(x.whole(b), x.whole(a), x.whole(sum))
}

func (x *x86) MulAdd(a, b, c, spare vector) (result, free vector) {
	x.VFMADD213PS(x.whole(c), x.whole(b), x.whole(a))
	return a, spare
}

func (x *x86) StoreWidened(a address, s, spare vector) {
	half := xmm
	if x.bytes == 64 {
		half = ymm
	}
	x.VCVTPS2PD(half(s), x.whole(spare))
	x.StoreVector(a, spare)
	if x.bytes == 64 {
		x.VEXTRACTF64X4(operand.U8(1), x.whole(s), ymm(spare))
	} else {
		x.VEXTRACTF128(operand.U8(1), ymm(s), xmm(spare))
	}
	x.VCVTPS2PD(half(spare), x.whole(spare))
	x.StoreVector(at(a.base, a.offset+x.bytes), spare)
}

func (x *x86) AddSums(a address, vectors []vector, spare vector) {
	add, s := either(x, x.VADDPS, x.VADDPD), vectors[0]
	// merge leaves in p the sums of p's and q's halves, interleaved within each 128 bits.
	merge := func(p, q vector, low, high func(...operand.Op)) {
		high(x.whole(q), x.whole(p), x.whole(spare))
		low(x.whole(q), x.whole(p), x.whole(p))
		add(x.whole(spare), x.whole(p), x.whole(p))
	}
	addTo := func(a address, s vector) {
		x.fold(s, spare)
		add(memory(a), xmm(s), xmm(s))
		x.VMOVUPS(xmm(s), memory(a))
	}
	switch {
	case len(vectors) == 1:
		x.fold(s, spare)
		x.VUNPCKHPD(xmm(s), xmm(s), xmm(spare))
		add(xmm(spare), xmm(s), xmm(s))
		if x.precision == single {
			x.VMOVSHDUP(xmm(s), xmm(spare))
			x.VADDSS(xmm(spare), xmm(s), xmm(s))
		}
		either(x, x.VADDSS, x.VADDSD)(memory(a), xmm(s), xmm(s))
		either(x, x.VMOVSS, x.VMOVSD)(xmm(s), memory(a))
	case x.precision == single:
		merge(s, vectors[1], x.VUNPCKLPS, x.VUNPCKHPS)
		merge(vectors[2], vectors[3], x.VUNPCKLPS, x.VUNPCKHPS)
		merge(s, vectors[2], x.VUNPCKLPD, x.VUNPCKHPD)
		addTo(a, s)
	default:
		for i := 0; i < len(vectors); i += 2 {
			merge(vectors[i], vectors[i+1], x.VUNPCKLPD, x.VUNPCKHPD)
			addTo(at(a.base, a.offset+8*i), vectors[i])
		}
	}
}

// fold adds up the 128-bit parts of s into the lowest one.
func (x *x86) fold(s, spare vector) {
	add := either(x, x.VADDPS, x.VADDPD)
	if x.bytes == 64 {
		x.VEXTRACTF64X4(operand.U8(1), x.whole(s), ymm(spare))
		add(ymm(spare), ymm(s), ymm(s))
		x.VEXTRACTF32X4(operand.U8(1), ymm(s), xmm(spare))
	} else {
		x.VEXTRACTF128(operand.U8(1), ymm(s), xmm(spare))
	}
	add(xmm(spare), xmm(s), xmm(s))
}
