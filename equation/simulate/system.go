package simulate

import (
	"slices"

	"github.com/deepmod-go/deepmod/equation"
)

// A system is the equations on a lattice, as v' = Lv + N(v, t) with a diagonal L.
//
// A state holds each field's spectrum in turn, followed by that of its velocity
// if it is of second order in time. v is a state that has been separated.
type system struct {
	problem     Problem
	lattice     lattice
	modes       int
	starts      []int         // of each field in a state, and then the state's length
	oscillators []*oscillator // nil for a field of first order
	linear      []complex128  // L
	conjugates  [][2]int
	inputs      []input
	outputs     []output
	times       []float64 // t at every point, if an output uses it

	transform *transform
	joined    []complex128 // nil without an oscillator
	spectrum  []complex128
	values    []float64
}

// An input is a derivative that is needed at some points.
type input struct {
	start  int // in a state, of the spectrum that it is taken from
	symbol []complex128
	values []float64
}

// spectrum sets dst to the derivative's spectrum.
func (in input) spectrum(dst, state []complex128) {
	for j, v := range state[in.start:][:len(dst)] {
		dst[j] = in.symbol[j] * v
	}
}

// An output is a flux or a source of one field.
type output struct {
	field     int
	symbol    []complex128
	evaluator *equation.Evaluator
	inputs    [][]float64
}

func newSystem(p Problem, l lattice) *system {
	s := &system{
		problem: p, lattice: l, modes: l.modes(), starts: []int{0},
		oscillators: make([]*oscillator, len(p.Laws)),
		conjugates:  l.conjugates(),
		transform:   newTransform(l),
		spectrum:    make([]complex128, l.modes()),
		values:      make([]float64, l.size()),
	}
	for f, law := range p.Laws {
		s.starts = append(s.starts, s.starts[f]+len(law.LHS.Along)*s.modes)
	}
	s.linear = make([]complex128, s.starts[len(p.Laws)])
	columns := map[string][]float64{}
	for a, points := range l.points() {
		columns[l.space[a].Name] = points
	}
	for f, law := range p.Laws {
		parts := split(law)
		for _, term := range parts.linear {
			in := s.derivative(term.Term.Factors[0].Derivative, term.Coefficient)
			for j, value := range in.symbol {
				s.linear[in.start+j] += value
			}
		}
		if len(law.LHS.Along) == 2 {
			s.oscillators[f] = newOscillator(s.field(s.linear, f), p.duration())
			s.joined = make([]complex128, len(s.linear))
		}
		s.addOutput(f, parts.source, nil, columns)
		for a, axis := range l.space {
			s.addOutput(f, parts.flux[axis.Name], append(make([]int, a), 1), columns)
		}
	}
	return s
}

// derivative returns factor times a derivative of a field or a potential, with
// no room for values.
func (s *system) derivative(d equation.Derivative, factor float64) input {
	orders := d.Orders(s.problem.Grid.Names())
	symbol := s.lattice.symbol(orders[1:], factor)
	if source, ok := s.problem.Potentials[d.Field]; ok {
		d.Field = source
		s.lattice.invertLaplacian(symbol)
	}
	return input{start: s.starts[slices.Index(s.problem.fields(), d.Field)] + orders[0]*s.modes, symbol: symbol}
}

// addOutput adds a derivative of a formula, unless that is nil, to field f's N.
// columns holds the slices of the variables that other outputs use.
func (s *system) addOutput(f int, formula *equation.Expression, orders []int, columns map[string][]float64) {
	if formula == nil {
		return
	}
	out := output{field: f, symbol: s.lattice.symbol(orders, 1/float64(len(s.values))), evaluator: formula.Evaluator()}
	for _, v := range formula.Variables() {
		if columns[v.String()] == nil {
			columns[v.String()] = s.addInput(v)
		}
		out.inputs = append(out.inputs, columns[v.String()])
	}
	s.outputs = append(s.outputs, out)
}

// addInput returns the slice that will hold the time or a derivative.
func (s *system) addInput(v equation.Variable) []float64 {
	values := make([]float64, len(s.values))
	if v.Coordinate == equation.Time {
		s.times = values
		return values
	}
	in := s.derivative(v.Derivative, 1)
	in.values = values
	s.inputs = append(s.inputs, in)
	return values
}

// field returns one field's part of a state, with its velocity.
func (s *system) field(state []complex128, f int) []complex128 {
	return state[s.starts[f]:s.starts[f+1]]
}

// value returns one field's spectrum in a state, without its velocity.
func (s *system) value(state []complex128, f int) []complex128 {
	return state[s.starts[f]:][:s.modes]
}

// separate changes a state to the variables in which L is diagonal.
func (s *system) separate(state []complex128) {
	for f, o := range s.oscillators {
		if o != nil {
			o.separate(s.field(state, f))
		}
	}
}

// join undoes separate.
func (s *system) join(v []complex128) {
	for f, o := range s.oscillators {
		if o != nil {
			o.join(s.field(v, f))
		}
	}
}

// nonlinear sets dst to N(v, t). Products are not dealiased: the integrator
// keeps the top of the spectrum, and so its aliases, negligible.
func (s *system) nonlinear(dst, v []complex128, t float64) {
	state := v
	if s.joined != nil {
		state = s.joined
		copy(state, v)
		s.join(state)
	}
	for i := range s.times {
		s.times[i] = t
	}
	for _, in := range s.inputs {
		in.spectrum(s.spectrum, state)
		s.transform.synthesise(in.values, s.spectrum)
	}
	clear(dst)
	for _, out := range s.outputs {
		out.evaluator.Eval(s.values, out.inputs)
		s.transform.analyse(s.spectrum, s.values)
		sum := s.value(dst, out.field)
		for j := range sum {
			sum[j] += out.symbol[j] * s.spectrum[j]
		}
	}
	for f, o := range s.oscillators {
		if o != nil {
			o.drive(s.field(dst, f), s.field(state, f))
		}
	}
}
