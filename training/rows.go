package training

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/autodiff"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/library"
)

// The two batches of a tape.
const (
	sampleBatch = iota
	pointBatch
)

// A law is the equation that a loss holds the network to.
type law struct {
	terms []equation.Term
	// coefficients are held as given. With none, each step fits them by ridge regression.
	coefficients []float64
	// centred evaluates the terms on the field less its mean, which spans the
	// same functions with better conditioning.
	centred bool
	// throughFit makes the gradient follow fitted coefficients as they change. Taken
	// as constants, they pull the field towards what the ridge has shrunk them to.
	throughFit bool
}

// ridge is the penalty on each coefficient, as it is for a column of unit norm.
const ridge = 1e-4

func evenRidge(int) float64 { return ridge }

// A layout says where a loss looks at the network.
type layout struct {
	// points is the number of points for the law's residual.
	points int
	// atSamples makes those the first samples, so that one pass serves both.
	atSamples bool
	// roughness adds rows that hold the highest derivative at the points.
	roughness bool
}

// rows is the [autodiff.Function] from the network's jets to everything that the
// loss squares: the field at each sample, then the law's residual at each
// point, then the roughness.
type rows struct {
	law
	layout
	problem *problem
	tape    *autodiff.Tape
	theta   *library.Theta
	// channels[v] is where the jets hold theta's variable v.
	channels []int
	roughest int
	// columns has the terms at the points, and last the left side.
	columns, gram linalg.Matrix
	refit         bool
	// residuals are those of the last forward pass.
	residuals []float64
}

func newRows(p *problem, sizes []int, l law, at layout, pool *parallel.Pool) *rows {
	r := &rows{law: l, layout: at, problem: p, refit: l.coefficients == nil}
	left := equation.Product(equation.Factor{Derivative: p.left, Power: 1})
	r.theta = library.NewTheta(append(slices.Clip(l.terms), left), at.points)
	r.columns, r.gram = linalg.NewMatrix(len(l.terms)+1, at.points), linalg.NewMatrix(len(l.terms)+1, len(l.terms)+1)

	// One series along each coordinate, to the highest order that a term needs.
	points := autodiff.Batch{Points: at.points, Series: make([]autodiff.Series, len(p.coordinates))}
	for c := range points.Series {
		points.Series[c].Direction = make([]float64, len(p.coordinates))
		points.Series[c].Direction[c] = 1
	}
	for _, d := range r.theta.Variables {
		series := &points.Series[p.axis(d)]
		series.Order = max(series.Order, len(d.Along))
	}
	for _, d := range r.theta.Variables {
		r.channels = append(r.channels, points.Channel(p.axis(d), len(d.Along)))
	}
	r.roughest = points.Channels() - 1

	r.tape = autodiff.NewTape(sizes, pool, autodiff.Batch{Points: len(p.values) - r.shared()}, points)
	var rest [][]float64
	for _, coordinate := range p.at {
		rest = append(rest, coordinate[r.shared():])
	}
	r.tape.SetPoints(sampleBatch, rest)
	if at.atSamples {
		r.tape.SetPoints(pointBatch, p.at)
	}
	return r
}

// shared counts the samples that are also points.
func (r *rows) shared() int {
	if r.atSamples {
		return r.points
	}
	return 0
}

// split returns the three parts of a vector that has an entry for each row.
func (r *rows) split(all []float64) (samples, residuals, roughness []float64) {
	n := len(r.problem.values)
	return all[:n], all[n : n+r.points], all[n+r.points:]
}

func (r *rows) Size() int {
	if r.roughness {
		return len(r.problem.values) + 2*r.points
	}
	return len(r.problem.values) + r.points
}

func (r *rows) atPoints(jets []float64, channel int) []float64 {
	return r.tape.Channel(jets, pointBatch, 0, channel)
}

// evaluateTerms fills r.columns.
func (r *rows) evaluateTerms(jets []float64, centred bool) {
	for v, channel := range r.channels {
		offset := 0.0
		if channel == 0 && !centred {
			offset = r.problem.offset
		}
		r.theta.Set(v, r.atPoints(jets, channel), offset)
	}
	for j := range r.columns.Rows {
		r.theta.Column(r.columns.Row(j), j)
	}
}

func (r *rows) Forward(y, jets []float64) {
	samples, residuals, roughness := r.split(y)
	copy(samples[:r.shared()], r.atPoints(jets, 0))
	copy(samples[r.shared():], r.tape.Channel(jets, sampleBatch, 0, 0))
	copy(roughness, r.atPoints(jets, r.roughest))
	if r.points == 0 { // the data alone
		return
	}
	r.evaluateTerms(jets, r.centred)
	if r.refit {
		linalg.Gram(r.gram, r.columns)
		r.coefficients = linalg.Ridge(r.gram, evenRidge)
	}
	floats.ScaleTo(residuals, -1, r.columns.Row(len(r.terms)))
	for j, coefficient := range r.coefficients {
		floats.AddScaled(residuals, coefficient, r.columns.Row(j))
	}
	r.residuals = residuals
}

func (r *rows) Adjoint(dJets, dy []float64) {
	clear(dJets)
	samples, residuals, roughness := r.split(dy)
	copy(r.atPoints(dJets, 0), samples[:r.shared()])
	copy(r.tape.Channel(dJets, sampleBatch, 0, 0), samples[r.shared():])
	copy(r.atPoints(dJets, r.roughest), roughness)
	if r.points == 0 {
		return
	}
	dVariables := make([][]float64, len(r.channels))
	for v, channel := range r.channels {
		dVariables[v] = r.atPoints(dJets, channel)
	}
	if r.throughFit {
		residuals = r.adjointOfFit(dVariables, residuals)
	}
	for j, coefficient := range append(slices.Clip(r.coefficients), -1) {
		r.theta.AddAdjoint(dVariables, j, coefficient, residuals)
	}
}

// adjointOfFit differentiates the ridge fit ξ in the residual R = Θξ - u_t. With a
// the ridge fit of dR, it returns dR - Θa, to take dR's place, and gives column j
// the further adjoint -a_j·(R + 2·ridge·ξ_j·Θ_j).
func (r *rows) adjointOfFit(dVariables [][]float64, dResiduals []float64) []float64 {
	for j := range r.terms {
		r.gram.Row(len(r.terms))[j] = floats.Dot(r.columns.Row(j), dResiduals)
	}
	left, dColumn := slices.Clone(dResiduals), make([]float64, r.points)
	for j, a := range linalg.Ridge(r.gram, evenRidge) {
		floats.AddScaled(left, -a, r.columns.Row(j))
		r.theta.AddAdjoint(dVariables, j, -a, floats.AddScaledTo(dColumn, r.residuals, 2*ridge*r.coefficients[j], r.columns.Row(j)))
	}
	return left
}
