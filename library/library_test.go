package library_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/library"
)

func parse(t *testing.T, texts ...string) (terms []equation.Term) {
	t.Helper()
	for _, text := range texts {
		term, err := equation.ParseTerm(text, []string{"u", "v", "f"}, []string{"t", "x", "y"})
		if err != nil {
			t.Fatal(err)
		}
		terms = append(terms, term)
	}
	return terms
}

// shape takes a letter for each name.
func shape(coordinates, states, inputs string) library.Shape {
	s := library.Shape{Coordinates: strings.Split(coordinates, ""), States: strings.Split(states, ""), Inputs: strings.Split(inputs, ""), Extents: map[string]library.Extent{}}
	for _, name := range slices.Concat(s.Coordinates, s.States, s.Inputs) {
		s.Extents[name] = library.Extent{Low: -2, High: 2, Spread: 1}
	}
	return s
}

func build(t *testing.T, spec library.Spec, s library.Shape) []library.Library {
	t.Helper()
	libraries, err := spec.Build(s)
	if err != nil {
		t.Fatal(err)
	}
	return libraries
}

func TestDefaultLibraryIsThePapers(t *testing.T) {
	terms := build(t, library.Spec{}, shape("tx", "u", ""))[0].Terms()
	if len(terms) != 36 || !slices.EqualFunc(terms, library.Products("u", "x", 5, 5), equation.Term.Equal) {
		t.Fatalf("got %v", terms)
	}
	for j, want := range map[int]string{0: "1", 4: "u_xxxx", 6: "u", 7: "u*u_x", 18: "u^3", 35: "u^5*u_xxxxx"} {
		if terms[j].String() != want {
			t.Errorf("term %d is %v, want %s", j, terms[j], want)
		}
	}
}

// docs/library.md has these numbers.
func TestEachShapeHasItsDefault(t *testing.T) {
	for names, want := range map[[3]string][2]int{
		{"t", "u", ""}: {4, 10}, {"t", "uv", ""}: {10, 35}, {"t", "uvw", ""}: {20, 28}, {"t", "u", "f"}: {7, 16},
		{"tx", "u", ""}: {36, 39}, {"tx", "uv", ""}: {38, 50}, {"txy", "u", ""}: {18, 21}, {"txy", "uv", ""}: {52, 64}, {"txyz", "u", ""}: {27, 30},
	} {
		for order, l := range build(t, library.Spec{}, shape(names[0], names[1], names[2])) {
			if _, width := l.Span(0); width != want[order] || len(l.Left[0].Along) != order+1 {
				t.Errorf("%v has %d terms for %v, want %d", names, width, l.Left[0], want[order])
			}
		}
	}
}

func TestBuild(t *testing.T) {
	line := shape("tx", "u", "")
	for _, c := range []struct {
		spec  library.Spec
		shape library.Shape
		want  string
	}{
		{library.Spec{Degree: new(2)}, shape("t", "u", "f"), "[u_t] [1 f f^2 u f*u u^2]"},
		{library.Spec{Degree: new(0), Order: new(2)}, shape("txy", "u", ""), "[u_t] [1 u_x u_y u_xx u_xy u_yy]"},
		{library.Spec{Degree: new(0), Order: new(2), Shared: parse(t, "u_xx + u_yy")}, shape("txy", "u", ""), "[u_t] [1 u_x u_y u_xy (u_xx+u_yy)]"},
		{library.Spec{Degree: new(1), Order: new(1), Terms: parse(t, "u_x^2", "u"), Require: parse(t, "u_xx"), Forbid: parse(t, "1")}, line, "[u_t] [u_x u u*u_x u_x^2 u_xx]"},
		{library.Spec{Degree: new(1), Terms: parse(t, "sign(u_t)")}, shape("t", "u", ""), "[u_tt] [1 u_t u sign(u_t)]"},
		{library.Spec{Closed: true, Require: parse(t, "u"), Equations: map[string]library.Knowledge{"v": {Positive: parse(t, "v")}}}, shape("t", "uv", ""), "[u_t v_t] [u u v]"},
	} {
		if l := build(t, c.spec, c.shape)[0]; fmt.Sprint(l.Left, l.Terms()) != c.want {
			t.Errorf("got %v %v; want %s", l.Left, l.Terms(), c.want)
		}
	}
	for want, spec := range map[string]library.Spec{
		"has no terms":      {Degree: new(0), Order: new(0), Forbid: parse(t, "1")},
		"also forbidden":    {Require: parse(t, "u"), Forbid: parse(t, "u")},
		"both positive and": {Negative: parse(t, "u"), Fixed: []equation.Summand{{Term: parse(t, "u")[0], Coefficient: 2}}},
		"as a sum":          {Shared: parse(t, "u_xx")},
		"fewer in time":     {Left: []equation.Derivative{equation.D("u", "t", 1)}, Terms: parse(t, "u_t")},
		"may hold u, t, x":  {Terms: parse(t, "y*u")},
		"first or second":   {Left: []equation.Derivative{equation.D("u", "t", 3)}},
		"has no equation":   {Equations: map[string]library.Knowledge{"v": {}}},
	} {
		if _, err := spec.Build(line); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := (library.Spec{Degree: new(8)}).Build(shape("txyz", "abcdefgh", "")); !errors.Is(err, fault.ErrInput) {
		t.Errorf("a vast library gives %v", err)
	}
}

func TestOffspringKeepToTheUsersLimits(t *testing.T) {
	spec := library.Spec{Order: new(2), Forbid: parse(t, "u_x^2")}
	l := build(t, spec, shape("tx", "uv", ""))[0]
	parents := l.Where(func(c library.Column) bool { return c.Term.String() == "u^2*v_xx" })
	offspring := spec.Offspring(l, parents)
	names := fmt.Sprint(library.Library{Columns: offspring}.Terms()) + " "
	for term, want := range map[string]bool{"u_x*v_x": true, "sin(u)": true, "x*u_x": true, "u*u_x*v_x": true, "u_x^2": false, "u_xxx": false, "u": false, "sqrt(u)": false} {
		if strings.Contains(names, " "+term+" ") != want {
			t.Errorf("%s: want %v in %s", term, want, names)
		}
	}
	if spec.NoGrowth = true; len(offspring) > library.Brood || spec.Offspring(l, parents) != nil {
		t.Errorf("%d offspring, or some with no growth", len(offspring))
	}
}

func TestThetaAgreesWithCalculus(t *testing.T) {
	// The field is stored less 1 and in units of 2. Formulas see the data's values, and plain factors the stored ones.
	const u, ux, x, scale = 1.5, -0.4, 0.3, 0.7
	theta := library.NewTheta(1, func(v equation.Variable) library.Scale {
		return map[string]library.Scale{"u": {Offset: 1, Unit: 2}, "u_x": {Unit: 1}, "x": {Unit: 1}}[v.String()]
	})
	for _, term := range parse(t, "1", "u^3", "u^2*u_x", "u_x^2", "x*sin(u)*u_x", "log(u_x)") {
		theta.Add(term, false)
	}
	theta.Set([][]float64{{u - 1}, {ux}, {x}})
	for j, want := range []float64{1, u * u * u, u * u * ux, ux * ux, x * math.Sin(2*u) * ux, 0} {
		column := []float64{0}
		if theta.Column(column, j, 1); math.Abs(column[0]-want) > 1e-14 || theta.Finite(j) != (j < 5) {
			t.Errorf("term %d is %g, want %g", j, column[0], want)
		}
	}
	derivatives := [][]float64{{0}, {0}, {0}}
	for j, coefficient := range []float64{2, 3, 5, 7, 11} {
		theta.AddAdjoint(derivatives, j, coefficient, []float64{scale})
	}
	for v, want := range []float64{9*u*u + 10*u*ux + 22*x*math.Cos(2*u)*ux, 5*u*u + 14*ux + 11*x*math.Sin(2*u)} {
		if got := derivatives[v][0]; math.Abs(got-scale*want) > 1e-13 {
			t.Errorf("the derivative by %v is %g, want %g", theta.Variables[v], got, scale*want)
		}
	}
}
