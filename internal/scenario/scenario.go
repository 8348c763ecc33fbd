// Package scenario integrates the equations that were found, for other times, starts, inputs and edges.
package scenario

import (
	"cmp"
	"context"
	"slices"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation/simulate"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/check"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// A Scenario says what to simulate. The zero value is the first experiment's record,
// from the fitted start, with the fitted edges and inputs.
type Scenario struct {
	// Experiment counts from 0.
	Experiment int
	// Ranges has the values that are wanted of some coordinates. The simulation starts at the first time.
	Ranges map[string]Range
	// Initial has formulas of the coordinates, by field or FIELD_t, that replace the fitted
	// start. A field that has one starts at rest, unless its velocity has one too.
	Initial map[string]string
	// Inputs has formulas of the coordinates that replace fitted inputs.
	Inputs map[string]string
	// FixedEdges keeps the fields at the edges as they are at the start.
	FixedEdges bool
	// Periods makes the domain periodic. It needs an entry for each coordinate of space.
	Periods map[string]float64
}

// A Range is evenly spaced values of a coordinate, ends included. An end that is nil is the record's,
// and zero Points means a number that suits a picture.
type Range struct {
	From, To *float64
	Points   int
}

// A Simulation is fields on a grid.
type Simulation struct {
	// Names has the name of each of the grid's fields.
	Names []string
	dataset.Grid
	// Notes say what to beware of.
	Notes []string
}

// Run simulates an outcome, whose data has some coordinates and inputs.
func Run(ctx context.Context, outcome *finding.Outcome, coordinates, inputs []string, scenario Scenario) (*Simulation, error) {
	if len(outcome.Equations) == 0 {
		return nil, fault.Input("there is no equation to simulate: the verdict is %s", outcome.Verdict)
	}
	s := &setup{Scenario: scenario, coordinates: coordinates}
	var err error
	if s.fitted, s.record, err = Pick(outcome.Fitted, s.Experiment); err != nil {
		return nil, err
	}
	s.laws = check.Laws(outcome, s.Experiment)
	for _, noise := range outcome.Noise {
		if noise.Share > s.noise {
			s.noise = min(noise.Share, 1)
		}
	}
	if s.grid, err = Grid(coordinates, s.record, s.Ranges); err != nil {
		return nil, err
	}
	if err := cmp.Or(s.grid.Validate(), s.readInitial(), s.readInputs(inputs), s.checkEdges()); err != nil {
		return nil, err
	}
	result := &Simulation{Axes: s.grid.Values()}
	for _, law := range s.laws {
		result.Names = append(result.Names, law.LHS.Field)
	}
	if len(s.Periods) > 0 {
		err = s.periodic(ctx, result)
	} else {
		err = s.bounded(ctx, result)
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

// Pick returns one experiment's fields, and the box that holds them.
func Pick(fitted []finding.Fields, experiment int) (finding.Fields, finding.Box, error) {
	if len(fitted) == 0 {
		return nil, finding.Box{}, fault.Input("the result has no fitted fields")
	}
	if experiment < 0 || experiment >= len(fitted) {
		return nil, finding.Box{}, fault.Input("there is no such experiment: the data has %d", len(fitted))
	}
	boxes := fitted[experiment].Boxes()
	if len(boxes) == 0 {
		return nil, finding.Box{}, fault.Input("that experiment was too short to fit")
	}
	hull := finding.Box{Low: slices.Clone(boxes[0].Low), High: slices.Clone(boxes[0].High)}
	for _, box := range boxes {
		for c := range box.Low {
			hull.Low[c], hull.High[c] = min(hull.Low[c], box.Low[c]), max(hull.High[c], box.High[c])
		}
	}
	return fitted[experiment], hull, nil
}

// Grid lays a grid over a record, with some ranges of its own.
func Grid(coordinates []string, record finding.Box, ranges map[string]Range) (simulate.Grid, error) {
	if err := knownKeys(ranges, coordinates, "coordinate"); err != nil {
		return nil, err
	}
	usual := [][2]int{{2001}, {201, 257}, {41, 65}, {21, 33}}[min(len(coordinates)-1, 3)]
	grid := check.GridOf(coordinates, record)
	for c := range grid {
		a, r := &grid[c], ranges[coordinates[c]]
		a.From, a.To, a.Points = *cmp.Or(r.From, &a.From), *cmp.Or(r.To, &a.To), cmp.Or(r.Points, usual[min(c, 1)])
	}
	return grid, nil
}
