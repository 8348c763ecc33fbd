package configs

import (
	"math"
	"os"
	"testing"

	"codeberg.org/sbinet/npyio"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/testdata"
)

func mustLoad(t testing.TB, name string, sets ...string) *Config {
	t.Helper()
	c, err := Load(name, sets)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func mustClean(t testing.TB, c *Config) *dataset.Dataset {
	t.Helper()
	clean, _, err := c.Clean(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return clean
}

func mustMeasure(t testing.TB, c *Config, clean *dataset.Dataset) dataset.Samples {
	t.Helper()
	data, err := c.Measure(clean)
	if err != nil {
		t.Fatal(err)
	}
	return data.Experiments[0].Samples[0]
}

// readArray returns a file's values in the order in which they are stored.
func readArray(t *testing.T, name string) []float64 {
	t.Helper()
	file, err := os.Open(testdata.Path(t, "data/paper/"+name))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	var values []float64
	if err := npyio.Read(file, &values); err != nil {
		t.Fatal(err)
	}
	return values
}

func TestPaperCasesMatchTheAuthorsArrays(t *testing.T) {
	for _, test := range []struct {
		name, file string
		xFastest   bool
		frames     int // that are compared
		tolerance  float64
	}{
		{"burgers", "burgers_u_2000.npy", false, 50, 1e-6},
		{"kdv", "kdv_u.npy", false, 50, 1e-5},
		// Up to the window's end. Chaos then amplifies the errors of both solutions.
		{"ks", "KS_u.npy", true, 126, 1e-3},
	} {
		t.Run(test.name, func(t *testing.T) {
			theirs := readArray(t, test.file)
			c := mustLoad(t, test.name)
			ours := mustClean(t, c).Experiments[0].Samples[0].Values
			times, places := c.Data.Simulate.Grid["t"].Points, c.Data.Simulate.Grid["x"].Points
			worst := 0.0
			for i, u := range ours[:test.frames*places] {
				if !test.xFastest {
					i = i%places*times + i/places
				}
				worst = max(worst, math.Abs(u-theirs[i]))
			}
			t.Logf("largest difference %.2g", worst)
			if len(ours) != len(theirs) || !(worst < test.tolerance) {
				t.Errorf("%d values against %d, differing by up to %g", len(ours), len(theirs), worst)
			}
		})
	}
}

// The authors' record starts within 1% of one forward Euler step after the initial
// state. It solves the equation only roughly, so no more can be compared.
func TestNewellWhiteheadStartsAsTheAuthorsArrayDoes(t *testing.T) {
	theirs := readArray(t, "turing_u_2000.npy")
	u := mustClean(t, mustLoad(t, "newell-whitehead")).Experiments[0].Samples[0].Values
	for i := 1; i < 39; i++ {
		stepped := u[i] + 0.04*(10*(u[i-1]-2*u[i]+u[i+1])+u[i]-u[i]*u[i]*u[i]-0.4)
		if !(math.Abs(stepped-theirs[i]) < 0.01) {
			t.Errorf("at x = %d: %g, but they have %g", i, stepped, theirs[i])
		}
	}
}

func TestKSIsMeasuredAsFromTheAuthorsArrays(t *testing.T) {
	var sets []string
	for _, name := range []string{"u", "x", "t"} {
		sets = append(sets, "data.arrays."+name+"="+testdata.Path(t, "data/paper/KS_"+name+".npy"))
	}
	simulated, read := mustLoad(t, "ks"), mustLoad(t, "ks", sets...)
	ours, theirs := mustMeasure(t, simulated, mustClean(t, simulated)), mustMeasure(t, read, mustClean(t, read))
	worst := 0.0
	for i, u := range ours.Values {
		if math.Abs(ours.At[0][i]-theirs.At[0][i]) > 1e-9 || math.Abs(ours.At[1][i]-theirs.At[1][i]) > 1e-9 {
			t.Fatalf("sample %d is at another point", i)
		}
		worst = max(worst, math.Abs(u-theirs.Values[i]))
	}
	t.Logf("largest difference %.2g", worst)
	if !(worst < 2e-3) {
		t.Errorf("the noisy samples differ by up to %g", worst)
	}
}

func TestKSWindowHasThePapersSize(t *testing.T) {
	c := mustLoad(t, "ks", "data.samples=0")
	if got := len(mustMeasure(t, c, mustClean(t, c)).Values); got != 6792 {
		t.Errorf("the window has %d points", got)
	}
}

func BenchmarkDataset(b *testing.B) {
	for _, name := range Names() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, _, err := mustLoad(b, name).Dataset(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
