// Package simulate integrates ODEs, and PDEs in up to three dimensions, of first
// or second order in time.
//
// [Solve] takes a periodic domain. Space is a Fourier series with as many modes
// as the solution needs. Time advances by the exponential Runge-Kutta method
// ETDRK4, which is exact for each field's own linear terms, however stiff; step
// doubling picks the step.
//
// A [Track] takes a box whose edges and inputs are known from a record. Space is
// central differences, and time advances by a linearly implicit method.
package simulate

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/deepmod-go/deepmod/equation"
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
	// Laws has an entry FIELD_t = ... or FIELD_tt = ... for each field.
	Laws []equation.Law
	// Initial has each field's formula at the grid's first time.
	Initial []*equation.Expression
	// Velocities has, by field, FIELD_t at that time for laws of second order.
	// One that is left out is zero.
	Velocities map[string]*equation.Expression
	// Measured, if it is set, gives the fields whose formulas are nil, and their velocities, where
	// points[c][i] is coordinate c of point i. It need not be quite smooth or periodic:
	// the shortest waves, up to 3 times Tolerance of its variation, are left out.
	Measured func(d equation.Derivative, points [][]float64) ([]float64, error)
	// Potentials names further fields that formulas may use. Each has no mean,
	// and its Laplacian is the field that it maps to, less that field's mean.
	Potentials map[string]string
	// Observables are formulas, like the laws' right sides, to evaluate on the grid.
	Observables []*equation.Expression
	// Grid is time and up to three periodic coordinates of space.
	Grid Grid
	// Modes fixes the number of points to each period, and then nothing checks
	// that they are enough. Zero means as many as the solution needs.
	Modes int
	// Tolerance bounds the steps' estimated errors, summed over the record, as a
	// share of each field's variation. Extrapolation makes the true error
	// smaller, and chaos makes it larger. Zero means 1e-7.
	Tolerance float64
	// MaxWork limits the effort, counted as evaluations of the equations at one
	// point. Zero means 1e9, which takes about half a minute, and allows a second
	// try where stiff nonlinear terms may have passed for a sharp solution.
	MaxWork float64
	// Threads caps the cores, of which a large problem uses two, and does not change the result. Zero means no cap.
	Threads int

	// wary shortens steps that excite the shortest waves, where more modes would only make that worse.
	wary bool
}

// Solve returns the values of each law's field on the grid, and then those of
// the observables.
func Solve(ctx context.Context, p Problem) ([][]float64, error) {
	if err := p.validate(); err != nil {
		return nil, err
	}
	values, err := solve(ctx, p)
	if (errors.Is(err, ErrUnresolved) || errors.Is(err, ErrBlowUp)) && p.MaxWork == 0 && slices.ContainsFunc(p.Laws, hasStiffSource) {
		p.wary = true
		return solve(ctx, p)
	}
	return values, err
}

func solve(ctx context.Context, p Problem) ([][]float64, error) {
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
	defer solver.close()
	var formulas []*equation.Expression
	for _, field := range p.fields() {
		formulas = append(formulas, equation.Derivative{Field: field}.Term().Expression())
	}
	formulas = append(formulas, p.Observables...)
	values := make([][]float64, len(formulas))
	for i := range values {
		values[i] = make([]float64, size)
	}
	var recorder *recorder
	for frame := range p.Grid[0].Points {
		if err := solver.advance(ctx, p.Grid[0].At(frame)); err != nil {
			return nil, err
		}
		if recorder == nil || recorder.system != solver.system {
			recorder = newRecorder(solver.system, formulas)
		}
		if err := recorder.record(values, frame, solver.state); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (p Problem) duration() float64 { return p.Grid[0].To - p.Grid[0].From }

func (p Problem) fields() []string {
	fields := make([]string, len(p.Laws))
	for f, law := range p.Laws {
		fields[f] = law.LHS.Field
	}
	return fields
}
