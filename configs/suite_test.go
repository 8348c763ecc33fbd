package configs

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/equation"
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

// A table is a case's clean field, differentiated by finite differences, which
// share nothing with the simulator or the screen.
type table struct {
	times, places int
	u             []float64
	spacing       map[string]float64
}

func newTable(t testing.TB, c *Config) table {
	t.Helper()
	samples := mustClean(t, c).Experiments[0].Samples[0]
	places := c.Data.Simulate.Grid["x"].Points
	return table{len(samples.Values) / places, places, samples.Values, map[string]float64{
		"t": samples.At[0][places] - samples.At[0][0], "x": samples.At[1][1] - samples.At[1][0],
	}}
}

// derivative repeats an eighth-order central difference, and returns the values
// at some of the points that are far enough from the edges.
func (tb table) derivative(d equation.Derivative) []float64 {
	values := tb.u
	for _, coordinate := range d.Along {
		stride := map[string]int{"t": tb.places, "x": 1}[coordinate]
		next := make([]float64, len(values))
		for k, weight := range []float64{4.0 / 5, -1.0 / 5, 4.0 / 105, -1.0 / 280} {
			reach := (k + 1) * stride
			inner := next[reach : len(next)-reach]
			floats.AddScaled(inner, weight/tb.spacing[coordinate], values[2*reach:])
			floats.AddScaled(inner, -weight/tb.spacing[coordinate], values[:len(inner)])
		}
		values = next
	}
	var inside []float64
	for i := 8; i < tb.times-8; i += 2 {
		for j := 20; j < tb.places-20; j += 3 {
			inside = append(inside, values[i*tb.places+j])
		}
	}
	return inside
}

func (tb table) evaluate(terms ...equation.Summand) []float64 {
	sum := equation.Sum(terms, nil)
	var inputs [][]float64
	for _, v := range sum.Variables() {
		inputs = append(inputs, tb.derivative(v.Derivative))
	}
	values := tb.derivative(equation.Derivative{})
	sum.Evaluator().Eval(values, inputs)
	return values
}

func TestEveryRecordSatisfiesItsEquation(t *testing.T) {
	t.Parallel()
	// The paper's grids are too coarse for finite differences.
	finer := []string{"data.simulate.grid.t.points=201", "data.simulate.grid.x.points=235"}
	cases := []*Config{mustLoad(t, "burgers", finer...), mustLoad(t, "kdv", finer...), mustLoad(t, "newell-whitehead", finer...)}
	for _, c := range slices.Concat(cases, mustSuite(t, "canonical", 0), mustSuite(t, "null", 0), mustSuite(t, "random", 1)) {
		truth, ok := c.Truth()
		if !ok {
			if c.Expect == nil {
				t.Errorf("%s has nothing to be scored against", c.Name)
			}
			continue
		}
		tb := newTable(t, c)
		lhs := tb.derivative(truth[0].LHS)
		misfit := floats.Distance(lhs, tb.evaluate(truth[0].Terms...), 2) / floats.Norm(lhs, 2)
		t.Logf("%s: %.1g", c.Name, misfit)
		// The differences themselves err by up to 0.6%, at the steep front.
		if !(misfit < 0.01) {
			t.Errorf("%s misses %v by %.2g", c.Name, truth[0], misfit)
		}
		for _, s := range truth[0].Terms {
			if share := rms(tb.evaluate(s)) / rms(lhs); !(share > 0.1) {
				t.Errorf("%s: %v is only %.2g of the left side", c.Name, s.Term, share)
			}
		}
	}
}

// libraryMisfit is the least relative residual of u_t that any size terms of the
// default library leave, over all subsets but those that hold all of except.
func libraryMisfit(tb table, size int, except []equation.Summand) (float64, []equation.Term) {
	var library []equation.Term
	var columns [][]float64
	for order := range libraryOrder + 1 {
		for power := range libraryOrder + 1 {
			term := equation.Product(
				equation.Factor{Derivative: equation.Derivative{Field: "u"}, Power: power},
				equation.Factor{Derivative: equation.D("u", "x", order), Power: min(order, 1)})
			library = append(library, term)
			columns = append(columns, tb.evaluate(equation.Summand{Term: term, Coefficient: 1}))
		}
	}
	columns = append(columns, tb.derivative(equation.D("u", "t", 1)))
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
	t.Parallel()
	for _, c := range mustSuite(t, "canonical", 0) {
		truth, _ := c.Truth()
		misfit, terms := libraryMisfit(newTable(t, c), len(truth[0].Terms), truth[0].Terms)
		t.Logf("%s: %.2g %v", c.Name, misfit, terms)
		if !(misfit > 0.02) {
			t.Errorf("%s: %v fits to %.2g", c.Name, terms, misfit)
		}
	}
}

func TestNullCasesAreWhatTheyClaim(t *testing.T) {
	t.Parallel()
	for _, c := range mustSuite(t, "null", 0) {
		tb := newTable(t, c)
		switch truth, _ := c.Truth(); {
		case slices.Equal(c.Expect, []string{"ambiguous"}):
			if misfit, _ := libraryMisfit(tb, 1, truth[0].Terms); !(misfit < 1e-4) {
				t.Errorf("%s has no rival: the best leaves %.2g", c.Name, misfit)
			}
		case rms(tb.u) > 0:
			misfit, terms := libraryMisfit(tb, 4, nil)
			t.Logf("%s: %.2g %v", c.Name, misfit, terms)
			if !(misfit > 0.3) {
				t.Errorf("%s: %v fits to %.2g", c.Name, terms, misfit)
			}
		}
	}
}

func TestRandomCasesAreOrdinaryRepeatableConfigs(t *testing.T) {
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
