package weak

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/library/spectrum"
	"github.com/deepmod-go/deepmod/library/stencil"
)

var fields, coordinates = []string{"u"}, []string{"t", "x"}

func parse(t *testing.T, fields []string, texts ...string) (terms []equation.Term) {
	t.Helper()
	for _, text := range texts {
		term, err := equation.ParseTerm(text, fields, []string{"t", "x", "y"})
		if err != nil {
			t.Fatal(err)
		}
		terms = append(terms, term)
	}
	return terms
}

func TestWhichTermsHaveAWeakForm(t *testing.T) {
	terms := library.Products("u", "x", 5, 5)
	count := 0
	for _, term := range terms {
		if Has(term, fields, coordinates) {
			count++
		}
	}
	if count != 16 {
		t.Errorf("%d of the default terms have one, want 16", count)
	}
	two := []string{"u", "v"}
	for text, want := range map[string]bool{
		"u*v^2": true, "u_xy": true, "u*sin(u)*u_x": true, "exp(v)*u": true, "v*u_x": false, "u_x^2": false, "u_x*u_y": false, "u*u_xy": false,
		"x*u_x": true, "u/(1 + v)": true, "(u*v)_xy": true, "u_xx + u_yy": true, "u_xx + u_y^2": false, "sign(u_t)": false, "(u*u_x)_x": false, "tanh(u)*u_x": false,
	} {
		if Has(parse(t, two, text)[0], two, []string{"t", "x", "y"}) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}

// mean integrates over the standard normal distribution.
func mean(f func(z float64) float64) float64 {
	return quad.Fixed(func(z float64) float64 { return f(math.Sqrt2*z) / math.SqrtPi }, math.Inf(-1), math.Inf(1), 60, quad.Hermite{}, 0)
}

func TestNoiseLeavesFunctionsUnbiasedAndChannelsGiveTheirVariance(t *testing.T) {
	const u, sigma = 0.7, 0.4
	variance := []variances{{sigma * sigma}}
	for text, want := range map[string]float64{
		"u^5": math.Pow(u, 5), "u^2*u_x": u * u * u / 3, "sin(u)^2": math.Pow(math.Sin(u), 2), "u*exp(u)": u * math.Exp(u), "u*cos(u)*u_x": math.Cos(u) + u*math.Sin(u),
	} {
		shares, _ := names{fields, coordinates}.sharesOf(parse(t, fields, text)[0])
		f := shares[0]
		read := func(z float64) float64 {
			return f.function.at(nil, dataset.Grid{Fields: [][]float64{{u + sigma*z}}}, variance)[0]
		}
		sum := 0.0
		f.function.channels(func(m channel, shape function) {
			sum += math.Pow(math.Pow(sigma, float64(m[0]))*shape.at(nil, dataset.Grid{Fields: [][]float64{{u}}}, []variances{{0}})[0], 2)
		})
		if got, square := mean(read), mean(func(z float64) float64 { return read(z) * read(z) }); math.Abs(got-want) > 1e-10 || math.Abs(sum/square-1) > 0.01 {
			t.Errorf("%s has the mean %g, want %g; and the mean square %g, want %g", text, got, want, sum, square)
		}
	}
}

// front solves u_t = 0.25·u_xx - u·u_x.
func front(t, x float64) float64 { return 1 - math.Tanh(2*(x-t)) }

func onUnevenGrid(t *testing.T, noise float64, rng *rand.Rand, more ...string) *Library {
	t.Helper()
	g := dataset.Grid{Axes: [][]float64{floats.Span(make([]float64, 70), 0, 2), floats.Span(make([]float64, 150), -2, 4)}, Fields: make([][]float64, 1)}
	for _, axis := range g.Axes {
		step := axis[1] - axis[0]
		for i := range axis {
			axis[i] += 0.6 * step * (rng.Float64() - 0.5)
		}
	}
	for _, time := range g.Axes[0] {
		for _, x := range g.Axes[1] {
			g.Fields[0] = append(g.Fields[0], front(time, x)+noise*rng.NormFloat64())
		}
	}
	terms := library.Library{Left: []equation.Derivative{equation.D("u", "t", 1)}}
	for _, term := range parse(t, fields, append([]string{"u_xx", "u*u_x", "u_xxxx"}, more...)...) {
		terms.Columns = append(terms.Columns, library.Column{Term: term})
	}
	l, err := New(Problem{
		Grids: []dataset.Grid{g}, Fields: fields, Coordinates: coordinates, Library: terms, Noise: []spectrum.Noise{{Variance: noise * noise}}, Error: []float64{1e-12},
	}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestIntegralsObeyTheEquationOnAnUnevenGrid(t *testing.T) {
	m := onUnevenGrid(t, 0, rand.New(rand.NewPCG(1, 2))).Integrals(0, 0)
	size := floats.Norm(m.Row(3), 2)
	floats.AddScaled(m.Row(3), -0.25, m.Row(0))
	floats.Add(m.Row(3), m.Row(1))
	if left := floats.Norm(m.Row(3), 2) / size; !(left < 1e-4) {
		t.Errorf("the residual is %g of u_t", left)
	}
}

// The front has u_x = 2·u·(u - 2), and so other forms for the same things.
func TestFormulasHaveTheirWeakForms(t *testing.T) {
	for _, pair := range [][]string{{"sin(x)*t*u_x", "2*sin(x)*t*u*(u - 2)"}, {"x^2*u_xx", "x^2*(2*u*(u - 2))_x"}, {"(u/(1 + u))_x", "(2*u^2 - 4*u)/(1 + u)^2"}} {
		m := onUnevenGrid(t, 0, rand.New(rand.NewPCG(1, 2)), pair...).Integrals(0, 0)
		if left := floats.Distance(m.Row(3), m.Row(4), 2) / floats.Norm(m.Row(3), 2); !(left < 1e-3) {
			t.Errorf("%v differ by %g", pair, left)
		}
	}
}

func TestChi2OfTheTrueEquationIsItsNumberOfRows(t *testing.T) {
	var chi2, rows float64
	for seed := range uint64(8) {
		l := onUnevenGrid(t, 0.2, rand.New(rand.NewPCG(seed, 2)))
		chi2, rows = chi2+l.Linearise([]float64{0.25, -1, 0}).Chi2, rows+float64(l.Tests())
	}
	if math.Abs(chi2/rows-1) > 0.1 {
		t.Errorf("χ² is %g for %g rows", chi2, rows)
	}
}

// In the flow v = 1/(1 - sin(x)/2), any function of x + cos(x)/2 - t solves u_t = -v·u_x.
func TestChi2OfATransportTermIsItsNumberOfRows(t *testing.T) {
	const noise = 0.5
	two := []string{"u", "v"}
	terms := library.Library{Left: []equation.Derivative{equation.D("u", "t", 1)}, Columns: []library.Column{{Term: parse(t, two, "v*u_x")[0]}}}
	var chi2, rows float64
	for seed := range uint64(8) {
		rng := rand.New(rand.NewPCG(seed, 2))
		g := dataset.Grid{Axes: [][]float64{floats.Span(make([]float64, 60), 0, 6), floats.Span(make([]float64, 150), 0, 6)}, Fields: make([][]float64, 2)}
		for _, time := range g.Axes[0] {
			for _, x := range g.Axes[1] {
				g.Fields[0] = append(g.Fields[0], math.Sin(2*(x+math.Cos(x)/2-time))+noise*rng.NormFloat64())
				g.Fields[1] = append(g.Fields[1], 1/(1-math.Sin(x)/2)+noise*rng.NormFloat64())
			}
		}
		l, err := New(Problem{
			Grids: []dataset.Grid{g}, Fields: two, Coordinates: coordinates, Library: terms,
			Noise: []spectrum.Noise{{Variance: noise * noise}, {Variance: noise * noise}}, Error: []float64{1e-12, 1e-12},
		}, nil)
		if err != nil {
			t.Fatal(err)
		}
		chi2, rows = chi2+l.Linearise([]float64{-1}).Chi2, rows+float64(l.Tests())
	}
	if math.Abs(chi2/rows-1) > 0.15 {
		t.Errorf("χ² is %g for %g rows", chi2, rows)
	}
}

func TestIntegralsThatAreTakenOverAreThoseOfANewLibrary(t *testing.T) {
	want := onUnevenGrid(t, 0.1, rand.New(rand.NewPCG(1, 2)), "u^2", "sin(u)")
	got, err := onUnevenGrid(t, 0.1, rand.New(rand.NewPCG(1, 2)), "sin(u)").For(want.problem.Library)
	if err != nil {
		t.Fatal(err)
	}
	at := []float64{0.2, -0.9, 0, 0.1, 0.1}
	if !slices.Equal(got.Linearise(at).Regression.Data, want.Linearise(at).Regression.Data) {
		t.Error("the regressions differ")
	}
}

func TestLinearisationHasTheSlopeOfChi2(t *testing.T) {
	l, at := onUnevenGrid(t, 0.1, rand.New(rand.NewPCG(1, 2))), []float64{0.2, -0.9, 0.001}
	m := l.Linearise(at).Regression
	residual := m.Row(3)
	for j, coefficient := range at {
		floats.AddScaled(residual, -coefficient, m.Row(j))
	}
	for j, coefficient := range at {
		step := 1e-4 * coefficient
		at[j] = coefficient + step
		above := l.Linearise(at).Chi2
		at[j] = coefficient - step
		want := (above - l.Linearise(at).Chi2) / (2 * step)
		if at[j] = coefficient; math.Abs(-2*floats.Dot(m.Row(j), residual)/want-1) > 1e-3 {
			t.Errorf("the slope along %d is %g, want %g", j, -2*floats.Dot(m.Row(j), residual), want)
		}
	}
}

// The covariance that is summed an axis at a time is that of the residuals' responses to each point's noise.
func TestCovarianceIsTheSumOverPoints(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	p := &patch{}
	for axis, n := range []int{17, 12, 9} {
		at := make([]float64, n)
		for i := range at {
			at[i] = float64(i) + 0.3*rng.Float64()
		}
		p.grid.Axes, p.rulers = append(p.grid.Axes, at), append(p.rulers, ruler{order: 1, cell: 2})
		p.bumps = append(p.bumps, p.rulers[axis].stencils(at))
	}
	p.thin()
	p.tests = len(stencil.Apply(make([]float64, p.points), p.gather.of([]int{0, 0, 0})...))
	var routes []route
	for i, orders := range [][]int{{1, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 0}, {0, 1, 1}} {
		r := route{i % 2, orders, make([][]float64, 2)}
		for range p.points {
			r.gains[i%2] = append(r.gains[i%2], 1+rng.Float64())
		}
		if i > 2 {
			r.gains[1-i%2] = r.gains[i%2]
		}
		routes = append(routes, r)
	}
	p.channels = make([]source, 2)
	p.assemble(routes, 2, nil)

	// The likeliest noise for weights w gives the residual C·w, so solving with C gives w back.
	weighted, residual := make([]float64, 2*p.tests), linalg.NewMatrix(1, 2*p.tests)
	for i := range weighted {
		weighted[i] = rng.NormFloat64()
	}
	noise := p.likeliestNoise(routes, weighted, 2)
	for _, r := range routes {
		for c, gains := range r.gains {
			if gains != nil {
				effect := floats.MulTo(make([]float64, p.points), gains, noise[c])
				linalg.AddEvery(residual.Row(0)[r.equation:], 2, 1, stencil.Apply(effect, p.gather.of(r.orders)...))
			}
		}
	}
	p.covariance.Whiten(residual)
	p.covariance.Substitute(residual)
	if miss := floats.Distance(residual.Row(0), weighted, 2) / floats.Norm(weighted, 2); !(miss < 1e-2) {
		t.Errorf("the covariance's inverse misses by %g", miss)
	}
}
