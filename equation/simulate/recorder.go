package simulate

import (
	"slices"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// A recorder evaluates formulas of a system's state on the grid, a frame at a time.
type recorder struct {
	system   *system
	sampler  *gridSampler
	inputs   []input
	formulas []recorded
	times    []float64 // t at every point of a frame, if a formula uses it
	spectrum []complex128
}

type recorded struct {
	formula   *equation.Expression
	evaluator *equation.Evaluator
	inputs    [][]float64
}

func newRecorder(s *system, formulas []*equation.Expression) *recorder {
	space := s.lattice.space
	r := &recorder{system: s, sampler: newGridSampler(s.lattice), spectrum: make([]complex128, s.modes)}
	columns := map[string][]float64{}
	for _, formula := range formulas {
		out := recorded{formula: formula, evaluator: formula.Evaluator()}
		for _, v := range formula.Variables() {
			if columns[v.String()] == nil {
				columns[v.String()] = r.addInput(space, v)
			}
			out.inputs = append(out.inputs, columns[v.String()])
		}
		r.formulas = append(r.formulas, out)
	}
	return r
}

// addInput returns the slice that holds a variable at the points of a frame.
func (r *recorder) addInput(space Grid, v equation.Variable) []float64 {
	switch v.Coordinate {
	case equation.Time:
		r.times = make([]float64, space.Size())
		return r.times
	case "":
		in := r.system.newInput(v.Derivative, space.Size())
		r.inputs = append(r.inputs, in)
		return in.values
	}
	return space.Points()[slices.Index(space.Names(), v.Coordinate)]
}

// record fills one frame of each formula's values, given the state at its time.
func (r *recorder) record(values [][]float64, frame int, state []complex128) error {
	time := r.system.problem.Grid[0]
	for i := range r.times {
		r.times[i] = time.At(frame)
	}
	for _, in := range r.inputs {
		r.sampler.sample(in.values, in.spectrum(r.spectrum, state))
	}
	for i, out := range r.formulas {
		size := len(values[i]) / time.Points
		dst := values[i][frame*size:][:size]
		out.evaluator.Eval(dst, out.inputs)
		if bad := slices.IndexFunc(dst, notFinite); bad >= 0 {
			return fault.Input("%s gives %g at t = %.6g", out.formula, dst[bad], time.At(frame))
		}
	}
	return nil
}
