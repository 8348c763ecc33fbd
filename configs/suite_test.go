package configs

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/equation/simulate"
	"github.com/deepmod-go/deepmod/internal/fault"
)

func mustSuite(t testing.TB, name string, seed uint64) []*Config {
	t.Helper()
	cases, err := Suite(t.Context(), name, seed)
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

// A table is one experiment's clean fields, differentiated by finite
// differences, which share nothing with the simulator or the screen.
type table struct {
	grid    simulate.Grid
	fields  []string
	samples []dataset.Samples
	// inside indexes some of the points that are far enough from the edges.
	inside []int
}

// newTables returns a table for each experiment.
func newTables(t testing.TB, c *Config) []table {
	t.Helper()
	data := mustClean(t, c)
	if err := data.Validate(); err != nil {
		t.Fatal(err)
	}
	grid, err := c.grid()
	if err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	inside := make([]int, 3000)
	for a, axis := range grid {
		margin := 8 // for a second derivative
		if a > 0 && len(grid) == 2 {
			margin = 4 * libraryOrder
		}
		for i := range inside {
			inside[i] = inside[i]*axis.Points + margin + rng.IntN(axis.Points-2*margin)
		}
	}
	var tables []table
	for _, e := range data.Experiments {
		tables = append(tables, table{grid, data.Fields, e.Samples, inside})
	}
	return tables
}

// derivative repeats an eighth-order central difference.
func (tb table) derivative(d equation.Derivative) []float64 {
	stencil := map[int]float64{0: 1}
	for _, coordinate := range d.Along {
		a := slices.Index(tb.grid.Names(), coordinate)
		stride, at := tb.grid[a+1:].Size(), tb.samples[0].At[a]
		next := map[int]float64{}
		for offset, value := range stencil {
			for k, weight := range []float64{4.0 / 5, -1.0 / 5, 4.0 / 105, -1.0 / 280} {
				next[offset+(k+1)*stride] += value * weight / (at[stride] - at[0])
				next[offset-(k+1)*stride] -= value * weight / (at[stride] - at[0])
			}
		}
		stencil = next
	}
	field, values := tb.samples[slices.Index(tb.fields, d.Field)].Values, make([]float64, len(tb.inside))
	for offset, weight := range stencil {
		for i, point := range tb.inside {
			values[i] += weight * field[point+offset]
		}
	}
	return values
}

func (tb table) evaluate(terms ...equation.Summand) []float64 {
	sum := equation.Sum(terms, nil)
	var inputs [][]float64
	for _, v := range sum.Variables() {
		if v.Coordinate == "" {
			inputs = append(inputs, tb.derivative(v.Derivative))
			continue
		}
		at := make([]float64, len(tb.inside))
		for i, point := range tb.inside {
			at[i] = tb.samples[0].At[slices.Index(tb.grid.Names(), v.Coordinate)][point]
		}
		inputs = append(inputs, at)
	}
	values := make([]float64, len(tb.inside))
	sum.Evaluator().Eval(values, inputs)
	return values
}

// check fails unless the table obeys an equation, and shows each of its terms.
func (tb table) check(t *testing.T, e equation.Equation, minShare float64) {
	t.Helper()
	lhs := tb.derivative(e.LHS)
	misfit := floats.Distance(lhs, tb.evaluate(e.Terms...), 2) / floats.Norm(lhs, 2)
	var shares []float64
	for _, s := range e.Terms {
		shares = append(shares, rms(tb.evaluate(s))/rms(lhs))
	}
	t.Logf("%v: misfit %.1g, shares %.2f", e, misfit, shares)
	// The differences themselves err by up to 1.4%, at the steep front.
	if !(misfit < 0.02) {
		t.Errorf("the record misses %v by %.2g", e, misfit)
	}
	if least := floats.MinIdx(shares); !(shares[least] > minShare) {
		t.Errorf("%v is only %.2g of %v", e.Terms[least].Term, shares[least], e.LHS)
	}
}

func TestEveryRecordSatisfiesItsEquation(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	t.Parallel()
	// The paper's grids are too coarse for finite differences.
	finer := []string{"data.simulate.grid.t.points=201", "data.simulate.grid.x.points=235"}
	cases := []*Config{mustLoad(t, "burgers", finer...), mustLoad(t, "kdv", finer...), mustLoad(t, "newell-whitehead", finer...)}
	for _, suite := range Suites() {
		if suite != "paper" && (!testing.Short() || suite != "space" && suite != "random") {
			cases = append(cases, mustSuite(t, suite, 1)...)
		}
	}
	// The published spiral diffuses little.
	faintest := map[string]float64{"spiral": 0.06}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			if _, ok := c.Truth(); !ok && c.Expect == nil {
				t.Error("it has nothing to be scored against")
			}
			for i, tb := range newTables(t, c) {
				own := *c
				if s := c.Data.Simulate; s.Experiments != nil {
					own.Data.Simulate = new(s.with(s.Experiments[i]))
				}
				truth, _ := own.Truth()
				for _, e := range truth {
					tb.check(t, e, cmp.Or(faintest[c.Name], 0.1))
				}
			}
		})
	}
}

// libraryMisfit is subsetMisfit for u, with the default library of one field on a line.
func libraryMisfit(tb table, size int, except []equation.Summand) (float64, []equation.Term) {
	var library []equation.Term
	for order := range libraryOrder + 1 {
		for power := range libraryOrder + 1 {
			library = append(library, equation.Product(
				equation.Factor{Derivative: equation.Derivative{Field: "u"}, Power: power},
				equation.Factor{Derivative: equation.D("u", "x", order), Power: min(order, 1)}))
		}
	}
	return subsetMisfit(tb, "u", library, size, except)
}

// cubicLibrary has the products of up to three fields, each alone and times any
// first or second derivative along an axis of space.
func cubicLibrary(tb table) []equation.Term {
	powers := []equation.Term{{}}
	for range 3 {
		for _, power := range powers {
			for _, field := range tb.fields {
				if term := power.Times(equation.Derivative{Field: field}.Term()); !slices.ContainsFunc(powers, term.Equal) {
					powers = append(powers, term)
				}
			}
		}
	}
	library := slices.Clone(powers)
	for _, power := range powers {
		for _, field := range tb.fields {
			for _, axis := range tb.grid[1:] {
				library = append(library, power.Times(equation.D(field, axis.Name, 1).Term()), power.Times(equation.D(field, axis.Name, 2).Term()))
			}
		}
	}
	return library
}

// subsetMisfit is the least relative residual of a field's rate that any size
// terms of a library leave, over all subsets but those that hold all of except.
func subsetMisfit(tb table, field string, library []equation.Term, size int, except []equation.Summand) (float64, []equation.Term) {
	var columns [][]float64
	for _, term := range library {
		columns = append(columns, tb.evaluate(equation.Summand{Term: term, Coefficient: 1}))
	}
	columns = append(columns, tb.derivative(equation.D(field, "t", 1)))
	n := len(columns)
	gram := make([]float64, n*n)
	for i, a := range columns {
		floats.Scale(1/floats.Norm(a, 2), a)
		for j, b := range columns[:i+1] {
			gram[j*n+i] = floats.Dot(a, b)
		}
	}
	best, bestTerms := 1.0, []equation.Term(nil)
	// Each level of the search eliminates one column from the upper triangle.
	var search func(gram []float64, from int, chosen []equation.Term)
	search = func(gram []float64, from int, chosen []equation.Term) {
		for p := from; p < n-1; p++ {
			pivot, terms := gram[p*n+p], append(slices.Clip(chosen), library[p])
			lacks := func(s equation.Summand) bool { return !slices.ContainsFunc(terms, s.Term.Equal) }
			if pivot < 1e-10 || except != nil && !slices.ContainsFunc(except, lacks) {
				continue
			}
			if left := gram[n*n-1] - gram[p*n+n-1]*gram[p*n+n-1]/pivot; left < best {
				best, bestTerms = left, terms
			}
			if len(terms) < size {
				reduced := slices.Clone(gram)
				for i := p + 1; i < n; i++ {
					floats.AddScaled(reduced[i*n+i:(i+1)*n], -gram[p*n+i]/pivot, gram[p*n+i:(p+1)*n])
				}
				search(reduced, p+1, terms)
			}
		}
	}
	search(gram, 0, nil)
	return math.Sqrt(max(best, 0)), bestTerms
}

func TestCanonicalCasesHaveNoExactRival(t *testing.T) {
	if testing.Short() {
		t.Skip("is slow under the race detector")
	}
	t.Parallel()
	for _, c := range mustSuite(t, "canonical", 0) {
		truth, _ := c.Truth()
		misfit, terms := libraryMisfit(newTables(t, c)[0], len(truth[0].Terms), truth[0].Terms)
		t.Logf("%s: %.2g %v", c.Name, misfit, terms)
		if !(misfit > 0.02) {
			t.Errorf("%s: %v fits to %.2g", c.Name, terms, misfit)
		}
	}
}

func TestNullCasesAreWhatTheyClaim(t *testing.T) {
	t.Parallel()
	for _, c := range mustSuite(t, "null", 0) {
		tb := newTables(t, c)[0]
		switch truth, _ := c.Truth(); {
		case len(tb.grid) != 2 || len(tb.fields) > 1:
			for _, field := range tb.fields {
				misfit, terms := subsetMisfit(tb, field, cubicLibrary(tb), 4, nil)
				t.Logf("%s: %.2g %v", c.Name, misfit, terms)
				if !(misfit > 0.3) {
					t.Errorf("%s: %v fits %s_t to %.2g", c.Name, terms, field, misfit)
				}
			}
		case slices.Equal(c.Expect, []string{"ambiguous"}):
			if misfit, _ := libraryMisfit(tb, 1, truth[0].Terms); !(misfit < 1e-4) {
				t.Errorf("%s has no rival: the best leaves %.2g", c.Name, misfit)
			}
		case rms(tb.samples[0].Values) > 0:
			misfit, terms := libraryMisfit(tb, 4, nil)
			t.Logf("%s: %.2g %v", c.Name, misfit, terms)
			if !(misfit > 0.3) {
				t.Errorf("%s: %v fits to %.2g", c.Name, terms, misfit)
			}
		}
	}
}

func TestRandomCasesAreOrdinaryRepeatableConfigs(t *testing.T) {
	if testing.Short() {
		t.Skip("is slow under the race detector")
	}
	t.Parallel()
	cases := mustSuite(t, "random", 2)
	if !reflect.DeepEqual(cases, mustSuite(t, "random", 2)) {
		t.Error("one seed gave two suites")
	}
	for _, c := range cases {
		text, err := c.YAML()
		if err != nil {
			t.Fatal(err)
		}
		if loaded := mustLoad(t, writeConfig(t, string(text))); !reflect.DeepEqual(loaded.Data, c.Data) {
			t.Errorf("%s changed when it was saved:\n%s", c.Name, text)
		}
		if truth, ok := c.Truth(); !ok || len(truth[0].Terms) < 2 || len(truth[0].Terms) > 4 {
			t.Errorf("%s has the equation %v", c.Name, truth)
		}
	}
}

func TestWellPosed(t *testing.T) {
	signed, positive := newRecord([]float64{-1, 0.1, 1, 0.1}, 4, 1), newRecord([]float64{1, 2, 3, 2}, 4, 1)
	for text, want := range map[string][2]bool{
		"u_xx - u*u_x": {true, true}, "-u_xx - u_xxxx": {true, true}, "u_xxx + u": {true, true}, "u*u_x": {true, true},
		"u*u_xx": {false, true}, "u*u_xxx": {false, true},
		"u_xxx - u_xx": {false, false}, "u_xx + u_xxxx": {false, false}, "u - u^3": {false, false},
	} {
		e, err := equation.Parse("u_t = "+text, []string{"u"}, []string{"t", "x"})
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]bool{wellPosed(e.Terms, signed), wellPosed(e.Terms, positive)}; got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestSuiteErrors(t *testing.T) {
	if _, err := Suite(t.Context(), "canonicle", 0); !errors.Is(err, fault.ErrInput) {
		t.Errorf("an unknown suite gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Suite(ctx, "random", 0); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled draw gave %v", err)
	}
}

func BenchmarkRandomSuite(b *testing.B) {
	for seed := uint64(0); b.Loop(); seed++ {
		mustSuite(b, "random", seed)
	}
}
