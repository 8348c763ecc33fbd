// Package simulate integrates ODEs, and PDEs on a periodic domain.
//
// Space is a Fourier series with as many modes as the solution needs. Time
// advances by the exponential Runge-Kutta method ETDRK4, which is exact for
// each field's own linear terms, however stiff; step doubling picks the step.
package simulate

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// The ways in which an integration fails. [errors.Is] finds them in Solve's error.
var (
	ErrBlowUp     = errors.New("the solution blows up")
	ErrUnresolved = errors.New("the solution is too sharp to resolve")
	ErrTooStiff   = errors.New("the equation needs too many steps")
)

const (
	defaultTolerance = 1e-7
	defaultMaxWork   = 1e9
	// maxOrder is the highest derivative in space that is integrated.
	maxOrder = 16
)

// nowhere is the space of an ODE, whose fields have a mean and no other mode.
var nowhere = Axis{Name: "_", To: 0.5, Points: 2, Period: 1}

// A Problem is a set of equations, a start, and the points that are wanted.
type Problem struct {
	// Laws has an entry FIELD_t = ... for each field.
	Laws []equation.Law
	// Initial has each field's formula at the grid's first time.
	Initial []*equation.Expression
	// Grid is time and, unless the equations are ODEs, one periodic coordinate of space.
	Grid Grid
	// Tolerance bounds the steps' estimated errors, summed over the record, as a
	// share of each field's variation. Extrapolation makes the true error
	// smaller, and chaos makes it larger. Zero means 1e-7.
	Tolerance float64
	// MaxWork limits the effort, counted as evaluations of the equations at one
	// point. Zero means 1e9, which takes about half a minute.
	MaxWork float64
}

// Solve returns the values of each law's field on the grid.
func Solve(ctx context.Context, p Problem) ([][]float64, error) {
	if err := p.validate(); err != nil {
		return nil, err
	}
	size := p.Grid.Size()
	if len(p.Grid) == 1 {
		p.Grid = Grid{p.Grid[0], nowhere}
	}
	p.Tolerance = cmp.Or(p.Tolerance, defaultTolerance)
	p.MaxWork = cmp.Or(p.MaxWork, defaultMaxWork)
	solver, err := newIntegrator(ctx, p)
	if err != nil {
		return nil, err
	}
	time, space := p.Grid[0], p.Grid[1]
	sampler := newSampler(space)
	fields := make([][]float64, len(p.Laws))
	for f := range fields {
		fields[f] = make([]float64, size)
	}
	for frame := range time.Points {
		if err := solver.advance(ctx, time.at(frame)); err != nil {
			return nil, err
		}
		for f, values := range fields {
			if modes := solver.system.field(solver.state, f); space == nowhere {
				values[frame] = real(modes[0])
			} else {
				sampler.sample(values[frame*space.Points:][:space.Points], modes)
			}
		}
	}
	return fields, nil
}

func (p Problem) fields() []string {
	fields := make([]string, len(p.Laws))
	for f, law := range p.Laws {
		fields[f] = law.LHS.Field
	}
	return fields
}

func (p Problem) validate() error {
	if err := p.Grid.Validate(); err != nil {
		return err
	}
	space := append(slices.Clip(p.Grid), nowhere)[1]
	switch {
	case len(p.Grid) > 2:
		return fault.Input("only equations in time and at most one coordinate of space can be integrated")
	case space.Period == 0:
		return fault.Input("%s needs a period, because equations are integrated on a periodic domain", space.Name)
	case len(p.Laws) == 0 || len(p.Laws) != len(p.Initial):
		return fault.Input("each field needs one equation and one initial state")
	case p.Tolerance != 0 && !(p.Tolerance >= 1e-10 && p.Tolerance <= 1e-2):
		return fault.Input("the tolerance must be from 1e-10 to 0.01")
	}
	fields := p.fields()
	for f, law := range p.Laws {
		if !slices.Equal(law.LHS.Along, []string{equation.Time}) {
			return fault.Input("cannot integrate %s: the left side must be a first derivative in time", law.LHS)
		}
		if slices.Index(fields, law.LHS.Field) != f {
			return fault.Input("%s has two equations", law.LHS.Field)
		}
		for _, v := range law.RHS.Variables() {
			d := v.Derivative
			inSpace := slices.Contains(fields, d.Field) && d.Equal(equation.D(d.Field, space.Name, min(len(d.Along), maxOrder)))
			if !inSpace && !slices.Contains(p.Grid.Names(), v.Coordinate) {
				return fault.Input("cannot integrate %s: its right side may hold coordinates, fields and up to %d derivatives in space, but not %s", law.LHS, maxOrder, v)
			}
		}
	}
	return nil
}
