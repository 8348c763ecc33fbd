package export

import (
	"slices"

	"github.com/deepmod-go/deepmod/equation"
)

// A program is the method of lines for a system, in one language's identifiers.
// With no space, it is the system itself, reduced to the first order.
type program struct {
	Space []string
	// Held is how far the widest central difference reaches along each axis.
	Held []int
	// States are the fields and their lower derivatives in time, and Rates has the derivative of each.
	States, Rates []string
	// Inputs are functions that the caller supplies, one for each input or derivative of one.
	Inputs      []string
	Derivatives []inSpace
	// Changes says what the changed names stand for.
	Changes []string
}

// Arguments lists what the caller gives besides the time and the state.
func (p program) Arguments() []string { return slices.Concat(p.Space, p.Inputs) }

// inSpace is a derivative of a state, with its order along each axis.
type inSpace struct {
	Name, Of string
	Orders   []int
}

func (s System) program(l language) (program, error) {
	if err := s.validate(); err != nil {
		return program{}, err
	}
	space := s.space()
	p := program{Space: l.names.all(space), Held: make([]int, len(space))}
	name := func(d equation.Derivative) string { return l.names.variable(equation.Variable{Derivative: d}) }
	for _, e := range s.Equations {
		for order := range e.LHS.Along {
			if p.States = append(p.States, name(equation.D(e.LHS.Field, equation.Time, order))); order > 0 {
				p.Rates = append(p.Rates, p.States[len(p.States)-1])
			}
		}
		p.Rates = append(p.Rates, rightSide(l, e))
	}
	for _, v := range variablesOf(s.Equations) {
		switch d := v.Derivative; {
		case v.Coordinate != "":
		case s.order(d.Field) == 0:
			p.Inputs = append(p.Inputs, name(d))
		case !d.Equal(inTime(d)):
			orders := d.Orders(append([]string{equation.Time}, space...))[1:]
			for axis, order := range orders {
				p.Held[axis] = max(p.Held[axis], (order+1)/2)
			}
			p.Derivatives = append(p.Derivatives, inSpace{name(d), name(inTime(d)), orders})
		}
	}
	slices.Sort(p.Inputs)
	p.Changes = l.names.changes
	return p, nil
}
