package equation

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/deepmod-go/deepmod/internal/fault"
)

var (
	testFields      = []string{"u", "v", "c_1"}
	testCoordinates = []string{"t", "x", "y"}
)

// valueAt evaluates an expression at one point.
func valueAt(e *Expression, point func(name string) float64) float64 {
	var inputs [][]float64
	for _, v := range e.Variables() {
		inputs = append(inputs, []float64{point(v.String())})
	}
	result := make([]float64, 1)
	e.Evaluator().Eval(result, inputs)
	return result[0]
}

func TestParseTermGivesTheCanonicalSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"1": "1", "u": "u", "u_x * u": "u*u_x", "v*u*u": "u^2*v", "u**2*u_xx": "u^2*u_xx",
		"u_yx": "u_xy", "(u*u_x)^2": "u^2*u_x^2", "u^0": "1", "c_1_xt": "c_1_tx", "u_x*sin(u)*u": "u*sin(u)*u_x",
		"u / (1 + u)": "u/(1+u)", "sin(t)*sin(x)": "sin(x)*sin(t)", "u_x*x": "x*u_x", "sign(v_t)": "sign(v_t)", "abs(u)*u": "u*abs(u)",
		"(u^2)_yx": "(u^2)_xy", "u_xx + u_yy": "(u_xx+u_yy)", "u_x/x^2": "u_x/x^2", "1/u": "1/u", "u^0.5": "u^0.5", "exp(-(x - 1)^2)": "exp(-(x-1)^2)",
	} {
		if term, err := ParseTerm(text, testFields, testCoordinates); err != nil || term.String() != want {
			t.Errorf("%s: got %v, %v; want %s", text, term, err, want)
		}
	}
}

func TestParseTermRefusesOtherFormulas(t *testing.T) {
	for _, text := range []string{"2*u", "0", "-u", "(u + v + 1)^32", "(u)_z", "(tan(tan(u)))_xxxxxxxxxxxxxxxx"} {
		if term, err := ParseTerm(text, testFields, testCoordinates); !errors.Is(err, fault.ErrInput) {
			t.Errorf("%s: got %v, %v", text, term, err)
		}
	}
}

func TestParseMultipliesOut(t *testing.T) {
	for text, want := range map[string]string{
		"u_t = u*(1 - u)*(u - 0.3)":         "u_t = 1.3*u^2 - 0.3*u - 1*u^3",
		"u_t=-u*u_x-u_xx/4":                 "u_t = -1*u*u_x - 0.25*u_xx",
		"v_tt = -u^2 + 2^-1":                "v_tt = -1*u^2 + 0.5",
		"u_t = 0.3*u - 0.1*u - 0.2*u":       "u_t = 0",
		"u_t = let s = u + v; sqrt(4)*s*s":  "u_t = 2*u^2 + 4*u*v + 2*v^2",
		"u_t = 1e-9*u_xx + (u - u)*(u + 1)": "u_t = 1e-09*u_xx",
	} {
		if e, err := Parse(text, testFields, testCoordinates); err != nil || e.String() != want {
			t.Errorf("%s: got %v, %v; want %s", text, e, err, want)
		}
	}
}

func TestParseErrorsAreOneClearLine(t *testing.T) {
	for text, want := range map[string]string{
		"u_xx":                                   "two sides",
		"u = u_xx":                               "left side",
		"w_t = u":                                "left side",
		"u_t =":                                  "empty",
		"u_t = u//2":                             "not operators",
		"u_t = u /* v */":                        "not operators",
		"u_t = u_z":                              `unknown name "u_z"`,
		"u_t = u_":                               `unknown name "u_"`,
		"u_t = sinc(u)":                          `unknown function "sinc"`,
		"u_t = max(u)":                           `unknown function "max"`,
		"u_t = sin(u, v)":                        "one argument",
		"u_t = u % 2":                            "may hold only",
		"u_t = u; v":                             "may hold only",
		"u_t = u.x":                              "may hold only",
		"u_t = u*(1/0)":                          "not a finite number",
		"u_t = (u":                               "unexpected token",
		"u_t = u u_x":                            "unexpected token",
		"u_t = (u + v + 1)^32":                   "too large",
		"u_t = u" + strings.Repeat("+u", 20_000): "limited to",
	} {
		_, err := Parse(text, testFields, testCoordinates)
		if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%.30s: got %v; want %q", text, err, want)
		}
	}
}

func TestEvaluatorAgreesWithGo(t *testing.T) {
	const text = "-x^2 + 2^x^2/3 - abs(u)^1.5*sech(x) + erfc(u_x)/sqrt(pi) - x^-2 + 7/2*u^3"
	e, err := ParseExpression(text, testFields, testCoordinates)
	if err != nil {
		t.Fatal(err)
	}
	const n = 2*blockSize + 7
	columns := map[string][]float64{}
	for i := range n {
		s := float64(i) / n
		columns["x"], columns["u"], columns["u_x"] = append(columns["x"], 0.5+s), append(columns["u"], 1-2*s), append(columns["u_x"], s*s)
	}
	var inputs [][]float64
	for _, v := range e.Variables() {
		inputs = append(inputs, columns[v.String()])
	}
	got, evaluator := make([]float64, n), e.Evaluator()
	if allocations := testing.AllocsPerRun(2, func() { evaluator.Eval(got, inputs) }); allocations != 0 {
		t.Errorf("%g allocations", allocations)
	}
	for i := range n {
		x, u, slope := columns["x"][i], columns["u"][i], columns["u_x"][i]
		want := -x*x + math.Exp2(x*x)/3 - math.Pow(math.Abs(u), 1.5)/math.Cosh(x) + math.Erfc(slope)/math.SqrtPi - 1/(x*x) + 3.5*u*u*u
		if !(math.Abs(got[i]-want) < 1e-13) {
			t.Fatalf("point %d: got %g, want %g", i, got[i], want)
		}
	}
}

func TestNamedPartsAreComputedOnce(t *testing.T) {
	// Written out, this formula has 2^200 leaves.
	text := "let a = sin(u);" + strings.Repeat("let a = (a + a)/2;", 200) + "a"
	e, err := ParseExpression(text, testFields, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := valueAt(Sum(e.Expand()), func(string) float64 { return 1 }); got != math.Sin(1) {
		t.Errorf("got %g", got)
	}
}

func drawFormula(t *rapid.T, depth int) string {
	if depth == 0 {
		return rapid.SampledFrom([]string{"u", "v", "u_x", "x", "0.5", "2", "0"}).Draw(t, "leaf")
	}
	shape := rapid.SampledFrom([]string{"(@ + @)", "(@ - @)", "@*@", "(@)^2", "(-@)", "@/4", "sin(@)", "@/(2 + (@)^2)", "@"}).Draw(t, "shape")
	for strings.Contains(shape, "@") {
		shape = strings.Replace(shape, "@", drawFormula(t, depth-1), 1)
	}
	return shape
}

func TestExpandKeepsTheValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e, err := ParseExpression(drawFormula(t, 4), testFields, testCoordinates)
		if err != nil {
			t.Fatal(err)
		}
		point := func(name string) float64 { return map[string]float64{"u": 0.7, "v": -0.4, "u_x": 1.1, "x": 0.3}[name] }
		got, want := valueAt(Sum(e.Expand()), point), valueAt(e, point)
		if !(math.Abs(got-want) <= 1e-9*(1+math.Abs(want))) {
			t.Fatalf("got %g, want %g", got, want)
		}
	})
}

func TestSpellingsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e, _ := ParseExpression(drawFormula(t, 3), testFields, testCoordinates)
		again, err := ParseExpression(e.String(), testFields, testCoordinates)
		if err != nil {
			t.Fatal(err)
		}
		point := func(name string) float64 { return map[string]float64{"u": 0.7, "v": -0.4, "u_x": 1.1, "x": 0.3}[name] }
		if got, want := valueAt(again, point), valueAt(e, point); !(math.Abs(got-want) <= 1e-9*(1+math.Abs(want))) {
			t.Fatalf("%v: got %g, want %g", e, got, want)
		}
	})
}

func TestPartialsAgreeWithFiniteDifferences(t *testing.T) {
	texts := []string{"u/(1 + u*v)", "u^v", "v^u", "(u^3)_x"}
	for name := range builtIns {
		texts = append(texts, name+"(u*v)")
	}
	for _, text := range texts {
		e, err := ParseExpression(text, testFields, testCoordinates)
		if err != nil {
			t.Fatal(err)
		}
		at := func(u float64) func(string) float64 {
			return func(name string) float64 { return map[string]float64{"u": u, "v": 1.3, "u_x": -0.6}[name] }
		}
		const h = 1e-6
		got, want := valueAt(e.Partial(Variable{Derivative: Derivative{Field: "u"}}), at(0.7)), (valueAt(e, at(0.7+h))-valueAt(e, at(0.7-h)))/(2*h)
		if !(math.Abs(got-want) < 1e-7) {
			t.Errorf("%s: got %g, want %g", text, got, want)
		}
	}
}

func TestDerivativesOfBrackets(t *testing.T) {
	e, _ := ParseExpression("(x*u^2)_xx", testFields, testCoordinates)
	sine, _ := ParseExpression("sin(x)", nil, testCoordinates)
	const x = 0.4
	if got, want := valueAt(e.Substitute("u", sine), func(string) float64 { return x }), 2*math.Sin(2*x)+2*x*math.Cos(2*x); math.Abs(got-want) > 1e-14 {
		t.Errorf("got %g, want %g", got, want)
	}
}

func FuzzParseLaw(f *testing.F) {
	for _, rhs := range []string{"u*(1-u)*(u-0.3)", "let a = x; a^2*sech(u_xx)", "u | abs()", "1e308*u*10", "map(u, #)", "c_1_x/0", "(u/(1+u))_xx"} {
		f.Add("u_t = " + rhs)
	}
	f.Fuzz(func(t *testing.T, text string) {
		law, err := ParseLaw(text, testFields, testCoordinates)
		if err != nil {
			if !errors.Is(err, fault.ErrInput) || strings.Contains(err.Error(), "\n") {
				t.Fatalf("bad error: %v", err)
			}
			return
		}
		valueAt(law.RHS, func(string) float64 { return 0.5 })
		e, ok := law.Equation()
		if !ok {
			return
		}
		for _, s := range e.Terms {
			again, err := Parse(fmt.Sprintf("u_t = %e*%v", s.Coefficient, s.Term), testFields, testCoordinates)
			if err != nil || !slices.ContainsFunc(again.Terms, func(r Summand) bool { return r.Term.Equal(s.Term) }) {
				t.Fatalf("%v reads back as %v, %v", s, again, err)
			}
		}
	})
}
