package hdf5

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/dataset/datafile/internal/arraytest"
	"github.com/deepmod-go/deepmod/internal/testdata"
)

// readOrSkip skips the test without libhdf5, but not in CI.
func readOrSkip(t *testing.T, path string) ([]array.Variable, error) {
	t.Helper()
	f, err := Open(path)
	if errors.Is(err, ErrNoLibrary) && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return arraytest.Loaded(f.Variables, nil)
}

func shared(t *testing.T, name string) string {
	t.Helper()
	return testdata.Path(t, "data/formats/"+name)
}

func TestSmallFiles(t *testing.T) {
	for name, want := range map[string]string{
		"testhdf5_7.4_GLNX86.mat": "testdouble [9] [0 0.7854 1.5708 2.3562 3.1416 3.927 4.7124 5.4978 6.2832]",
		"v73_array.mat":           "a1x2 [2] [1 2]; a2x1 [2] [1 2]; a2x2 [2 2] [1 3 4 2]; a2x2x2 [2 2 2] [1 1 3 2 4 3 2 4]; empty is empty; string is text",
		"v73_complex.mat":         "imaginary [7] [1 -1 1 1 -1 -1 0] + i[0 0 1 -1 1 -1 1]",
		"v73_struct.mat":          "s.a [] [1]; s.b [2] [1 2]; s.c [3] [1 2 3]; s2.1.a [] [1]; s2.2.a [] [2]",
		"v73_cell.mat":            "cell.1 [] [1]; cell.2 [] [2.01]; cell.3 is text; cell.4.1 is text; cell.4.2 is text",
		"issue1152.nc":            "v [10] [0 1 2 3 4 5 6 7 8 9]; x is a dimension with no values",
	} {
		if got := arraytest.Outcome(readOrSkip(t, shared(t, name))); got != want {
			t.Errorf("%s has %s", name, got)
		}
	}
}

func TestLargeFiles(t *testing.T) {
	for _, c := range []struct {
		file, path, layout string
		valid              int
		sum                float64
		at                 map[int]float64
	}{
		{"v73_partial.mat", "var1", "[128 128] []", 128 * 128, 8144.986573, map[int]float64{128: 0.631975874, 1: 0.517148311}},
		{"v73_partial.mat", "var2", "[128 128] []", 128 * 128, 8232.016257, nil},
		{"basin_mask.nc", "basin", "[33 180 360] [Z Y X]", 1_155_196, 7_188_283, map[int]float64{90*360 + 180: 2}},
		{"test_gold.nc", "CORRECTED_COUNT", "[800]", 800, -26.38057, map[int]float64{240: 2.7424843}},
	} {
		variables, err := readOrSkip(t, shared(t, c.file))
		i := slices.IndexFunc(variables, func(v array.Variable) bool { return v.Path == c.path })
		if i < 0 {
			t.Fatalf("%s lacks %s: %v", c.file, c.path, err)
		}
		v := variables[i]
		valid := slices.DeleteFunc(slices.Clone(v.Values), math.IsNaN)
		if layout := fmt.Sprint(v.Shape, v.Dimensions); !strings.HasPrefix(layout, c.layout) || len(valid) != c.valid || !(math.Abs(floats.Sum(valid)-c.sum) < 1e-4) {
			t.Errorf("%s is %s, and has %d values that sum to %g", c.path, layout, len(valid), floats.Sum(valid))
		}
		for index, want := range c.at {
			if !(math.Abs(v.Values[index]-want) < 1e-7) {
				t.Errorf("%s[%d] is %g", c.path, index, v.Values[index])
			}
		}
	}
}

func TestWhatIsPassedOverOrRefused(t *testing.T) {
	whole := arraytest.Content(t, "../../testdata/grid.h5")
	cut := filepath.Join(t.TempDir(), "cut.h5")
	if err := os.WriteFile(cut, whole[:len(whole)-100], 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"../../testdata/grid.h5": "more.elsewhere is a link; more.outside is kept in other files; more.psi [2] [1 3] + i[2 0]; more.rows.a [2] [1 3]; more.rows.b [2] [2.5 4.5]",
		"../../testdata/huge.h5": `"u": the file is over the limit of 150 million numbers`,
		cut:                      "cut short",
	} {
		if got := arraytest.Outcome(readOrSkip(t, path)); !strings.Contains(got, want) {
			t.Errorf("%s gives %s", path, got)
		}
	}
}

func TestWithoutTheLibrary(t *testing.T) {
	t.Setenv(LibraryVariable, filepath.Join(t.TempDir(), "absent"))
	if _, err := Open("../../testdata/grid.h5"); !errors.Is(err, ErrNoLibrary) {
		t.Errorf("got %v", err)
	}
}

func TestChunksThatWereNeverWritten(t *testing.T) {
	variables, err := readOrSkip(t, "../../testdata/parts.h5")
	i := slices.IndexFunc(variables, func(v array.Variable) bool { return v.Path == "more.sparse" })
	if i < 0 || !slices.Equal(slices.Compact(variables[i].Values), []float64{-1, 7, 2}) {
		t.Error(i, err)
	}
}

func TestAnIdleProcessServesTheNextFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "changing.h5")
	read := func(name string) (worker *os.Process) {
		if err := os.WriteFile(path, arraytest.Content(t, "../../testdata/"+name), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := arraytest.Outcome(readOrSkip(t, path)); strings.Contains(got, "more.psi") != (name == "grid.h5") || !strings.Contains(got, "u [") {
			t.Fatalf("%s gives %s", name, got)
		}
		return idle.Load().command.Process
	}
	first := read("grid.h5")
	if read("netcdf4.nc") != first {
		t.Error("a second was started")
	}
	if err := first.Kill(); err != nil || read("grid.h5") == first {
		t.Error("one that had ended was not replaced:", err)
	}
}
