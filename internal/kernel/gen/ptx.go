package main

import (
	"fmt"
	"slices"
	"strings"
)

// ptx is the back end for NVIDIA's GPUs. A vector is a register in each of a group of threads, so a
// group runs the same kernel as a core does, and rounds as x86 does at every step.
//
// Each group takes its own part of the work. For that, an argument is five integers, as
// package gpu's Argument says. It has single precision only, and no kernels on arrays.
type ptx struct {
	arrayBackend
	lanes      int
	text, body strings.Builder
	function   function
	integers   int
}

// Every card from sm_70 on lets the groups of a warp shuffle apart.
const ptxHeader = ".version 6.0\n.target sm_70\n.address_size 64\n"

// emitPTX returns the kernels of a network's step.
func emitPTX(table *constants) string {
	p := &ptx{lanes: 16}
	g := &generator{backend: p, constants: table}
	g.multiply("multiply", single, false)
	g.multiply("multiplyScaled", single, true)
	g.jetKernels()
	// Only this kernel's rounding depends on the vector's length.
	for _, p.lanes = range []int{16, 8} {
		g.addDots(single)
	}
	return header + ptxHeader + p.text.String()
}

func (p *ptx) Suffix() string       { return fmt.Sprint("x", p.lanes) }
func (p *ptx) VectorBytes() int     { return 4 * p.lanes }
func (p *ptx) VectorRegisters() int { return 32 }

// op emits an instruction.
func (p *ptx) op(name string, operands ...any) {
	var spelled []string
	for _, operand := range operands {
		if v, ok := operand.(vector); ok {
			operand = fmt.Sprintf("%%v%d", v)
		}
		spelled = append(spelled, fmt.Sprint(operand))
	}
	fmt.Fprintf(&p.body, "\t%s %s;\n", name, strings.Join(spelled, ", "))
}

func (p *ptx) fresh() string {
	p.integers++
	return fmt.Sprintf("%%r%d", p.integers-1)
}

func (p *ptx) Begin(f function) {
	p.function, p.integers = f, 0
	p.body.Reset()
	// A block has a lane for each x, and a group for each y.
	p.op("mov.b32", "%s", "%tid.x")
	p.op("mul.wide.u32", "%lane", "%s", 4)
	p.op("mov.b32", "%t", "%laneid")
	p.op("sub.s32", "%t", "%t", "%s")
	p.op("shl.b32", "%group", 1<<p.lanes-1, "%t")
	for _, source := range [][2]string{{"%a", "%ntid.y"}, {"%b", "%tid.y"}, {"%x", "%ctaid.x"}, {"%y", "%ctaid.y"}, {"%z", "%ctaid.z"}} {
		p.op("mov.b32", "%s", source[1])
		p.op("mul.wide.u32", source[0], "%s", 1)
	}
	p.op("mad.lo.s64", "%x", "%x", "%a", "%b")
	for i := range slices.Concat(f.pointers, f.ints) {
		part := func(to string, k int) { p.op("ld.param.s64", to, fmt.Sprintf("[arguments+%d]", 8*(5*i+k))) }
		own := p.fresh()
		part(own, 0)
		for k, index := range []string{"%x", "%y", "%z"} {
			part("%a", 1+k)
			p.op("mad.lo.s64", own, "%a", index, own)
		}
		part("%a", 4)
		p.op("min.s64", own, own, "%a")
	}
}

func (p *ptx) End() {
	f := p.function
	fmt.Fprintf(&p.text, "\n.visible .entry %s(.param .align 8 .b8 arguments[%d])\n{\n", f.name, 40*(len(f.pointers)+len(f.ints)))
	fmt.Fprintf(&p.text, "\t.reg .pred %%p;\n\t.reg .b32 %%s, %%t, %%group, %%v<%d>;\n\t.reg .b64 %%a, %%b, %%x, %%y, %%z, %%lane, %%r<%d>;\n", p.VectorRegisters(), p.integers)
	fmt.Fprintf(&p.text, "%s\tret;\n}\n", &p.body)
}

func (p *ptx) Mark(label string) { fmt.Fprintf(&p.body, "%s:\n", label) }

func (p *ptx) jump(condition string, r integer, n int, label string) {
	p.op("setp."+condition+".s64", "%p", r, n)
	p.op("@%p bra", label)
}

func (p *ptx) JumpIfLess(r integer, n int, label string)    { p.jump("lt", r, n, label) }
func (p *ptx) JumpIfAtLeast(r integer, n int, label string) { p.jump("ge", r, n, label) }

func (p *ptx) Argument(name string) integer {
	return p.Clone(fmt.Sprintf("%%r%d", p.function.offset(name)/8))
}

func (p *ptx) Clone(r integer) integer {
	clone := p.fresh()
	p.op("mov.b64", clone, r)
	return clone
}

func (p *ptx) Release(...integer)           {}
func (p *ptx) AddConstant(r integer, n int) { p.op("add.s64", r, r, n) }
func (p *ptx) AddInteger(r, other integer)  { p.op("add.s64", r, r, other) }

// place returns the operand for an address, with some more added to it.
func (p *ptx) place(a address, more integer) string {
	for _, addend := range []integer{a.index, more} {
		if addend != nil {
			p.op("add.s64", "%a", a.base, addend)
			a.base = "%a"
		}
	}
	return fmt.Sprintf("[%s+%d]", a.base, a.offset)
}

func (p *ptx) Zero(d vector)                    { p.op("mov.b32", d, 0) }
func (p *ptx) LoadVector(d vector, a address)   { p.op("ld.global.f32", d, p.place(a, "%lane")) }
func (p *ptx) StoreVector(a address, s vector)  { p.op("st.global.f32", p.place(a, "%lane"), s) }
func (p *ptx) LoadScalar(d vector, a address)   { p.op("ld.global.f32", d, p.place(a, nil)) }
func (p *ptx) LoadConstant(d vector, a address) { p.LoadScalar(d, a) }
func (p *ptx) Prefetch(address)                 {}
func (p *ptx) Xor(d, a, b vector)               { p.op("xor.b32", d, a, b) }
func (p *ptx) ParityToSign(d, a vector)         { p.op("shl.b32", d, a, 31) }

func (p *ptx) StoreWidened(address, vector, vector) { panic("a GPU's kernels have no doubles") }

// An instruction that names its rounding is never fused with another.
func (p *ptx) Sub(d, a, b vector)             { p.op("sub.rn.f32", d, a, b) }
func (p *ptx) Mul(d, a, b vector)             { p.op("mul.rn.f32", d, a, b) }
func (p *ptx) AddProduct(sum, a, b vector)    { p.op("fma.rn.f32", sum, a, b, sum) }
func (p *ptx) AddScaled(sum, v, scale vector) { p.AddProduct(sum, v, scale) }

func (p *ptx) SubProduct(sum, a, b vector) {
	p.op("neg.f32", "%s", a)
	p.op("fma.rn.f32", sum, "%s", b, sum)
}

func (p *ptx) MulAdd(a, b, c, spare vector) (result, free vector) {
	p.op("fma.rn.f32", a, a, b, c)
	return a, spare
}

// AddSums adds lanes up in the order of [x86.AddSums]. It takes the memory for zeros, as
// a tile's own gradient is, because to read it would take longer than the products.
func (p *ptx) AddSums(a address, vectors []vector, spare vector) {
	distances := []int{2, 1, 8, 4}
	if len(vectors) == 1 {
		distances = []int{8, 4, 2, 1}
	}
	for i, s := range vectors {
		for _, distance := range distances {
			if distance < p.lanes {
				p.op("shfl.sync.bfly.b32", spare, s, distance, 31, "%group")
				p.op("add.rn.f32", s, s, spare)
			}
		}
		p.op("st.global.f32", p.place(at(a.base, a.offset+4*i), nil), s) // every lane has the same
	}
}
