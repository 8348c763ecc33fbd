package simulate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/deepmod-go/deepmod/equation"
)

// A splitLaw is a right side, sorted by how each part is best computed:
//
//	u_t = Σ linear[k] ∂ᵏu + ∂flux + source
type splitLaw struct {
	linear       []equation.Summand
	flux, source *equation.Expression // nil for zero
}

// split writes u^p u_x as the derivative of a flux, which saves one transform
// in three and conserves the mean exactly.
func split(law equation.Law) splitLaw {
	terms, rest := law.RHS.Expand()
	var parts splitLaw
	var flux, source []equation.Summand
	for _, s := range terms {
		f := s.Term.Factors
		switch {
		case slices.ContainsFunc(f, func(factor equation.Factor) bool { return !factor.IsPlain() }):
			source = append(source, s)
		case len(f) == 1 && f[0].Power == 1 && f[0].Derivative.Field == law.LHS.Field:
			parts.linear = append(parts.linear, s)
		case len(f) == 2 && f[0].Derivative.Field == f[1].Derivative.Field &&
			len(f[0].Derivative.Along) == 0 && len(f[1].Derivative.Along) == 1 && f[1].Power == 1:
			power := f[0].Power + 1
			flux = append(flux, equation.Summand{
				Term:        equation.Product(equation.Factor{Derivative: f[0].Derivative, Power: power}),
				Coefficient: s.Coefficient / float64(power),
			})
		default:
			source = append(source, s)
		}
	}
	if flux != nil {
		parts.flux = equation.Sum(flux, nil)
	}
	if source != nil || rest != nil {
		parts.source = equation.Sum(source, rest)
	}
	return parts
}

// A system is the equations on n points of one period, as v' = Lv + N(v, t)
// with a diagonal L. The state v holds each field's Fourier coefficients in
// turn, from the mean to the last mode below n/2, divided by n.
type system struct {
	n, modes int
	linear   []complex128 // L
	inputs   []input
	outputs  []output
	times    []float64 // t at every point, if an output uses it

	fft      *fourier.FFT
	spectrum []complex128
	values   []float64
}

// An input is a derivative that N needs at the points.
type input struct {
	field  int
	symbol []complex128
	values []float64
}

// An output is a flux or a source of one field.
type output struct {
	field     int
	symbol    []complex128
	evaluator *equation.Evaluator
	inputs    [][]float64
}

func newSystem(p Problem, n int) *system {
	s := &system{
		n: n, modes: n / 2,
		linear:   make([]complex128, len(p.Laws)*n/2),
		fft:      fourier.NewFFT(n),
		spectrum: make([]complex128, n/2+1),
		values:   make([]float64, n),
	}
	space := p.Grid[1]
	columns := map[string][]float64{space.Name: periodPoints(space, n)}
	for f, law := range p.Laws {
		parts := split(law)
		linear := s.field(s.linear, f)
		for _, term := range parts.linear {
			order := len(term.Term.Factors[0].Derivative.Along)
			for j, value := range s.symbol(space, order, term.Coefficient) {
				linear[j] += value
			}
		}
		for order, formula := range []*equation.Expression{parts.source, parts.flux} {
			if formula == nil {
				continue
			}
			out := output{field: f, symbol: s.symbol(space, order, 1/float64(n)), evaluator: formula.Evaluator()}
			for _, v := range formula.Variables() {
				if columns[v.String()] == nil {
					columns[v.String()] = s.addInput(p, v)
				}
				out.inputs = append(out.inputs, columns[v.String()])
			}
			s.outputs = append(s.outputs, out)
		}
	}
	return s
}

// addInput returns the slice that will hold the time or a derivative.
func (s *system) addInput(p Problem, v equation.Variable) []float64 {
	values := make([]float64, s.n)
	if v.Coordinate == equation.Time {
		s.times = values
		return values
	}
	s.inputs = append(s.inputs, input{
		field:  slices.Index(p.fields(), v.Derivative.Field),
		symbol: s.symbol(p.Grid[1], len(v.Derivative.Along), 1),
		values: values,
	})
	return values
}

// periodPoints spreads n points over a period, the first at the axis's start.
// They wrap around to stay in the period that is centred on the axis, so that a
// pulse has room on both sides of the part that is observed.
func periodPoints(space Axis, n int) []float64 {
	points := make([]float64, n)
	for i := range points {
		points[i] = space.From + space.Period*float64(i)/float64(n)
		if points[i] > (space.From+space.To+space.Period)/2 {
			points[i] -= space.Period
		}
	}
	return points
}

// symbol returns factor·(ik)^order for each mode's wavenumber k.
func (s *system) symbol(space Axis, order int, factor float64) []complex128 {
	symbol := make([]complex128, s.modes)
	for j := range symbol {
		symbol[j] = complex(factor, 0)
		for range order {
			symbol[j] *= complex(0, 2*math.Pi*float64(j)/space.Period)
		}
	}
	return symbol
}

// field returns one field's part of a state.
func (s *system) field(state []complex128, f int) []complex128 {
	return state[f*s.modes:][:s.modes]
}

// nonlinear sets dst to N(state, t). Products are not dealiased: the
// integrator keeps the top of the spectrum, and so its aliases, negligible.
func (s *system) nonlinear(dst, state []complex128, t float64) {
	for i := range s.times {
		s.times[i] = t
	}
	s.spectrum[s.modes] = 0
	for _, in := range s.inputs {
		for j, v := range s.field(state, in.field) {
			s.spectrum[j] = in.symbol[j] * v
		}
		s.fft.Sequence(in.values, s.spectrum)
	}
	clear(dst)
	for _, out := range s.outputs {
		out.evaluator.Eval(s.values, out.inputs)
		s.fft.Coefficients(s.spectrum, s.values)
		sum := s.field(dst, out.field)
		for j := range sum {
			sum[j] += out.symbol[j] * s.spectrum[j]
		}
	}
}
