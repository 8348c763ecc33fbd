package reproduce

import (
	"errors"
	"fmt"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/testdata"
)

func newLab(t *testing.T, s Settings) *Lab {
	t.Helper()
	s.Folder = t.TempDir()
	lab, err := NewLab(s)
	if err != nil {
		t.Fatal(err)
	}
	return lab
}

// mustMake also checks that a figure is a picture.
func mustMake(t *testing.T, lab *Lab, name string) Report {
	t.Helper()
	r, err := lab.Make(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	if strings.HasPrefix(name, "figure") {
		file, err := os.Open(r.Figure)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		if _, err := png.Decode(file); err != nil {
			t.Error(err)
		}
	}
	return r
}

func deltasOf(t *testing.T, row Row) (sum, entry float64) {
	t.Helper()
	if _, err := fmt.Sscanf(row.Ours, "%g, largest entry %g", &sum, &entry); err != nil {
		t.Fatal(row, err)
	}
	return sum, entry
}

func TestFigure1(t *testing.T) {
	lab := newLab(t, Settings{})
	r := mustMake(t, lab, "figure-1")
	sum, entry := deltasOf(t, r.Rows[0])
	if adaptive, _ := deltasOf(t, r.Rows[1]); sum != 2.56 || entry != 1.71 || adaptive > 1e-10 {
		t.Errorf("the rows are %v", r.Rows)
	}
	if !strings.HasPrefix(r.Rows[2].Ours, "u_x, ") || !strings.HasPrefix(r.Rows[3].Ours, "u_xxx, u*u_x (") {
		t.Errorf("the selections are %v", r.Rows[2:])
	}
	for _, names := range [][]string{{"figure-1"}, {"figure-2"}} {
		if _, err := NewLab(Settings{Folder: lab.Folder, Names: names}); !errors.Is(err, fault.ErrInput) {
			t.Errorf("%v gives %v", names, err)
		}
	}
}

func TestTutorial(t *testing.T) {
	rows := mustMake(t, newLab(t, Settings{}), "tutorial").Rows
	for i, want := range []string{"1.15516", "0", "-0.0188761", "0"} {
		if rows[i].Ours != want {
			t.Errorf("got %v, want %s", rows[i], want)
		}
	}
}

func TestTheTablesOfEstimators(t *testing.T) {
	if testing.Short() {
		t.Skip("makes thousands of selections")
	}
	if r := mustMake(t, newLab(t, Settings{}), "table-1"); len(r.Rows) != 1 || !strings.Contains(strings.Join(r.Remarks, ""), "github.com/georgestod") {
		t.Errorf("without the authors' files: %v", r)
	}
	lab := newLab(t, Settings{Authors: filepath.Dir(testdata.Path(t, "data/paper/theta_IHT_burgers.npy")), Seeds: 20})
	rows := mustMake(t, lab, "table-1").Rows
	_, ks := deltasOf(t, rows[0])
	if burgers, _ := deltasOf(t, rows[1]); math.Abs(ks-1.38) > 0.1 || burgers != 1.23 {
		t.Errorf("the rows are %v", rows)
	}
	for _, row := range mustMake(t, lab, "table-2").Rows {
		var exact int
		var word string
		// rAdaLasso is right in about half of the draws, so its word could go either way.
		if _, err := fmt.Sscanf(row.Ours, "%s (%d", &word, &exact); err != nil || row.Published == "no" && exact > 2 || row.Published == "yes" && exact < 7 {
			t.Errorf("%v (%v)", row, err)
		}
	}
	mustMake(t, lab, "figure-3")
	mustMake(t, lab, "figure-5")
}

func TestTheNetworksReports(t *testing.T) {
	if testing.Short() {
		t.Skip("trains networks")
	}
	lab := newLab(t, Settings{Seeds: 1})
	lab.maxSteps = 60
	for name, rows := range map[string]int{"figure-4": 8, "figure-6": 4, "table-3": 4} {
		if r := mustMake(t, lab, name); len(r.Rows) != rows {
			t.Errorf("%s has the rows %v", name, r.Rows)
		}
	}
}
