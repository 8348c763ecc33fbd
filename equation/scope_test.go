package equation

import (
	"encoding/json/v2"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/deepmod-go/deepmod/internal/fault"
)

func decode[T any](s Scope, text []byte) (value T, err error) {
	err = json.Unmarshal(text, &value, json.WithUnmarshalers(s.Unmarshalers()))
	return value, err
}

func TestEquationsComeBackFromJSONWithAnyNames(t *testing.T) {
	names := rapid.OneOf(
		rapid.SampledFrom(strings.Fields("in not and or let nil true if else matches len abs sin pi e e5 x θ 温度 Höhe")),
		rapid.StringMatching(`\pL[\pL\p{Nd}]{0,3}`),
	).Filter(func(name string) bool { return name != Time })
	formulas := strings.Fields("1 @ @^2*# @_% @*#_%t sin(@) exp(@)^2 @/(1+#) (@_%%+#) (@^2)_%% %*@ t @^0.5 @^-1 1/@^2 " +
		"abs(@-1e6) @*(1+@) exp(-(%-1)^2) 2^@ sign(@_t) @/(#*%) (@*#)_t sin(@_%) sqrt(@)/cos(#)")
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.SliceOfNDistinct(names, 3, 3, rapid.ID).Filter(func(n []string) bool { return !strings.HasPrefix(n[2], Time) }).Draw(t, "names")
		s := Scope{Fields: n[:2], Coordinates: []string{Time, n[2]}}
		spell := strings.NewReplacer("@", n[0], "#", n[1], "%", n[2]).Replace
		terms, err := s.Terms(spell(rapid.SampledFrom(formulas).Draw(t, "first")), spell(rapid.SampledFrom(formulas).Draw(t, "second")))
		if err != nil {
			t.Fatal(err)
		}
		want := Equation{LHS: D(n[0], Time, 2)}
		for _, term := range append(terms, terms[0].Times(terms[1])) {
			want.Terms = append(want.Terms, Summand{term, rapid.Float64().Draw(t, "coefficient"), 0.25, 1})
		}
		text, _ := json.Marshal(want)
		got, err := decode[Equation](s, text)
		if err != nil || !got.LHS.Equal(want.LHS) || !slices.EqualFunc(got.Terms, want.Terms, func(a, b Summand) bool {
			return a.Term.Equal(b.Term) && a.Coefficient == b.Coefficient
		}) {
			t.Fatalf("%s came back as %v, %v", text, got, err)
		}
	})
}

func FuzzStoredTerm(f *testing.F) {
	for _, seed := range []string{"u^2*u_x/(1+v)^2", "*/", "((", "", "u**2", "f(u)*(u^2)_xx"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := (reader{fields: testFields, coordinates: testCoordinates}).spelledTerm(text); err != nil && !errors.Is(err, fault.ErrInput) {
			t.Fatal(err)
		}
	})
}

func TestOwnFunctionHasValuesAndSlopes(t *testing.T) {
	cube := Function{Name: "cube", Value: func(x float64) float64 { return x * x * x }, Slope: func(x float64) float64 { return 3 * x * x }}
	s := Scope{Fields: []string{"u"}, Coordinates: []string{"t", "x"}, Functions: []Function{cube}}
	terms, err := s.Terms("cube(2*u)")
	if err != nil {
		t.Fatal(err)
	}
	formula, at := terms[0].Expression(), func(string) float64 { return 1.5 }
	for _, want := range []float64{27, 54, 72} { // 8u³ and its derivatives
		if got := valueAt(formula, at); math.Abs(got-want) > 1e-6 {
			t.Errorf("%v is %g, want %g", formula, got, want)
		}
		formula = formula.Partial(Variable{Derivative: Derivative{Field: "u"}})
	}
	if term, err := decode[Term](s, []byte(`"cube(u)"`)); err != nil || valueAt(term.Expression(), at) != 3.375 {
		t.Errorf("with the function: %v, %v", term, err)
	}
	s.Functions = nil
	if term, err := decode[Term](s, []byte(`"cube(u)"`)); err != nil || term.String() != "cube(u)" || !math.IsNaN(valueAt(term.Expression(), at)) {
		t.Errorf("without it: %v, %v", term, err)
	}
	for _, bad := range []Function{{"sin", cube.Value, cube.Slope}, {"a b", cube.Value, cube.Slope}, {"f", cube.Value, nil}} {
		if _, err := (Scope{Functions: []Function{bad}}).Terms("1"); !errors.Is(err, fault.ErrInput) {
			t.Errorf("%s: got %v", bad.Name, err)
		}
	}
}
