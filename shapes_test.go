package deepmod_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
)

const (
	lorenz   = "x_t = 10*(y - x); y_t = x*(28 - z) - y; z_t = x*y - 8/3*z"
	pendulum = "q_t = w; w_t = -4*sin(q) - 0.2*w"
	onGrid   = "data.samples=0"
	inWeak   = "derivatives=weak"
)

func hasNote(result *deepmod.Result, part string) bool {
	return slices.ContainsFunc(result.Notes, func(note string) bool { return strings.Contains(note, part) })
}

func TestEveryShapeOfProblem(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, truth, derivatives, note string
		sets                           []string
	}{
		{"lorenz", lorenz, "spline", "", nil},
		{"forced-oscillator", "x_tt = -4*x - 0.5*x_t + 1.5*f", "spline", "second order", nil},
		{"forced-oscillator", "x_tt = -4*x - 0.5*x_t + 1.5*f", "weak", "second order", []string{inWeak}},
		{"pendulum-grown", pendulum, "spline", "sin(q)", nil},
		{"pendulum-grown", pendulum, "weak", "sin(q)", []string{inWeak}},
		{"van-der-pol", "x_t = y; y_t = 2*(1 - x^2)*y - x", "network", "", []string{"derivatives=network", "data.window.t=[0, 12]", "data.noise=0.02"}},
		{"wave", "u_tt = 2.25*u_xx", "network", "second order", nil},
		{"sine-gordon", "u_tt = u_xx - sin(u)", "weak", "second order", []string{onGrid, inWeak}},
		{"burgers-source", "u_t = 0.1*u_xx - u*u_x + sin(x)*sin(t)", "network", "", []string{"data.noise=0.05"}},
		{"burgers-source", "u_t = 0.1*u_xx - u*u_x + sin(x)*sin(t)", "weak", "", []string{onGrid, inWeak}},
		{"kpz", "u_t = u_xx + 0.5*u_x^2", "network", "u_x^2", []string{"data.samples=1500"}},
		{"porous-medium", "u_t = 0.5*(u^2)_xx", "weak", "(u^2)_xx", []string{onGrid, inWeak}},
		{"three-solitons", "u_t = -6*u*u_x - u_xxx", "network", "", nil},
		{"advection-diffusion-2d", "u_t = 0.05*u_xx + 0.05*u_yy - 0.8*u_x + 0.5*u_y", "weak", "", []string{onGrid}},
		{"advection-diffusion-2d", "u_t = 0.05*u_xx + 0.05*u_yy - 0.8*u_x + 0.5*u_y", "network", "", []string{"data.samples=5000", "data.noise=0.05", "data.window={x: [0, 3], y: [0, 3]}"}},
	} {
		t.Run(c.name+"/"+c.derivatives, func(t *testing.T) {
			t.Parallel()
			result := discover(t, c.name, c.sets...)
			if check(t, result, c.truth, 0.12); result.Verdict != deepmod.Found || result.Derivatives != c.derivatives || c.note != "" && !hasNote(result, c.note) {
				t.Errorf("%s by %s: %s %q", result.Verdict, result.Derivatives, result.Reason, result.Notes)
			}
			for e, candidates := range result.Library {
				for _, s := range result.Equations[e].Terms {
					if !slices.ContainsFunc(slices.Concat(candidates.Terms, candidates.Grown), s.Term.Equal) {
						t.Errorf("the library does not list %v", s.Term)
					}
				}
			}
		})
	}
}

// Two fields, four decades apart, with their own places and their own noise.
func TestFieldsNeedNotShareTheirPoints(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("makes whole discoveries")
	}
	for _, coordinates := range [][]string{{"t"}, {"t", "x"}} {
		rng := rand.New(rand.NewPCG(1, 2))
		data := &dataset.Dataset{Coordinates: coordinates, Fields: []string{"u", "v"}, Experiments: make([]dataset.Experiment, 1)}
		for f, unit := range []float64{1, 1e4} {
			s := dataset.Samples{At: make([][]float64, len(coordinates))}
			for range 900 + 300*f {
				at, phase := []float64{5 * rng.Float64(), 0}, math.Pi/2*float64(f)
				value := math.Exp(-0.3*at[0]) * math.Cos(2*at[0]-phase)
				if len(coordinates) > 1 {
					at[1] = 6 * rng.Float64()
					value *= math.Exp(0.3*at[0]) * (math.Exp(-0.1*at[0])*math.Sin(at[1]) + math.Exp(-0.9*at[0])*math.Cos(3*at[1]) + math.Exp(-0.4*at[0])*math.Sin(2*at[1]+1))
				}
				for c := range s.At {
					s.At[c] = append(s.At[c], at[c])
				}
				s.Values = append(s.Values, unit*(value+[]float64{0.01, 0.04}[f]*rng.NormFloat64()))
			}
			data.Experiments[0].Samples = append(data.Experiments[0].Samples, s)
		}
		result, err := deepmod.Discover(t.Context(), data, deepmod.Options{})
		if err != nil {
			t.Fatal(err)
		}
		check(t, result, []string{"u_t = -0.3*u - 2e-4*v; v_t = 2e4*u - 0.3*v", "u_t = 0.1*u_xx - 2e-4*v; v_t = 2e4*u + 0.1*v_xx"}[len(coordinates)-1], 0.1)
		for f, want := range []float64{0.01, 400} {
			if got := result.Noise[f].StdDev; math.Abs(got/want-1) > 0.15 {
				t.Errorf("the noise of field %d is %g, want %g", f, got, want)
			}
		}
	}
}

func TestExperimentsGetTheirOwnCoefficientsOnlyIfTheyDisagree(t *testing.T) {
	t.Parallel()
	for _, sets := range [][]string{{onGrid}, {"data.samples=1600"}} {
		result := discover(t, "two-diffusions", sets...)
		if result.Verdict != deepmod.Found || len(result.Experiments) != 2 || !hasNote(result, "each has its own") {
			t.Fatalf("%s %v %q", result.Verdict, result.Equations, result.Notes)
		}
		if result.Steps > 2000 {
			t.Errorf("the search for shared coefficients went on for %d steps", result.Steps)
		}
		for e, truth := range []string{"u_t = 0.05*u_xx", "u_t = 0.15*u_xx"} {
			check(t, &deepmod.Result{Equations: result.Experiments[e].Equations}, truth, 0.1)
		}
	}
	result := discover(t, "lotka-volterra", "data.simulate.experiments=[{initial: {x: 4}}, {initial: {x: 8}}, {initial: {y: 4}}]")
	if check(t, result, "x_t = x - 0.5*x*y; y_t = 0.2*x*y - 0.6*y", 0.05); result.Experiments != nil {
		t.Errorf("got %v", result.Experiments)
	}
}

func TestTheUsersKnowledge(t *testing.T) {
	t.Parallel()
	for _, derivatives := range []string{"spline", "weak"} {
		result := discover(t, "lorenz", "derivatives="+derivatives, "data.noise=0.05", "library.equations={x: {shared: [y - x]}, y: {fixed: {y: -1}}, z: {require: [x], positive: [z^2]}}")
		if got := fmt.Sprint(result.Equations); len(result.Equations[0].Terms) != 1 || !strings.Contains(got, "*(y-x) y_t = -1*y + 2") || len(result.Equations[2].Terms) != 3 {
			t.Errorf("%s: got %s", derivatives, got)
		}
		// The true damping is negative.
		result = discover(t, "van-der-pol", "derivatives="+derivatives, "library={positive: [x^2*y], grow: false, lhs: x_t}")
		for _, e := range result.Equations {
			if slices.ContainsFunc(e.Terms, func(s equation.Summand) bool { return s.Term.String() == "x^2*y" && s.Coefficient < 0 }) {
				t.Errorf("%s: got %v", derivatives, e)
			}
		}
	}
	result := discover(t, "heat", "library={fixed: {u_x: 0}, negative: [u], require: [u]}")
	if got := result.Equations[0].String(); !strings.HasPrefix(got, "u_t = 0*u_x + 0.") || result.Equations[0].Terms[2].Coefficient > 0 {
		t.Errorf("got %s", got)
	}
}

func TestFiveHundredTerms(t *testing.T) {
	t.Parallel()
	var terms []string
	for k := range 232 {
		terms = append(terms, fmt.Sprintf("sin(%g*x)*u", 0.05*float64(k+1)), fmt.Sprintf("cos(x - %g*t)", 0.05*float64(k+1)))
	}
	terms[301] = "sin(x)*sin(t)"
	result := discover(t, "burgers-source", "data.noise=0.05", "library.terms=["+strings.Join(terms, ",")+"]")
	if check(t, result, "u_t = 0.1*u_xx - u*u_x + sin(x)*sin(t)", 0.1); len(result.Library[0].Terms) != 500 {
		t.Errorf("the library has %d terms", len(result.Library[0].Terms))
	}
}

func TestATermThatIsNotFiniteIsNamed(t *testing.T) {
	t.Parallel()
	for _, c := range [][]string{{"van-der-pol", "log(x)"}, {"van-der-pol", "sqrt(y)", inWeak}, {"van-der-pol", "log(x_t)"}, {"van-der-pol", "log(x_t)", "derivatives=central"}} {
		data, options := load(t, c[0], append(c[2:], "library.terms="+c[1])...)
		if _, err := deepmod.Discover(t.Context(), data, options); !errors.Is(err, deepmod.ErrInput) || !strings.Contains(err.Error(), c[1]+" is not finite") {
			t.Errorf("%v gives %v", c, err)
		}
	}
}

// decays has a run of u = exp(-rate·t) for each rate, beside a steady v.
func decays(samples []int, rates ...float64) *dataset.Dataset {
	rng, data := rand.New(rand.NewPCG(3, 4)), &dataset.Dataset{Coordinates: []string{"t"}, Fields: []string{"u", "v"}}
	for e, rate := range rates {
		u, v := dataset.Samples{At: [][]float64{nil}}, dataset.Samples{}
		for i := range samples[e] {
			t := 5 * float64(i) / float64(samples[e])
			u.At[0], u.Values = append(u.At[0], t), append(u.Values, float64(2+e)*math.Exp(-rate*t)+0.01*rng.NormFloat64())
			v.At, v.Values = u.At, append(v.Values, 1+0.01*rng.NormFloat64())
		}
		data.Experiments = append(data.Experiments, dataset.Experiment{Samples: []dataset.Samples{u, v}})
	}
	return data
}

func TestAwkwardExperiments(t *testing.T) {
	t.Parallel()
	run := func(data *dataset.Dataset, options deepmod.Options) *deepmod.Result {
		t.Helper()
		result, err := deepmod.Discover(t.Context(), data, options)
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	for _, derivatives := range []string{"spline", "weak"} {
		// One equation of second order has both rates.
		data := decays([]int{200, 200}, 0.5, 0.8)
		data.Fields = data.Fields[:1]
		for e := range data.Experiments {
			data.Experiments[e].Samples = data.Experiments[e].Samples[:1]
		}
		result := run(data, deepmod.Options{Derivatives: derivatives})
		if len(result.Experiments) != 2 {
			t.Fatalf("%s: %s %v", derivatives, result.Verdict, result.Equations)
		}
		check(t, &deepmod.Result{Equations: result.Experiments[1].Equations}, "u_t = -0.8*u", 0.02)

		steady := deepmod.Options{Derivatives: derivatives, Degree: new(1), Forbid: []equation.Term{equation.Derivative{Field: "v"}.Term()}}
		check(t, run(decays([]int{200, 200}, 0.5, 0.5), steady), "u_t = -0.5*u; v_t = 0", 0.02)
	}
	if testing.Short() {
		return
	}
	// Thinning leaves the short runs next to nothing.
	thinned := run(decays([]int{60_000, 6, 6, 6}, 0.5, 0.5, 0.5, 0.5), deepmod.Options{Derivatives: "spline", Degree: new(1), MaxSteps: 1})
	if thinned.Samples > 20_000 {
		t.Errorf("%d samples were used", thinned.Samples)
	}
}

// With 10 times the samples that a network takes, the error falls to a third.
func TestEverySampleOfALargeRecordCounts(t *testing.T) {
	t.Parallel()
	sets := []string{"data.simulate.grid.t.points=500", "data.simulate.grid.x.points=400"}
	some, all := discover(t, "burgers", append(sets, "data.samples=20000")...), discover(t, "burgers", append(sets, onGrid)...)
	check(t, all, "u_t = 0.1*u_xx - u*u_x", 0.02)
	if ratio := all.Equations[0].Terms[0].StdError / some.Equations[0].Terms[0].StdError; all.Samples != 200_000 || ratio > 0.4 || math.Abs(all.Noise[0].Share-0.4) > 0.02 {
		t.Errorf("%d samples with noise of %g give %.2f of the error", all.Samples, all.Noise[0].Share, ratio)
	}
}
