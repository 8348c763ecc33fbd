package configs

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/deepmod-go/deepmod/dataset"
)

func TestMeasureDependsOnTheSeedAlone(t *testing.T) {
	c := mustLoad(t, "heat", "data.noise_kind=outliers")
	clean := mustClean(t, c)
	first := mustMeasure(t, c, clean)
	reseeded, quiet := *c, *c
	reseeded.Seed++
	quiet.Data.Noise = 0
	switch {
	case len(first.Values) != 2000:
		t.Errorf("%d samples", len(first.Values))
	case !reflect.DeepEqual(first, mustMeasure(t, c, clean)):
		t.Error("one seed gave two sets of samples")
	case reflect.DeepEqual(first.At, mustMeasure(t, &reseeded, clean).At):
		t.Error("two seeds gave the same points")
	case !reflect.DeepEqual(first.At, mustMeasure(t, &quiet, clean).At):
		t.Error("the noise level moved the points")
	case !reflect.DeepEqual(clean, mustClean(t, c)):
		t.Error("the clean record was changed")
	}
}

func TestMeasureRefusesTooManySamples(t *testing.T) {
	_, _, err := mustLoad(t, "burgers", "data.samples=2001").Dataset(t.Context())
	checkMessage(t, err, "u has only 2000 points")
}

func TestNoiseKinds(t *testing.T) {
	// The window's values vary less than the record's, whose spread sets the noise.
	c := mustLoad(t, "one-mode", "data.samples=0", "data.noise=0", "data.window.t=[1, 4]")
	clean := mustClean(t, c)
	u := mustMeasure(t, c, clean).Values
	spread := clean.StdDevs()[0]
	sigma := 0.1 * spread
	measure := func(kind string) (readings, errors []float64) {
		c.Data.Noise, c.Data.NoiseKind = 0.1, kind
		readings = mustMeasure(t, c, clean).Values
		return readings, floats.SubTo(make([]float64, len(u)), readings, u)
	}
	check := func(what string, got, want, tolerance float64) {
		t.Helper()
		if !(math.Abs(got-want) <= tolerance*want) {
			t.Errorf("%s: got %g, want %g", what, got, want)
		}
	}
	beyond := func(errors []float64, limit float64) float64 {
		return float64(floats.Count(func(e float64) bool { return math.Abs(e) > limit }, errors)) / float64(len(errors))
	}

	_, errors := measure(gaussian)
	check("gaussian spread", rms(errors), sigma, 0.02)
	check("gaussian tail", beyond(errors, 1.96*sigma), 0.05, 0.1)

	_, errors = measure(outliers)
	check("outliers", beyond(errors, 4*spread), 0.01, 0.25)

	// 3.182 is the 97.5% point of Student's t with 3 degrees of freedom.
	_, errors = measure(heavy)
	check("heavy tail", beyond(errors, 3.182*sigma/math.Sqrt(3)), 0.05, 0.1)

	_, errors = measure(proportional)
	check("proportional spread", rms(errors), sigma, 0.03)
	for i := range errors {
		errors[i] /= max(math.Abs(u[i]), 1e-9)
	}
	check("proportional share", rms(errors), sigma/rms(u), 0.03)

	readings, errors := measure(quantised)
	check("quantised spread", rms(errors), sigma*math.Sqrt(1+4.0/12), 0.02)
	slices.Sort(readings)
	levels := slices.Compact(readings)
	check("quantised step", levels[len(levels)/2]-levels[len(levels)/2-1], 2*sigma, 1e-9)
}

func TestCorrelatedNoiseFollowsEachPlaceInAnyNumberOfCoordinates(t *testing.T) {
	const places = 16
	const axis = "{to: 1, points: 2}"
	path := writeSimulation(t, "solution: {u: 0*t}", "grid: {t: {to: 1, points: 200}, w: "+axis+", x: "+axis+", y: "+axis+", z: "+axis+"}")
	c := mustLoad(t, path, "data.noise_floor=1", "data.noise_kind=correlated")
	noise := mustMeasure(t, c, mustClean(t, c)).Values
	for lag, want := range map[int]float64{1: 0, places: 0.8} {
		if got := stat.Correlation(noise[lag:], noise[:len(noise)-lag], nil); !(math.Abs(got-want) < 0.1) {
			t.Errorf("readings %d apart have a correlation of %.2f, want %g", lag, got, want)
		}
	}
}

func TestNoiseFloorReachesAConstantField(t *testing.T) {
	c := mustLoad(t, "pure-noise")
	if got := rms(mustMeasure(t, c, mustClean(t, c)).Values); !(math.Abs(got-1) < 0.05) {
		t.Errorf("the noise's spread is %g", got)
	}
}

func TestExcludedRanges(t *testing.T) {
	table := filepath.Join(t.TempDir(), "wide.csv")
	if err := os.WriteFile(table, []byte("t,0,1,2\n0,1,2,3\n1,4,5,6\n2,7,8,9\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	read := func(exclude string) (*dataset.Dataset, error) {
		c, err := ForFiles([]string{table}, []string{"data.exclude=" + exclude})
		if err != nil {
			return nil, err
		}
		data, _, err := c.Dataset(t.Context())
		return data, err
	}
	data, err := read("[{t: [1, 1]}, {t: [2, .inf], x: [0.5, 1]}]")
	if err != nil || !slices.Equal(data.Experiments[0].Samples[0].Values, []float64{1, 2, 3, 7, 9}) {
		t.Errorf("got %v, %v", data, err)
	}
	for exclude, want := range map[string]string{
		"[{y: [0, 1]}]": `names "y"`, "[{t: [1, 0]}]": "lower end first", "[{t: [0, 2]}]": "leave no samples", "[{}]": "needs a range",
	} {
		_, err := read(exclude)
		checkMessage(t, err, want)
	}
}
