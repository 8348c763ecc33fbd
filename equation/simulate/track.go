package simulate

import (
	"slices"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// A Guide is fields that are already known, such as those fitted to a record.
type Guide interface {
	// OnGrid returns a field, or a derivative of it, at every combination of the
	// coordinates' values, with the last changing fastest. It is NaN in a hole.
	OnGrid(d equation.Derivative, axes [][]float64) ([]float64, error)
}

// Bounded is a set of equations in a box that is not periodic.
type Bounded struct {
	// Laws has an entry FIELD_t = ... or FIELD_tt = ... for each field. Any other
	// field that they use is an input.
	Laws []equation.Law
	// Box is time and up to three coordinates of space. If time has points, each is a
	// frame. Other points, and periods, are ignored.
	Box Grid
	// Guide gives the inputs, and the fields at the edges of the box and of any holes.
	Guide Guide
	// Walls takes only the guide's values on the edges, and no slopes. Otherwise it holds a strip within each.
	Walls bool
	// Start gives the fields and their velocities at the first time. Nil means the guide.
	Start Guide
	// Scales has, for each law, the least variation of its field that errors are relative to.
	// It may be nil.
	Scales []float64
	// Tolerance is roughly the error to aim for, as a share of each field's variation.
	Tolerance float64
	// Threads caps the cores, and does not change the result. Zero means no cap.
	Threads int
}

// A Track is a bounded problem on a lattice. It is not safe for concurrent use.
type Track struct {
	// Grid has the lattice's points in space, and the times of its frames.
	Grid Grid
	// Work counts the effort so far, in units of about a tenth of a microsecond.
	Work float64

	problem Bounded
	inner   Grid
	// components are the fields, in the order of the laws, and then the velocities of those of second order.
	components []component
	inputs     []equation.Derivative
	// halo is how far the differences reach, and so how many points the guide holds at each edge.
	halo int
	// size counts the points of a frame, and tolerance bounds the error of one step.
	size      int
	tolerance float64
	frames    []frame
	stepper   *rosenbrock
}

// A component is a part of the state, with the sizes that it has in the guide.
type component struct {
	equation.Derivative
	// reach is its furthest distance from the mean.
	mean, scale, reach float64
}

// NewTrack chooses a lattice that resolves the guide and the start.
func NewTrack(b Bounded) (*Track, error) {
	t := &Track{problem: b, halo: 3}
	for _, law := range b.Laws {
		t.components = append(t.components, component{Field: law.LHS.Field})
	}
	for _, law := range b.Laws {
		if len(law.LHS.Along) == 2 {
			t.components = append(t.components, component{Derivative: equation.D(law.LHS.Field, equation.Time, 1)})
		}
	}
	if err := t.readLaws(); err != nil {
		return nil, err
	}
	grid, err := t.resolve()
	if err != nil {
		return nil, err
	}
	t.setGrid(grid)
	return t, nil
}

// readLaws finds the inputs and the halo, and refuses what cannot be integrated.
func (t *Track) readLaws() error {
	p := Problem{Laws: t.problem.Laws, Grid: slices.Clone(t.problem.Box)}
	for c := range p.Grid {
		p.Grid[c].Points = 2
	}
	if err := p.Grid.Validate(); err != nil {
		return err
	}
	if err := p.validateShape(); err != nil {
		return err
	}
	for _, law := range p.Laws {
		for _, v := range law.RHS.Variables() {
			switch d := v.Derivative; {
			case v.Coordinate == "" && p.order(d.Field) == 0:
				if !slices.ContainsFunc(t.inputs, d.Equal) {
					t.inputs = append(t.inputs, d)
				}
			case !p.gives(v):
				return cannotIntegrate(law, v)
			case v.Coordinate == "":
				// That makes the differences of sixth order at least.
				t.halo = max(t.halo, 2+(slices.Max(append(d.Orders(p.Grid.Names())[1:], 0))+1)/2)
			}
		}
	}
	if t.problem.Scales != nil && len(t.problem.Scales) != len(p.Laws) || !(t.problem.Tolerance > 0) {
		return fault.Input("a bounded problem needs a positive tolerance, and a scale for each field or for none")
	}
	return nil
}

// setGrid takes the points within the box. Beyond walls, it adds those that the differences reach.
func (t *Track) setGrid(g Grid) {
	t.inner, g = g, slices.Clone(g)
	for c := 1; c < len(g) && t.problem.Walls; c++ {
		margin := float64(t.halo-1) * g[c].spacing()
		g[c].From, g[c].To, g[c].Points = g[c].From-margin, g[c].To+margin, g[c].Points+2*(t.halo-1)
	}
	t.Grid, t.size, t.frames = g, g[1:].Size(), make([]frame, g[0].Points)
	t.stepper = newRosenbrock(t)
}

// Finer returns the problem with half as many points again along each coordinate of
// space, the same frames and shorter steps. It returns nil if that is too large.
func (t *Track) Finer() *Track {
	finer, grid := *t, slices.Clone(t.inner)
	for c := 1; c < len(grid); c++ {
		grid[c].Points += grid[c].Points / 2
	}
	if grid.Size()*(len(t.components)+len(t.inputs)) > MaxGridPoints {
		return nil
	}
	finer.Work, finer.tolerance = 0, t.tolerance/4
	finer.setGrid(grid)
	return &finer
}

// Scales returns how much each part of the state varies: each field, and then the velocities.
func (t *Track) Scales() (scales []float64) {
	for _, c := range t.components {
		scales = append(scales, c.scale)
	}
	return scales
}

// Free returns the range of a coordinate beyond which the guide holds the fields.
func (t *Track) Free(coordinate int) (low, high float64) {
	a := t.Grid[coordinate]
	if coordinate == 0 {
		return a.From, a.To
	}
	return a.At(t.halo - 1), a.At(a.Points - t.halo)
}

// stride is the distance in a frame between neighbours along a coordinate of space.
func (t *Track) stride(coordinate int) int { return t.Grid[coordinate+1:].Size() }

// component returns the part of a state that a derivative is taken from, and its orders
// along each coordinate, with none in time. It returns -1 for an input.
func (t *Track) component(d equation.Derivative) (index int, orders []int) {
	orders = d.Orders(t.Grid.Names())
	source := equation.D(d.Field, equation.Time, orders[0])
	orders[0] = 0
	return slices.IndexFunc(t.components, func(c component) bool { return c.Equal(source) }), orders
}

// part returns one component of a state.
func (t *Track) part(state []float64, component int) []float64 {
	return state[component*t.size:][:t.size]
}
