package datafile

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/fault"
)

func write(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func mustRead(t testing.TB, options Options, paths ...string) (*dataset.Dataset, string) {
	t.Helper()
	data, notes, err := Read(paths, options)
	if err != nil {
		t.Fatal(err)
	}
	if err := data.Validate(); err != nil {
		t.Fatal(err)
	}
	return data, strings.Join(notes, "\n")
}

func readText(t testing.TB, text string, options Options) (*dataset.Dataset, string) {
	t.Helper()
	return mustRead(t, options, write(t, t.TempDir(), "flow.csv", text))
}

func wantRefusal(t *testing.T, want string, options Options, paths ...string) {
	t.Helper()
	_, _, err := Read(paths, options)
	if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want bad input with %q", err, want)
	}
}

func wantSame(t *testing.T, got, want *dataset.Dataset) {
	t.Helper()
	unitless := *got
	if unitless.Units = want.Units; !reflect.DeepEqual(&unitless, want) {
		t.Errorf("got  %.300s\nwant %.300s", fmt.Sprint(*got), fmt.Sprint(*want))
	}
}

// field is a travelling wave, rounded so that it survives any way of printing it.
func field(t, x float64) float64 { return math.Round(1e4*math.Sin(x-2*t)) / 1e4 }

// gridRows prints t, x and u on a grid of 5 times by 4 positions, in time order.
func gridRows(format string) []string {
	var rows []string
	for i := range 5 {
		for j := range 4 {
			t, x := 0.25*float64(i), 0.5*float64(j)-1
			rows = append(rows, fmt.Sprintf(format, t, x, field(t, x)))
		}
	}
	return rows
}

func gridText(header, format string) string { return header + strings.Join(gridRows(format), "") }

// gridData is what gridRows holds.
func gridData() *dataset.Dataset {
	s := dataset.Samples{At: make([][]float64, 2)}
	for i := range 20 {
		t, x := 0.25*float64(i/4), 0.5*float64(i%4)-1
		s.At[0], s.At[1], s.Values = append(s.At[0], t), append(s.At[1], x), append(s.Values, field(t, x))
	}
	return &dataset.Dataset{
		Coordinates: []string{"t", "x"},
		Fields:      []string{"u"},
		Experiments: []dataset.Experiment{{Samples: []dataset.Samples{s}}},
	}
}
