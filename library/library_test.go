package library_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/library"
)

func parse(t *testing.T, texts ...string) (terms []equation.Term) {
	t.Helper()
	for _, text := range texts {
		term, err := equation.ParseTerm(text, []string{"u"}, []string{"t", "x"})
		if err != nil {
			t.Fatal(err)
		}
		terms = append(terms, term)
	}
	return terms
}

func TestDefaultLibraryIsThePapers(t *testing.T) {
	terms, err := library.Spec{Degree: library.DefaultDegree, Order: library.DefaultOrder}.Build([]string{"u"}, []string{"x"})
	if err != nil || len(terms) != 36 {
		t.Fatalf("%d terms, %v", len(terms), err)
	}
	for j, want := range map[int]string{0: "1", 4: "u_xxxx", 6: "u", 7: "u*u_x", 18: "u^3", 35: "u^5*u_xxxxx"} {
		if terms[j].String() != want {
			t.Errorf("term %d is %v, want %s", j, terms[j], want)
		}
	}
}

func TestBuild(t *testing.T) {
	u, x := []string{"u"}, []string{"x"}
	for _, c := range []struct {
		spec          library.Spec
		fields, space []string
		want          string
	}{
		{library.Spec{Degree: 2}, []string{"a", "b"}, nil, "[1 b b^2 a a*b a^2]"},
		{library.Spec{Order: 2}, u, []string{"x", "y"}, "[1 u_x u_y u_xx u_yy]"},
		{library.Spec{Degree: 1, Order: 1, Terms: parse(t, "u_x^2", "u"), Require: parse(t, "u_xx"), Forbid: parse(t, "1")}, u, x, "[u_x u u*u_x u_x^2 u_xx]"},
	} {
		if terms, err := c.spec.Build(c.fields, c.space); err != nil || fmt.Sprint(terms) != c.want {
			t.Errorf("got %v, %v; want %s", terms, err, c.want)
		}
	}
	for _, spec := range []library.Spec{{Forbid: parse(t, "1")}, {Require: parse(t, "u"), Forbid: parse(t, "u")}} {
		if _, err := spec.Build(u, x); !errors.Is(err, fault.ErrInput) {
			t.Errorf("%v gives %v", spec, err)
		}
	}
}

func TestThetaAgreesWithCalculus(t *testing.T) {
	const u, ux, scale = 1.5, -0.4, 0.7
	theta := library.NewTheta(parse(t, "1", "u^3", "u^2*u_x", "u_x^2"), 1)
	theta.Set(0, []float64{u - 1}, 1)
	theta.Set(1, []float64{ux}, 0)
	for j, want := range []float64{1, u * u * u, u * u * ux, ux * ux} {
		column := []float64{0}
		if theta.Column(column, j); math.Abs(column[0]-want) > 1e-14 {
			t.Errorf("term %d is %g, want %g", j, column[0], want)
		}
	}
	derivatives := [][]float64{{0}, {0}}
	for j, coefficient := range []float64{2, 3, 5, 7} {
		theta.AddAdjoint(derivatives, j, coefficient, []float64{scale})
	}
	for v, want := range []float64{9*u*u + 10*u*ux, 5*u*u + 14*ux} {
		if got := derivatives[v][0]; math.Abs(got-scale*want) > 1e-13 {
			t.Errorf("the derivative by %v is %g, want %g", theta.Variables[v], got, scale*want)
		}
	}
}
