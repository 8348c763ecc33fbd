package simulate

import (
	"slices"

	"gonum.org/v1/gonum/cmplxs"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fourier"
	"github.com/deepmod-go/deepmod/internal/kernel"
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
	drives      []drive   // by field
	times       []float64 // t at every point, if an output uses it

	transform transform
	joined    []complex128   // nil without an oscillator
	spectra   [][]complex128 // room for each output of one field
	values    []float64      // at each point; an ODE needs only one
}

// An input is a derivative that is needed at some points.
type input struct {
	start  int          // in a state, of the spectrum that it is taken from
	symbol []complex128 // nil for the field itself
	values []float64
}

// spectrum returns the derivative's spectrum, which may be in room.
func (in *input) spectrum(room, state []complex128) []complex128 {
	if in.symbol == nil {
		return state[in.start:][:len(room)]
	}
	kernel.SumProducts(room, in.symbol, state[in.start:])
	return room
}

// A drive is one field's N.
type drive struct {
	outputs []output
	// factors has each output's symbol and then its spectrum.
	factors [][]complex128
}

// An output is a flux or a source.
type output struct {
	evaluator *equation.Evaluator
	inputs    [][]float64
}

func newSystem(p Problem, l lattice) *system {
	s := &system{
		problem: p, lattice: l, modes: l.modes(), starts: []int{0},
		oscillators: make([]*oscillator, len(p.Laws)),
		conjugates:  l.conjugates(),
		transform:   newTransform(l),
		drives:      make([]drive, len(p.Laws)),
		spectra:     [][]complex128{fourier.Make(l.modes())},
		values:      kernel.Aligned[float64](l.size()),
	}
	if l.space[0] == nowhere {
		s.values = s.values[:1]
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
			start, symbol := s.symbol(term.Term.Factors[0].Derivative, term.Coefficient)
			cmplxs.Add(s.linear[start:][:s.modes], symbol)
		}
		if len(law.LHS.Along) == 2 {
			s.oscillators[f] = newOscillator(s.field(s.linear, f), p.duration())
			s.joined = fourier.Make(len(s.linear))
		}
		s.addOutput(f, parts.source, nil, columns)
		for a, axis := range l.space {
			s.addOutput(f, parts.flux[axis.Name], append(make([]int, a), 1), columns)
		}
	}
	return s
}

// symbol returns factor times a derivative of a field or a potential, as what multiplies the spectrum at some start in a state.
func (s *system) symbol(d equation.Derivative, factor float64) (start int, symbol []complex128) {
	orders := d.Orders(s.problem.Grid.Names())
	symbol = s.lattice.symbol(orders[1:], factor)
	if source, ok := s.problem.Potentials[d.Field]; ok {
		d.Field = source
		s.lattice.invertLaplacian(symbol)
	}
	return s.starts[slices.Index(s.problem.fields(), d.Field)] + orders[0]*s.modes, symbol
}

// newInput returns a derivative, with room for its values at some points.
func (s *system) newInput(d equation.Derivative, points int) input {
	in := input{values: kernel.Aligned[float64](points)}
	in.start, in.symbol = s.symbol(d, 1)
	if s.problem.Potentials[d.Field] == "" && !slices.ContainsFunc(d.Along, func(c string) bool { return c != equation.Time }) {
		in.symbol = nil
	}
	return in
}

// addOutput adds a derivative of a formula, unless that is nil, to field f's N.
// columns holds the slices of the variables that other outputs use.
func (s *system) addOutput(f int, formula *equation.Expression, orders []int, columns map[string][]float64) {
	if formula == nil {
		return
	}
	out := output{evaluator: formula.Evaluator()}
	for _, v := range formula.Variables() {
		if columns[v.String()] == nil {
			columns[v.String()] = s.addInput(v)
		}
		out.inputs = append(out.inputs, columns[v.String()])
	}
	d := &s.drives[f]
	if len(d.outputs) == len(s.spectra) {
		s.spectra = append(s.spectra, fourier.Make(s.modes))
	}
	d.factors = append(d.factors, s.lattice.symbol(orders, 1/float64(len(s.values))), s.spectra[len(d.outputs)])
	d.outputs = append(d.outputs, out)
}

// addInput returns the slice that will hold the time or a derivative.
func (s *system) addInput(v equation.Variable) []float64 {
	if v.Coordinate == equation.Time {
		s.times = make([]float64, len(s.values))
		return s.times
	}
	in := s.newInput(v.Derivative, len(s.values))
	s.inputs = append(s.inputs, in)
	return in.values
}

// field returns one field's part of a state, with its velocity.
func (s *system) field(state []complex128, f int) []complex128 {
	return state[s.starts[f]:s.starts[f+1]]
}

// value returns one field's spectrum in a state, without its velocity.
func (s *system) value(state []complex128, f int) []complex128 {
	return state[s.starts[f]:][:s.modes]
}

// separated returns a state in the variables in which L is diagonal, in room if they differ.
func (s *system) separated(room, state []complex128) []complex128 {
	if s.joined == nil {
		return state
	}
	copy(room, state)
	for f, o := range s.oscillators {
		if o != nil {
			o.separate(s.field(room, f))
		}
	}
	return room
}

// join undoes separated.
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
	if len(s.values) == 1 {
		s.driveMeans(dst, state)
	} else {
		s.driveModes(dst, state)
	}
	for f, o := range s.oscillators {
		if o != nil {
			o.drive(s.field(dst, f), s.field(state, f))
		}
	}
}

// driveModes sets each field's spectrum in dst to the sum of its outputs.
func (s *system) driveModes(dst, state []complex128) {
	for _, in := range s.inputs {
		s.transform.synthesise(in.values, in.spectrum(s.spectra[0], state))
	}
	for f, d := range s.drives {
		for i, out := range d.outputs {
			out.evaluator.Eval(s.values, out.inputs)
			s.transform.analyse(s.spectra[i], s.values)
		}
		kernel.SumProducts(s.value(dst, f), d.factors...)
	}
}

// driveMeans does so for an ODE, whose transforms would cost more than its equations.
func (s *system) driveMeans(dst, state []complex128) {
	for i := range s.inputs {
		in := &s.inputs[i]
		in.values[0] = real(in.spectrum(s.spectra[0], state)[0])
	}
	for f := range s.drives {
		if dst[s.starts[f]] = 0; s.drives[f].outputs != nil {
			source := &s.drives[f].outputs[0]
			source.evaluator.Eval(s.values, source.inputs)
			dst[s.starts[f]] = complex(s.values[0], 0)
		}
	}
}
