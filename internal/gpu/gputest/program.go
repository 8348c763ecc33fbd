package gputest

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/deepmod-go/deepmod/internal/gpu"
)

// A program is a parsed kernel. Its operands are all registers, and some of those hold constants.
type program struct {
	code      []instruction
	labels    map[string]int
	numbers   map[string]int
	registers []register
}

type instruction struct {
	name, label string
	operands    [5]int
	offset      int64
}

type register [16]int64

var programs = sync.OnceValue(func() map[string]*program {
	all := map[string]*program{}
	for _, text := range strings.Split(gpu.Kernels, ".entry ")[1:] {
		name, _, _ := strings.Cut(text, "(")
		all[name] = &program{labels: map[string]int{}, numbers: map[string]int{}}
		for line := range strings.Lines(text) {
			all[name].add(strings.TrimSpace(line))
		}
	}
	return all
})

func (p *program) add(line string) {
	if label, ok := strings.CutSuffix(line, ":"); ok {
		p.labels[label] = len(p.code)
	}
	line, ok := strings.CutSuffix(line, ";")
	if !ok || line[0] == '.' || line == "ret" {
		return
	}
	if label, ok := strings.CutPrefix(line, "@%p bra "); ok {
		p.code = append(p.code, instruction{name: "bra", label: label, operands: [5]int{p.number("%p")}})
		return
	}
	name, operands, _ := strings.Cut(line, " ")
	in := instruction{name: name}
	for i, operand := range strings.Split(operands, ", ") {
		operand, offset, isAddress := strings.Cut(strings.Trim(operand, "[]"), "+")
		if in.operands[i] = p.number(operand); isAddress {
			in.offset, _ = strconv.ParseInt(offset, 10, 64)
		}
	}
	p.code = append(p.code, in)
}

func (p *program) number(operand string) int {
	if _, ok := p.numbers[operand]; !ok {
		var r register
		constant, _ := strconv.ParseInt(operand, 10, 64) // 0 for a name
		for lane := range r {
			r[lane] = constant
		}
		p.numbers[operand], p.registers = len(p.registers), append(p.registers, r)
	}
	return p.numbers[operand]
}

// A group is the threads that share one vector.
type group struct {
	*program
	lanes     int
	arguments []int
	memory    []float32
	state     []register
}

func (g *group) run(x, y, z int) {
	g.state = append(g.state[:0], g.registers...)
	for lane := range g.lanes {
		for name, value := range map[string]int{"%tid.x": lane, "%tid.y": x % 2, "%ntid.y": 2, "%ctaid.x": x / 2, "%ctaid.y": y, "%ctaid.z": z} {
			g.state[g.numbers[name]][lane] = int64(value)
		}
	}
	for at := 0; at < len(g.code); at++ {
		if in := &g.code[at]; in.name != "bra" {
			g.execute(in)
		} else if g.state[in.operands[0]][0] != 0 {
			at = g.labels[in.label] - 1
		}
	}
}

func single(bits int64) float32 { return math.Float32frombits(uint32(bits)) }
func bitsOf(x float32) int64    { return int64(math.Float32bits(x)) }

func (g *group) execute(in *instruction) {
	d, as, bs, cs := &g.state[in.operands[0]], g.state[in.operands[1]], &g.state[in.operands[2]], &g.state[in.operands[3]]
	compute := arithmetic[in.name]
	for lane := range g.lanes {
		switch {
		case compute != nil:
			d[lane] = compute(as[lane], bs[lane], cs[lane])
		case in.name == "ld.param.s64":
			d[lane] = int64(g.arguments[in.offset/8])
		case in.name == "ld.global.f32":
			d[lane] = bitsOf(g.memory[(as[lane]+in.offset)/4])
		case in.name == "st.global.f32":
			g.memory[(d[lane]+in.offset)/4] = single(as[lane])
		case in.name == "shfl.sync.bfly.b32":
			d[lane] = as[int64(lane)^bs[lane]]
		default:
			panic(fmt.Sprint("gputest: unknown instruction ", in.name))
		}
	}
}

func truth(is bool) int64 {
	if is {
		return 1
	}
	return 0
}

var arithmetic = map[string]func(a, b, c int64) int64{
	"mov.b32":      func(a, _, _ int64) int64 { return a },
	"mov.b64":      func(a, _, _ int64) int64 { return a },
	"add.s64":      func(a, b, _ int64) int64 { return a + b },
	"sub.s32":      func(a, b, _ int64) int64 { return int64(uint32(a - b)) },
	"mul.wide.u32": func(a, b, _ int64) int64 { return a * b },
	"mad.lo.s64":   func(a, b, c int64) int64 { return a*b + c },
	"min.s64":      func(a, b, _ int64) int64 { return min(a, b) },
	"shl.b32":      func(a, b, _ int64) int64 { return int64(uint32(a) << uint32(b)) },
	"xor.b32":      func(a, b, _ int64) int64 { return a ^ b },
	"setp.lt.s64":  func(a, b, _ int64) int64 { return truth(a < b) },
	"setp.ge.s64":  func(a, b, _ int64) int64 { return truth(a >= b) },
	"neg.f32":      func(a, _, _ int64) int64 { return bitsOf(-single(a)) },
	"add.rn.f32":   func(a, b, _ int64) int64 { return bitsOf(single(a) + single(b)) },
	"sub.rn.f32":   func(a, b, _ int64) int64 { return bitsOf(single(a) - single(b)) },
	"mul.rn.f32":   func(a, b, _ int64) int64 { return bitsOf(single(a) * single(b)) },
	"fma.rn.f32": func(a, b, c int64) int64 {
		return bitsOf(fused(float64(single(a)), float64(single(b)), float64(single(c))))
	},
}

// fused rounds a·b + c to a single once. The product is exact, and so is the sum's error.
// An inexact sum is made odd, so that its second rounding cannot take it for a tie.
func fused(a, b, c float64) float32 {
	product := a * b
	sum := product + c
	part := sum - product
	if lost := (product - (sum - part)) + (c - part); lost != 0 && math.Float64bits(sum)%2 == 0 {
		sum = math.Nextafter(sum, sum+math.Copysign(math.Inf(1), lost))
	}
	return float32(sum)
}
