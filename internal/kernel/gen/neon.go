package main

import (
	"fmt"
	"strings"
)

// neon is the back end for arm64. It writes Go assembly as text.
type neon struct {
	text     strings.Builder
	function function
	free     []integer
}

// A register is the number of a general register.
type register int

func (r register) String() string { return fmt.Sprintf("R%d", int(r)) }

func (n *neon) Suffix() string       { return "NEON" }
func (n *neon) VectorBytes() int     { return 16 }
func (n *neon) VectorRegisters() int { return 32 }

func (n *neon) line(format string, args ...any) { fmt.Fprintf(&n.text, "\t"+format+"\n", args...) }

func (n *neon) general() integer {
	r := n.free[0]
	n.free = n.free[1:]
	return r
}

func (n *neon) memory(a address) string {
	if a.index != nil {
		return fmt.Sprintf("(%s)(%s)", a.base, a.index)
	}
	return fmt.Sprintf("%d(%s)", a.offset, a.base)
}

// arithmetic emits d = a op b, in the function's precision.
func (n *neon) arithmetic(op string, d, a, b vector) {
	lanes := "S4"
	if n.function.precision == double {
		lanes = "D2"
	}
	n.line("%s V%d.%s, V%d.%[3]s, V%[5]d.%[3]s", op, b, lanes, a, d)
}

// scalarMove names the instruction that loads or stores one number.
func (n *neon) scalarMove() string {
	if n.function.precision == double {
		return "FMOVD"
	}
	return "FMOVS"
}

func (n *neon) Begin(f function) {
	n.function, n.free = f, nil
	for r := range 26 {
		if r < 16 || r > 18 { // the linker and the platform own R16 to R18
			n.free = append(n.free, register(r))
		}
	}
	fmt.Fprintf(&n.text, "\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", f.name, 8*(len(f.pointers)+len(f.ints)))
}

func (n *neon) End()              { n.line("RET") }
func (n *neon) Mark(label string) { fmt.Fprintf(&n.text, "%s:\n", label) }

func (n *neon) JumpIfLess(r integer, limit int, label string) {
	n.line("CMP $%d, %s", limit, r)
	n.line("BLT %s", label)
}

func (n *neon) JumpIfAtLeast(r integer, limit int, label string) {
	n.line("CMP $%d, %s", limit, r)
	n.line("BGE %s", label)
}

func (n *neon) Argument(name string) integer {
	r := n.general()
	n.line("MOVD %s+%d(FP), %s", name, n.function.offset(name), r)
	return r
}

func (n *neon) Clone(r integer) integer {
	clone := n.general()
	n.line("MOVD %s, %s", r, clone)
	return clone
}

func (n *neon) Release(r ...integer)         { n.free = append(n.free, r...) }
func (n *neon) AddConstant(r integer, i int) { n.line("ADD $%d, %s", i, r) }
func (n *neon) AddInteger(r, other integer)  { n.line("ADD %s, %s", other, r) }

func (n *neon) Zero(d vector)                    { n.line("VMOVI $0, V%d.B16", d) }
func (n *neon) StoreVector(a address, s vector)  { n.line("FMOVQ F%d, %s", s, n.memory(a)) }
func (n *neon) Prefetch(a address)               { n.line("PRFM %s, PLDL2KEEP", n.memory(a)) }
func (n *neon) LoadConstant(d vector, a address) { n.LoadVector(d, a) }
func (n *neon) LoadScalar(d vector, a address)   { n.line("%s %s, F%d", n.scalarMove(), n.memory(a), d) }
func (n *neon) AddProduct(sum, a, b vector)      { n.arithmetic("VFMLA", sum, a, b) }
func (n *neon) SubProduct(sum, a, b vector)      { n.arithmetic("VFMLS", sum, a, b) }
func (n *neon) Sub(d, a, b vector)               { n.arithmetic("VFSUB", d, a, b) }
func (n *neon) Mul(d, a, b vector)               { n.arithmetic("VFMUL", d, a, b) }
func (n *neon) Xor(d, a, b vector)               { n.line("VEOR V%d.B16, V%d.B16, V%d.B16", b, a, d) }
func (n *neon) ParityToSign(d, a vector)         { n.line("VSHL $31, V%d.S4, V%d.S4", a, d) }

// LoadVector encodes the indexed load itself, which Go's assembler does not spell.
func (n *neon) LoadVector(d vector, a address) {
	if a.index == nil {
		n.line("FMOVQ %s, F%d", n.memory(a), d)
		return
	}
	base, index := a.base.(register), a.index.(register)
	n.line("WORD $%#x // ldr q%d, [x%d, x%d]", 0x3ce06800|uint32(index)<<16|uint32(base)<<5|uint32(d), d, base, index)
}

// AddScaled is FMLA by element 0, which Go's assembler does not spell.
func (n *neon) AddScaled(sum, v, scale vector) {
	word := 0x4f801000 | uint32(scale)<<16 | uint32(v)<<5 | uint32(sum)
	if n.function.precision == double {
		word |= 1 << 22
	}
	n.line("WORD $%#x // fmla v%d, v%d, v%d[0]", word, sum, v, scale)
}

func (n *neon) MulAdd(a, b, c, spare vector) (result, free vector) {
	n.line("VMOV V%d.B16, V%d.B16", c, spare)
	n.AddProduct(spare, a, b)
	return spare, a
}

func (n *neon) StoreWidened(a address, s, spare vector) {
	n.line("VFCVTL V%d.S2, V%d.D2", s, spare)
	n.StoreVector(a, spare)
	n.line("VFCVTL2 V%d.S4, V%d.D2", s, spare)
	n.StoreVector(at(a.base, a.offset+16), spare)
}

func (n *neon) AddSums(a address, vectors []vector, spare vector) {
	if len(vectors) == 1 {
		s := vectors[0]
		for lanes := 16 / int(n.function.precision); lanes > 1; lanes /= 2 {
			n.arithmetic("VFADDP", s, s, s)
		}
		n.LoadScalar(spare, a)
		n.arithmetic("VFADD", s, s, spare)
		n.line("%s F%d, %s", n.scalarMove(), s, n.memory(a))
		return
	}
	n.arithmetic("VFADDP", vectors[0], vectors[0], vectors[1])
	n.arithmetic("VFADDP", vectors[2], vectors[2], vectors[3])
	sums := []vector{vectors[0], vectors[2]}
	if n.function.precision == single {
		n.arithmetic("VFADDP", sums[0], sums[0], sums[1])
		sums = sums[:1]
	}
	for i, s := range sums {
		to := at(a.base, a.offset+16*i)
		n.LoadVector(spare, to)
		n.arithmetic("VFADD", s, s, spare)
		n.StoreVector(to, s)
	}
}
