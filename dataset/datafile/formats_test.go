package datafile

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	vectors "gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/dataset/datafile/internal/arraytest"
	"github.com/deepmod-go/deepmod/dataset/datafile/internal/hdf5"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/testdata"
)

// testdata/write.py wrote gridData into each of these.
var sameGrid = []string{"grid.npz", "dict.npy", "protocol5.npy", "records.npy", "cdf1.nc", "cdf2.nc", "cdf5.nc", "grid.xlsx"}

func wantGrid(t *testing.T, path string) (note string) {
	t.Helper()
	data, note := mustRead(t, Options{}, path)
	got, want := data.Experiments[0].Samples[0], gridData().Experiments[0].Samples[0]
	if signature(data) != "u over t, x" || fmt.Sprint(got.At) != fmt.Sprint(want.At) || !vectors.EqualApprox(got.Values, want.Values, 1e-12) {
		t.Errorf("%s: %v", note, got)
	}
	return note
}

func TestEveryFormatGivesTheSameData(t *testing.T) {
	for _, name := range sameGrid {
		path := filepath.Join("testdata", name)
		wantGrid(t, path)
		wantGrid(t, write(t, t.TempDir(), "unnamed", gzipped(string(arraytest.Content(t, path)))))
	}
	if _, err := os.Stat("the pickle was run"); err == nil {
		t.Error("the pickle was run")
	}
	if note, want := wantGrid(t, "testdata/cdf1.nc"), `time t [days since 2024-01-01] ("time"); space x [m] ("depth"); field u; u is [time,depth]; 5 missing`; !strings.Contains(note, want) {
		t.Error(note)
	}
}

func TestACutFileIsRefused(t *testing.T) {
	dir := t.TempDir()
	for _, name := range sameGrid {
		content := string(arraytest.Content(t, filepath.Join("testdata", name)))
		// NetCDF pads its last value.
		for cut := len(content) - 3; cut > 0; cut -= len(content)/40 + 1 {
			_, _, err := Read([]string{write(t, dir, name, content[:cut])}, Options{})
			if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), name) || cut > 12 && !strings.Contains(err.Error(), "cut short") {
				t.Errorf("%s, cut at %d: %v", name, cut, err)
			}
		}
	}
}

func TestAWrongChecksumIsRefused(t *testing.T) {
	for _, name := range []string{"grid.xlsx", "grid.npz"} {
		content := arraytest.Content(t, filepath.Join("testdata", name))
		content[bytes.LastIndex(content, []byte("PK\x01\x02"))+16]++ // in the last member's entry in the directory
		wantRefusal(t, "damaged", Options{}, write(t, t.TempDir(), name, string(content)))
	}
}

func TestSheetsAndTheirDates(t *testing.T) {
	const path = "testdata/sheets.xlsx"
	wantRefusal(t, `["Run 1" "Log"] all have rows of numbers; say which: --set data.sheet=NAME`, Options{}, path)
	wantRefusal(t, `data.sheet names "Lag"`, Options{Sheet: "Lag"}, path)
	data, note := mustRead(t, Options{Sheet: "log"}, path)
	if got := fmt.Sprint(data.Experiments[0].Samples); got != "[{[[0 60.25 172800]] [1 2 4] []}]" || !strings.Contains(note, "since 2024-02-28T23:59:00Z") {
		t.Errorf("%s: %s", note, got)
	}
}

func TestThePickledDictObeysItsEquation(t *testing.T) {
	data, note := mustRead(t, Options{}, testdata.Path(t, "data/simulated/keller_segel.npy"))
	grids, full := data.Grids()
	if signature(data) != "u, v over t, x" || !full || !slices.Equal([]int{len(grids[0].Axes[0]), len(grids[0].Axes[1])}, []int{101, 101}) {
		t.Fatal(note)
	}
	// v_t = 0.5 v_xx - 0.05 v + 0.1 u
	g := grids[0]
	u, v, dt, dx := g.Fields[0], g.Fields[1], g.Axes[0][1]-g.Axes[0][0], g.Axes[1][1]-g.Axes[1][0]
	var misfit, size float64
	for i := 10*101 + 1; i < 11*101-1; i++ {
		rate := (v[i+101] - v[i-101]) / (2 * dt)
		misfit, size = math.Hypot(misfit, rate-(0.5*(v[i+1]-2*v[i]+v[i-1])/(dx*dx)-0.05*v[i]+0.1*u[i])), math.Hypot(size, rate)
	}
	if !(misfit < 0.05*size) {
		t.Errorf("central differences miss the equation by %.2g", misfit/size)
	}
}

func TestHDF5GivesTheSameData(t *testing.T) {
	if _, _, err := Read([]string{"testdata/grid.h5"}, Options{}); errors.Is(err, hdf5.ErrNoLibrary) && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	for name, want := range map[string]string{"grid.h5": `field u [m/s] ("out.u"); u is [x,t]`, "netcdf4.nc": `space x [m] ("depth"); field u; u is [time,depth]`} {
		path := filepath.Join("testdata", name)
		if note := wantGrid(t, path); !strings.Contains(note, want) {
			t.Error(note)
		}
		wantGrid(t, write(t, t.TempDir(), "unnamed", gzipped(string(arraytest.Content(t, path)))))
	}
	if data, note := mustRead(t, Options{Time: "/more/rows/a", Fields: []string{"b"}, Space: []string{}}, "testdata/grid.h5"); signature(data) != "b over t" {
		t.Error(note)
	}
}

func TestDimensionsWithoutValuesAreCounted(t *testing.T) {
	const path = "testdata/counted.nc"
	data, note := mustRead(t, Options{}, path)
	if s := data.Experiments[0].Samples[0]; fmt.Sprint(s.At, s.Values) != "[[0 0 1 1] [0 1 0 1]] [1 3 2 4]" || strings.Count(note, "counted from 0") != 2 {
		t.Errorf("%s: %v", note, s)
	}
	wantRefusal(t, "along time, station", Options{Fields: []string{"v"}}, path)
	if data, note = mustRead(t, Options{Space: []string{"station"}}, path); signature(data) != "v over t, x" || data.Count(0) != 6 {
		t.Error(note)
	}
}

func TestNumPysDates(t *testing.T) {
	data, note := mustRead(t, Options{Time: "when", Space: []string{}, Fields: []string{"u"}}, "testdata/records.npy")
	if at := data.Experiments[0].Samples[0].At[0]; !slices.Equal(at[:3], []float64{0, 3, 4.5}) || !strings.Contains(note, "since 2024-03-31T12:00:00.000000001Z") || data.Units["u"] != "m" {
		t.Errorf("%s: %v", note, at)
	}
}

func TestDamageIsFoundInACompressedArrayThatIsNotUsed(t *testing.T) {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, a := range []struct {
		name  string
		shape string
		count int
	}{{"t", "3,", 3}, {"u", "3,", 3}, {"zeros", "400, 400", 160_000}} {
		member, _ := archive.Create(a.name + ".npy") // a buffer takes all
		header := fmt.Sprintf("{'descr': '<f8', 'fortran_order': False, 'shape': (%s), }\n", a.shape)
		values := append([]float64{0, 1, 2}, make([]float64, a.count-3)...)
		_, _ = fmt.Fprintf(member, "\x93NUMPY\x01\x00%c\x00%s%s", len(header), header, array.Memory(values))
	}
	_ = archive.Close()
	mustRead(t, Options{}, write(t, t.TempDir(), "whole.npz", content.String()))
	content.Bytes()[bytes.LastIndex(content.Bytes(), []byte("PK\x01\x02"))+16]++
	wantRefusal(t, `"zeros": the file is damaged`, Options{}, write(t, t.TempDir(), "damaged.npz", content.String()))
}
