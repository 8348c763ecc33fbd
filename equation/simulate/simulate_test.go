package simulate

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// problem takes a law and then its initial state for u, and perhaps for v.
func problem(t testing.TB, grid Grid, texts ...string) Problem {
	t.Helper()
	p := Problem{Grid: grid}
	for i := 0; i < len(texts); i += 2 {
		law, err := equation.ParseLaw(texts[i], []string{"u", "v"}, grid.Names())
		if err != nil {
			t.Fatal(err)
		}
		initial, err := equation.ParseExpression(texts[i+1], nil, grid.Names())
		if err != nil {
			t.Fatal(err)
		}
		p.Laws, p.Initial = append(p.Laws, law), append(p.Initial, initial)
	}
	return p
}

func circle(duration float64, points int) Grid {
	return Grid{{"t", 0, duration, 11, 0}, {"x", 0, 2 * math.Pi, points + 1, 2 * math.Pi}}
}

// box has the given points over a period of 2π, along each of x, y and z in turn.
func box(duration float64, points ...int) Grid {
	grid := Grid{{"t", 0, duration, 3, 0}}
	for a, n := range points {
		grid = append(grid, Axis{"xyz"[a : a+1], 0, 2 * math.Pi, n, 2 * math.Pi})
	}
	return grid
}

func TestRoundingDoesNotGrowInAPlane(t *testing.T) {
	// An imaginary part of u would grow as exp(t), unseen by u^3.
	p := problem(t, box(60, 8, 8), "u_t = 0.1*u_xx + 0.1*u_yy + u - u^3", "1 + 0.1*exp(sin(x + 1) + cos(y))")
	p.Modes, p.Tolerance = 12, 1e-4
	got, err := Solve(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	if last := got[0][128:]; !(floats.Max(last)-1 < 1e-6 && 1-floats.Min(last) < 1e-6) {
		t.Errorf("u ends between %g and %g, not at 1", floats.Min(last), floats.Max(last))
	}
}

func TestSolveMatchesClosedForms(t *testing.T) {
	if testing.Short() {
		t.Skip("is slow under the race detector")
	}
	const coleHopf = "0.2*exp(-0.1*t)*sin(x)/(1.1 + exp(-0.1*t)*cos(x))"
	line := Grid{{"t", 1, 3, 5, 0}, {"x", -4, 12, 33, 64}}
	for name, test := range map[string]struct {
		grid Grid
		// texts holds each field's law and its solution, which is also its start.
		texts []string
	}{
		"stiff and linear":        {circle(1, 64), []string{"u_t = u_xxx - 0.1*u_xxxx", "exp(-0.1*t)*sin(x - t) + exp(-1000*t)*sin(10*x - 1000*t)"}},
		"burgers":                 {circle(5, 64), []string{"u_t = 0.1*u_xx - u*u_x", coleHopf}},
		"fewer points than all":   {circle(5, 6), []string{"u_t = 0.1*u_xx - u*u_x", coleHopf}},
		"odd count of points":     {circle(5, 7), []string{"u_t = 0.1*u_xx - u*u_x", coleHopf}},
		"points off the period":   {Grid{{"t", 0, 5, 3, 0}, {"x", -1, 9, 40, 2 * math.Pi}}, []string{"u_t = 0.1*u_xx - u*u_x", coleHopf}},
		"tiny units":              {circle(5e-9, 64), []string{"u_t = 1e8*u_xx - 1e18*u*u_x", "let t = 1e9*t; 1e-9*" + coleHopf}},
		"large offset":            {circle(5, 64), []string{"u_t = u_xx + u_x^2", "300 + log(2 + exp(-t)*cos(x))"}},
		"soliton":                 {line, []string{"u_t = -6*u*u_x - u_xxx", "sech((x - 2*t)/sqrt(2))^2"}},
		"slope squared":           {circle(1, 64), []string{"u_t = u_xx + u_x^2", "log(2 + exp(-t)*cos(x))"}},
		"forced from rest":        {circle(2, 128), []string{"u_t = 0.001*u_xx + (cos(t) + 1.024*sin(t))*cos(32*x)", "sin(t)*cos(32*x)"}},
		"function of the field":   {circle(2, 8), []string{"u_t = u_xx + exp(-u)", "log(t + 2)"}},
		"mixed derivative":        {box(2, 12, 7), []string{"u_t = u_xx + 0.5*u_xy + 0.2*u_yy - u_y", "exp(-2.8*t)*sin(x + 2*(y - t)) + exp(-2.8*t)*cos(2*x - 3*(y - t))"}},
		"unequal periods":         {Grid{{"t", 0, 1, 3, 0}, {"x", -1, 4, 9, 2}, {"y", 1, 2, 6, 5}}, []string{"u_t = u_y - u_x", "exp(sin(pi*(x - t)))*cos(0.4*pi*(y + t))"}},
		"oblique burgers":         {box(2, 10, 9), []string{"u_t = 0.1*u_xx - 2*u*u_x - u*u_y", "let x = x - y; 0.2*exp(-0.1*t)*sin(x)/(3 + exp(-0.1*t)*cos(x))"}},
		"sharpens along one axis": {box(1, 8, 16), []string{"u_t = -u_x + 4*cos(2*y)*u", "exp(4*t*cos(2*y))*sin(x - t)"}},
		"3D heat": {box(1, 5, 6, 7), []string{
			"u_t = u_xx + 0.5*u_yy + 0.25*u_zz + 0.1*u_xz", "exp(-4.95*t)*sin(x - 2*y - 3*z) + exp(-4.05*t)*cos(2*x - z) + exp(-0.5*t)*sin(y)",
		}},
		"wave":              {circle(5, 32), []string{"u_tt = 4*u_xx", "exp(sin(x - 2*t)) + cos(3*x + 6*t) + 0.3*t"}},
		"struck flat":       {circle(5, 32), []string{"u_tt = u_xx", "sin(t)*sin(x)"}},
		"tiny wave":         {circle(5e-9, 32), []string{"u_tt = 1e18*u_xx", "let t = 1e9*t; 1e-9*(sin(x - t) + t)"}},
		"stiff beam":        {circle(1, 64), []string{"u_tt = -u_xxxx", "sin(x - t) + cos(20*x)*cos(400*t)"}},
		"membrane":          {box(2, 9, 8), []string{"u_tt = u_xx + u_yy", "sin(3*x - 4*y - 5*t) + cos(x)*cos(t)"}},
		"telegraph":         {circle(3, 16), []string{"u_tt = u_xx - 4*u_t", "exp(-2*t)*((1 + t)*sin(2*x) + cosh(sqrt(3)*t)*cos(x) + sin(sqrt(5)*t)*cos(3*x))"}},
		"wave in a current": {circle(3, 16), []string{"u_tt = 2*u_xx - u_xt", "sin(x + t) + cos(2*x - 4*t)"}},
		"breather":          {Grid{{"t", 0, 4, 5, 0}, {"x", -8, 8, 33, 80}}, []string{"u_tt = u_xx - sin(u)", "4*atan(4/3*sin(0.6*t + 1)*sech(0.8*x))"}},
		"forced oscillator": {Grid{{"t", 0, 20, 41, 0}}, []string{"u_tt = -5*u - 2*u_t + 17*cos(2*t)", "cos(2*t) + 4*sin(2*t) + exp(-t)*cos(2*t)"}},
		"nonlinear drag":    {Grid{{"t", 0, 3, 7, 0}}, []string{"u_tt = -2*u*u_t", "tanh(t)"}},
		"mixed orders":      {circle(2, 16), []string{"u_tt = v_x", "sin(x - t)", "v_t = u_xt", "cos(x - t)"}},
		"two fields": {circle(1, 32), []string{
			"u_t = -0.5*v_xx - (u^2 + v^2)*v", "0.5*cos(2*x - 1.75*t)",
			"v_t = 0.5*u_xx + (u^2 + v^2)*u", "0.5*sin(2*x - 1.75*t)",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			p := problem(t, test.grid, test.texts...)
			p.Velocities = map[string]*equation.Expression{}
			for f, law := range p.Laws {
				if len(law.LHS.Along) == 2 {
					p.Velocities[law.LHS.Field] = p.Initial[f].Along("t")
				}
			}
			fields, err := Solve(t.Context(), p)
			if err != nil {
				t.Fatal(err)
			}
			for f, got := range fields {
				want, err := Tabulate(t.Context(), p.Initial[f], p.Grid.Names(), p.Grid.Points())
				if err != nil {
					t.Fatal(err)
				}
				relative := floats.Distance(got, want, math.Inf(1)) / (floats.Max(want) - floats.Min(want))
				t.Logf("error %.1e", relative)
				if !(relative < 1e-7) {
					t.Errorf("field %d is off by %.1e of its range", f, relative)
				}
			}
		})
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	p := problem(t, box(0.2, 5, 6), "u_t = 0.1*u_xx - u*u_y + v*t", "sin(x + y)", "v_tt = v_yy - u*v_t", "cos(y)")
	p.Modes, p.Tolerance = 48, 1e-3
	shared, err := Solve(t.Context(), p)
	p.Threads = 1
	if alone, other := Solve(t.Context(), p); err != nil || other != nil || !slices.EqualFunc(shared, alone, slices.Equal) {
		t.Errorf("the results differ, with the errors %v and %v", err, other)
	}
}

func TestSolveSaysWhyItFailed(t *testing.T) {
	for _, test := range []struct {
		law, initial string
		maxWork      float64
		want         error
	}{
		{"u_t = u^2", "1", 0, ErrBlowUp},
		{"u_t = 100*u", "sin(x)", 0, ErrBlowUp},
		{"u_t = sqrt(u)", "sin(x)", 0, ErrBlowUp},
		{"u_t = -u*u_x", "sin(x)", 0, ErrUnresolved},
		{"u_t = -u_xx", "sin(x)", 0, ErrBlowUp},
		{"u_t = u_xx", "x", 0, ErrUnresolved},
		{"u_t = -u^2*u_xxxx", "2 + sin(x)", 1e5, ErrTooStiff},
	} {
		p := problem(t, circle(2, 16), test.law, test.initial)
		p.MaxWork, p.Tolerance = test.maxWork, 1e-3
		if _, err := Solve(t.Context(), p); !errors.Is(err, test.want) || !errors.Is(err, fault.ErrInput) {
			t.Errorf("%s from %s: got %v, want %v", test.law, test.initial, err, test.want)
		}
	}
}

func TestSolveIntegratesODEs(t *testing.T) {
	grid := Grid{{"t", 0, 20, 41, 0}}
	got, err := Solve(t.Context(), problem(t, grid, "u_t = v", "0", "v_t = -u + 3*cos(2*t)", "1"))
	if err != nil {
		t.Fatal(err)
	}
	for i, time := range grid.Points()[0] {
		if want := math.Sin(time) + math.Cos(time) - math.Cos(2*time); math.Abs(got[0][i]-want) > 1e-6 {
			t.Errorf("u(%g) = %g, want %g", time, got[0][i], want)
		}
	}
}

func TestSolveRefusesWhatItCannotDo(t *testing.T) {
	time, space := circle(1, 16)[0], circle(1, 16)[1]
	for want, p := range map[string]Problem{
		"or second derivative in time": problem(t, circle(1, 16), "u_ttt = u_xx", "sin(x)"),
		"but not u_tt":                 problem(t, circle(1, 16), "u_tt = u_t + u*u_tt", "sin(x)"),
		"but not u_tx":                 problem(t, circle(1, 16), "u_t = u_xt", "sin(x)"),
		"but not v":                    problem(t, circle(1, 16), "u_t = v", "sin(x)"),
		"two equations":                problem(t, circle(1, 16), "u_t = u", "1", "u_t = 1", "1"),
		"gives NaN":                    problem(t, circle(1, 16), "u_t = u", "sqrt(sin(x))"),
		"3 coordinates of space":       problem(t, Grid{time, space, {"y", 0, 1, 8, 1}, {"z", 0, 1, 8, 1}, {"w", 0, 1, 8, 1}}, "u_t = u", "1"),
		"needs a period":               problem(t, Grid{time, {"x", 0, 1, 8, 0}}, "u_t = u", "1"),
		"rising range":                 problem(t, Grid{{"t", 1, 0, 8, 0}, space}, "u_t = u", "1"),
		"the limit is":                 problem(t, Grid{{"t", 0, 1, math.MaxInt, 0}, space}, "u_t = u", "1"),
	} {
		if _, err := Solve(t.Context(), p); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestStepsAllocateNothingAndStopWhenCancelled(t *testing.T) {
	p := problem(t, box(1, 4, 4), "u_t = u_xx - u*u_y + sin(v + t)", "sin(x)", "v_tt = v_yy - u*v_t", "cos(y)")
	p.Tolerance, p.MaxWork = defaultTolerance, defaultMaxWork
	ctx, cancel := context.WithCancel(t.Context())
	in, err := newIntegrator(ctx, p)
	if err != nil {
		t.Fatal(err)
	}
	defer in.close()
	if allocations := testing.AllocsPerRun(3, func() { in.try(0.01) }); allocations != 0 {
		t.Errorf("%g allocations", allocations)
	}
	cancel()
	if err := in.advance(ctx, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
