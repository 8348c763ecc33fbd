package deepmod_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/configs"
	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/testdata"
)

// load reads a config as the command does.
func load(t testing.TB, name string, sets ...string) (*dataset.Dataset, deepmod.Options) {
	t.Helper()
	config, err := configs.Load(name, sets)
	if err != nil {
		t.Fatal(err)
	}
	data, _, err := config.Dataset(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	options, err := deepmod.OptionsFor(config, data)
	if err != nil {
		t.Fatal(err)
	}
	return data, options
}

// discover uses one core, so that tests side by side waste none.
func discover(t *testing.T, name string, sets ...string) *deepmod.Result {
	t.Helper()
	if testing.Short() {
		t.Skip("makes whole discoveries")
	}
	data, options := load(t, name, sets...)
	options.Threads = 1
	result, err := deepmod.Discover(t.Context(), data, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// check wants the true terms, with each coefficient within a tolerance and within 3.5 standard errors.
func check(t *testing.T, result *deepmod.Result, truth string, tolerance float64) {
	t.Helper()
	laws := strings.Split(truth, ";")
	if len(result.Equations) != len(laws) {
		t.Fatalf("%s %v, want %s", result.Verdict, result.Equations, truth)
	}
	var fields []string
	for _, e := range result.Equations {
		fields = append(fields, e.LHS.Field)
	}
	for f, law := range laws {
		want, err := equation.Parse(law, append(fields, "f"), slices.DeleteFunc([]string{"t", "x", "y"}, func(name string) bool { return slices.Contains(fields, name) }))
		if err != nil {
			t.Fatal(err)
		}
		checkEquation(t, result.Equations[f], want, tolerance)
	}
}

func checkEquation(t *testing.T, found, want equation.Equation, tolerance float64) {
	t.Helper()
	if len(found.Terms) != len(want.Terms) {
		t.Fatalf("got %v, want %v", found, want)
	}
	for _, got := range found.Terms {
		i := slices.IndexFunc(want.Terms, func(s equation.Summand) bool { return s.Term.Equal(got.Term) })
		if i < 0 {
			t.Fatalf("got %v, want %v", found, want)
		}
		if miss := math.Abs(got.Coefficient - want.Terms[i].Coefficient); miss > min(tolerance*math.Abs(want.Terms[i].Coefficient), 3.5*got.StdError) {
			t.Errorf("%v has %g ± %g, want %g", got.Term, got.Coefficient, got.StdError, want.Terms[i].Coefficient)
		}
	}
}

const ks = "u_t = -u*u_x - u_xx - u_xxxx"

func TestThePapersCases(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, truth string
		tolerance   float64
	}{
		{"ks", ks, 0.15},
		{"burgers", "u_t = 0.1*u_xx - u*u_x", 0.12},
		{"kdv", "u_t = -6*u*u_x - u_xxx", 0.03},
		{"newell-whitehead", "u_t = 10*u_xx + u - u^3 - 0.4", 0.2},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			check(t, discover(t, c.name), c.truth, c.tolerance)
			clean := discover(t, c.name, "data.noise=0")
			if check(t, clean, c.truth, 0.005); clean.Verdict != deepmod.Found {
				t.Errorf("without noise the verdict is %s: %s", clean.Verdict, clean.Reason)
			}
		})
	}
}

func TestTheAuthorsArrays(t *testing.T) {
	t.Parallel()
	var sets []string
	for _, name := range []string{"u", "x", "t"} {
		sets = append(sets, "data.arrays."+name+"="+testdata.Path(t, "data/paper/KS_"+name+".npy"))
	}
	check(t, discover(t, "ks", sets...), ks, 0.15)
}

func TestALongChaoticRecord(t *testing.T) {
	t.Parallel()
	check(t, discover(t, "configs/canonical/ks-whole.yaml", "data.noise=0.05"), ks, 0.03)
}

func TestThePapersRecipe(t *testing.T) {
	t.Parallel()
	check(t, discover(t, "burgers", "recipe=paper", "data.noise=0.2", "library={degree: 1, order: 2}", "training.max_steps=3500"), "u_t = 0.1*u_xx - u*u_x", 0.1)
}
