package deepmod_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/testdata"
)

func measured(t *testing.T, config, key, path string, sets ...string) *deepmod.Result {
	t.Helper()
	return discover(t, "configs/measured/"+config+".yaml", append(sets, key+"="+testdata.Path(t, "data/measured")+"/"+path)...)
}

func summand(t *testing.T, e equation.Equation, term string) equation.Summand {
	t.Helper()
	i := slices.IndexFunc(e.Terms, func(s equation.Summand) bool { return s.Term.String() == term })
	if i < 0 {
		t.Fatalf("%v has no %s", e, term)
	}
	return e.Terms[i]
}

func TestMeasurementsGiveThePublishedLaws(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		config, key, path, law string
		tolerance              float64
		sets                   []string
	}{
		{"positioning-stage", "data.file", "DATA_EMPS.mat", "q_tt = 0.3696*f - 2.140*q_t - 0.2144*sign(q_t) + 0.0333", 0.05,
			[]string{"data.names={q: qm, f: vir}", "data.inputs=f"}},
		{"lynx-hare", "data.file", "hudson-bay-lynx-hare.csv", "Hare_t = 0.55*Hare - 0.028*Hare*Lynx; Lynx_t = -0.8*Lynx + 0.024*Hare*Lynx", 0.2, nil},
		{"electric-cable", "data.files", "cable/data_V*.csv", "u_t = 5.48*u_xx - 0.142*u", 0.15, nil},
	} {
		t.Run(c.config, func(t *testing.T) {
			t.Parallel()
			check(t, measured(t, c.config, c.key, c.path, c.sets...), c.law, c.tolerance)
		})
	}
}

func TestAScratchAssayGivesFishersEquation(t *testing.T) {
	t.Parallel()
	result := measured(t, "scratch-assay", "data.file", "scratch/CellDensity_14.csv")
	listed := [][]equation.Equation{result.Equations}
	for _, rival := range result.Rivals {
		listed = append(listed, rival.Equations)
	}
	if result.Verdict != deepmod.Ambiguous || !slices.ContainsFunc(listed, func(e []equation.Equation) bool {
		var terms []string
		for _, s := range e[0].Terms {
			terms = append(terms, s.Term.String())
		}
		return slices.Equal(terms, []string{"u_xx", "u", "u^2"})
	}) {
		t.Errorf("%s: %v", result.Verdict, listed)
	}
	fisher := measured(t, "scratch-assay", "data.file", "scratch/CellDensity_12.csv", "library.require=[u_xx, u, u^2]").Equations[0]
	if d, r := summand(t, fisher, "u_xx"), summand(t, fisher, "u"); math.Abs(d.Coefficient-263) > 2*d.StdError || math.Abs(r.Coefficient-0.055) > 0.015 {
		t.Errorf("%v, with D ± %g", fisher, d.StdError)
	}
}

// With a correlation of 0.8 between readings, the variance of a long mean is 9 times that for white noise.
func TestCorrelatedNoiseWidensTheErrors(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, law string
		sets      []string
	}{
		{"duffing", "x_t = y; y_t = x - x^3 - 0.25*y", nil},
		{"burgers", "u_t = 0.1*u_xx - u*u_x", []string{"data.noise=0.1"}},
		{"burgers", "u_t = 0.1*u_xx - u*u_x", []string{"data.noise=0.1", inWeak}},
	} {
		white, result := discover(t, c.name, c.sets...), discover(t, c.name, append(c.sets, "data.noise_kind=correlated")...)
		check(t, result, c.law, 0.15)
		if ratio := result.Equations[0].Terms[0].StdError / white.Equations[0].Terms[0].StdError; ratio < 2 || ratio > 4.5 {
			t.Errorf("%s by %s: the error is %.2f times as wide, want about 3", c.name, result.Derivatives, ratio)
		}
	}
}

// Nine readings in ten have 30 times the noise of the rest, so their weights are worth a factor of 9 in the error.
func TestStatedDeviationsWeighTheSamples(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 2))
	s := dataset.Samples{At: make([][]float64, 1)}
	for i := range 400 {
		time, deviation := float64(i)/100, 0.09
		if i%10 == 0 {
			deviation = 0.003
		}
		s.At[0], s.Deviations = append(s.At[0], time), append(s.Deviations, deviation)
		s.Values = append(s.Values, math.Exp(-time)+deviation*rng.NormFloat64())
	}
	var stdErrors []float64
	for _, deviations := range [][]float64{s.Deviations, nil} {
		s.Deviations = deviations
		data := &dataset.Dataset{Coordinates: []string{"t"}, Fields: []string{"u"}, Experiments: []dataset.Experiment{{Samples: []dataset.Samples{s}}}}
		result, err := deepmod.Discover(t.Context(), data, deepmod.Options{})
		if err != nil {
			t.Fatal(err)
		}
		check(t, result, "u_t = -u", 0.1)
		stdErrors = append(stdErrors, result.Equations[0].Terms[0].StdError)
	}
	if stdErrors[0] > stdErrors[1]/3 {
		t.Errorf("the standard error is %g with the deviations, and %g without", stdErrors[0], stdErrors[1])
	}
}
