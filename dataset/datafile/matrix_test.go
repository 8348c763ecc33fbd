package datafile

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/internal/fault"
)

func TestMatricesAsPeopleSaveThem(t *testing.T) {
	for text, names := range map[string]string{
		"1,u,u*u_x\n1,2.5,3\n1,5,6\n":                       "1 u u*u_x",
		"\ufeffMy library\r\n\r\na;b;c\r\n1;2,5;3\r\n1;5;6": "a b c",
		"# 1 u u_x\n1e0 2.5 3\n1 5 6\n":                     "1 u u_x",
		"# a note\n1\t2.5\t3\n1\t5\t6\n":                    "0 1 2",
		",1,u,v\n0,1,2.5,3\n1,1,5,6\n":                      "1 u v",
		"a,b,c\nm,s,kg\n1,2.5,3\n1,5,6":                     "a b c",
		"1,2.5,3,\n1,5,6,\n":                                "0 1 2",
	} {
		m, got, err := ReadMatrix(write(t, t.TempDir(), "theta.csv", text))
		if err != nil || strings.Join(got, " ") != names || !slices.Equal(m.RawMatrix().Data, []float64{1, 2.5, 3, 1, 5, 6}) {
			t.Errorf("%q gives %v, %v, %v", text, m, got, err)
		}
	}
	for _, text := range []string{"1.5\n-2\n", "u_t\n1.5\n\n-2", "# u_t\n1.5\n-2\n", ",u_t\n0,1.5\n1,-2\n"} {
		if m, _, err := ReadMatrix(write(t, t.TempDir(), "dt.txt", text)); err != nil || !slices.Equal(m.RawMatrix().Data, []float64{1.5, -2}) {
			t.Errorf("%q gives %v, %v", text, m, err)
		}
	}
}

func TestBadMatricesNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"a,b\n1,2\n3,\n5,6": `row 2 of column "b" is missing`, "a,b\n1,2\n3,1.2.3": "theta.csv:3", "a,b\n": "no rows of numbers", "1,2\n3,4\n5": "theta.csv:3",
		"a,b\n1,oops\n3,4\n5,6": "theta.csv:2", "1,oops\n3,4\n5,6\n": "",
	} {
		_, names, err := ReadMatrix(write(t, t.TempDir(), "theta.csv", text))
		if want == "" && !slices.Equal(names, []string{"1", "oops"}) || want != "" && (!errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func FuzzTextMatrix(f *testing.F) {
	f.Add([]byte("1,u,u*u_x\n1,2.5,3\n1,5,6\n"))
	f.Add([]byte("# u_t\n1.5\n-2\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		var a array.Array
		var names []string
		table, err := parseBytes("fuzz.csv", content, matrixRules)
		if err == nil {
			a, names, err = table.matrix()
		}
		if err != nil && !errors.Is(err, fault.ErrInput) || err == nil && a.Shape[0]*len(names) != len(a.Values) {
			t.Fatal(a, err)
		}
	})
}
