package training

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/autodiff"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// A layout says where a loss looks at the network.
type layout struct {
	// points is the number of points for the law's residuals.
	points int
	// atSamples makes those the first places, so that one pass serves both. It is for a single field.
	atSamples bool
	// roughness adds rows that hold each field's highest derivatives at the points.
	roughness bool
}

// rows is the [autodiff.Function] from the network's jets to everything that the
// loss squares at the points: the field, if they are places, then each equation's
// residual, then the roughness.
type rows struct {
	*balance
	layout
	problem *problem
	tape    *autodiff.Tape
	// sources says where the jets hold each of theta's variables.
	sources []source
	// roughest has the sources of the rows of roughness.
	roughest              []source
	variables, dVariables [][]float64
	fitsCoefficients      bool
	// residuals are those of the last forward pass.
	residuals []float64
}

// A source is a sum of channels of one output. For a coordinate, it has none.
type source struct {
	output int
	shares []autodiff.Share
}

func newRows(p *problem, sizes []int, l law, at layout, pool *parallel.Pool) *rows {
	r := &rows{balance: newBalance(p, l, at.points), layout: at, problem: p, fitsCoefficients: l.coefficients == nil}
	orders := make([][]int, len(r.theta.Variables))
	for v, variable := range r.theta.Variables {
		orders[v] = variable.Derivative.Orders(p.coordinates)
	}
	points, mixes := autodiff.Plan(at.points, len(p.coordinates), orders)
	r.variables, r.dVariables = newPoints(len(orders), at.points), newPoints(len(orders), at.points)
	r.sources = make([]source, len(orders))
	for v, variable := range r.theta.Variables {
		if variable.Coordinate == "" {
			r.sources[v] = source{p.fieldOf(variable.Derivative), mixes[v]}
		}
	}
	for c := min(1, len(p.coordinates)-1); at.roughness && c < len(p.coordinates); c++ {
		for f := range p.fields {
			if order := points.Series[c].Order; order > 0 {
				r.roughest = append(r.roughest, source{f, []autodiff.Share{{Channel: points.Channel(c, order), Weight: 1}}})
			}
		}
	}

	r.tape = autodiff.NewTape(sizes, pool, points)
	if at.atSamples {
		r.setPoints(p.at)
	}
	return r
}

func (r *rows) setPoints(at [][]float64) {
	r.tape.SetPoints(0, at)
	for v, variable := range r.theta.Variables {
		if variable.Coordinate != "" {
			copy(r.variables[v], at[slices.Index(r.problem.coordinates, variable.Coordinate)])
		}
	}
}

// shared counts the places that are also points.
func (r *rows) shared() int {
	if r.atSamples {
		return r.points
	}
	return 0
}

// split returns the three parts of a vector that has an entry for each row.
func (r *rows) split(all []float64) (samples, residuals, roughness []float64) {
	n, m := r.shared(), len(r.sides)*r.points
	return all[:n], all[n : n+m], all[n+m:]
}

// part returns the k-th run of an entry for each point.
func (r *rows) part(all []float64, k int) []float64 { return all[k*r.points:][:r.points] }

func (r *rows) Size() int { return r.shared() + (len(r.sides)+len(r.roughest))*r.points }

func (r *rows) read(values, jets []float64, s source) {
	if s.shares != nil {
		clear(values)
	}
	for _, share := range s.shares {
		floats.AddScaled(values, share.Weight, r.tape.Channel(jets, 0, s.output, share.Channel))
	}
}

// addBack is the adjoint of read.
func (r *rows) addBack(dJets, dValues []float64, s source) {
	for _, share := range s.shares {
		floats.AddScaled(r.tape.Channel(dJets, 0, s.output, share.Channel), share.Weight, dValues)
	}
}

// evaluateTerms fills the sides' columns.
func (r *rows) evaluateTerms(jets []float64) {
	for v, s := range r.sources {
		r.read(r.variables[v], jets, s)
	}
	r.evaluate(r.variables)
}

func (r *rows) Forward(y, jets []float64) {
	samples, residuals, roughness := r.split(y)
	copy(samples, r.tape.Channel(jets, 0, 0, 0))
	for k, s := range r.roughest {
		r.read(r.part(roughness, k), jets, s)
	}
	r.evaluateTerms(jets)
	if r.fitsCoefficients {
		r.refit()
	}
	for e := range r.sides {
		r.residual(r.part(residuals, e), e)
	}
	r.residuals = residuals
}

func (r *rows) Adjoint(dJets, dy []float64) {
	clear(dJets)
	samples, residuals, roughness := r.split(dy)
	copy(r.tape.Channel(dJets, 0, 0, 0), samples)
	for k, s := range r.roughest {
		r.addBack(dJets, r.part(roughness, k), s)
	}
	for _, d := range r.dVariables {
		clear(d)
	}
	for e := range r.sides {
		dResidual := r.part(residuals, e)
		if r.throughFit {
			dResidual = r.adjointOfFit(r.dVariables, e, r.part(r.residuals, e), dResidual)
		}
		r.addAdjoint(r.dVariables, e, dResidual)
	}
	for v, s := range r.sources {
		r.addBack(dJets, r.dVariables[v], s)
	}
}
