package datafile

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	vectors "gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/testdata"
)

func readVariables(t *testing.T, name string) []matVariable {
	t.Helper()
	content, err := os.ReadFile(testdata.Path(t, "data/"+name))
	if err != nil {
		t.Fatal(err)
	}
	variables, err := parseMAT(name, content)
	if err != nil {
		t.Fatal(err)
	}
	return variables
}

// The files are from SciPy's tests, and were saved by MATLAB on several systems.
func TestMATFilesThatMATLABSaved(t *testing.T) {
	matrix := array{[]int{3, 5}, []float64{1, 2, 3, 4, 5, 2, 0, 0, 0, 0, 3, 0, 0, 0, 0}}
	cube := array{[]int{2, 3, 4}, []float64{1, 7, 13, 19, 3, 9, 15, 21, 5, 11, 17, 23, 2, 8, 14, 20, 4, 10, 16, 22, 6, 12, 18, 24}}
	for name, want := range map[string]array{
		"testmatrix_6.5.1_GLNX86": matrix, "testmulti_7.4_GLNX86": matrix, "test3dmatrix_7.4_GLNX86": cube, "test3dmatrix_6.1_SOL2": cube,
		"testdouble_6.1_SOL2": {[]int{9}, vectors.Span(make([]float64, 9), 0, 2*math.Pi)}, "big_endian": {[]int{2, 2}, []float64{2, 3, 3, 4}},
	} {
		got := readVariables(t, "formats/"+name+".mat")[0]
		if got.unusable != nil || !slices.Equal(got.shape, want.shape) || !vectors.EqualApprox(got.values, want.values, 1e-15) {
			t.Errorf("%s has %v", name, got)
		}
	}
	for name, want := range map[string]string{"testcomplex": "complex", "teststruct": "plain array", "testcell": "plain array"} {
		if got := readVariables(t, "formats/"+name+"_7.4_GLNX86.mat")[0]; got.name != name || got.unusable == nil || !strings.Contains(got.unusable.Error(), want) {
			t.Errorf("%s has %v", name, got)
		}
	}
	wantRefusal(t, "-v7", Options{}, testdata.Path(t, "data/formats/v73_array.mat"))
	wantRefusal(t, `"U"`, Options{}, testdata.Path(t, "data/simulated/Lorenz.mat"))
}

func TestAGridInAMATFile(t *testing.T) {
	data, _ := mustRead(t, Options{}, testdata.Path(t, "data/simulated/burgers.mat"))
	// As SciPy reads it.
	if s, i := data.Experiments[0].Samples[0], 7*256+100; s.At[0][i] != 0.7000000000000001 || s.At[1][i] != -1.75 || s.Values[i] != 0.8267188262796445 {
		t.Errorf("%v is %g at %g, %g", data.Fields, s.Values[i], s.At[0][i], s.At[1][i])
	}
}

func matElement(kind uint32, data any) []byte {
	body, _ := binary.Append(nil, binary.LittleEndian, data)
	element, _ := binary.Append(nil, binary.LittleEndian, []uint32{kind, uint32(len(body))})
	if kind != miCompressed {
		body = append(body, make([]byte, -len(body)&7)...)
	}
	return append(element, body...)
}

func matVector(name string, values ...float64) []byte {
	return matElement(miMatrix, slices.Concat(
		matElement(6, []uint32{mxDouble, 0}), matElement(5, []int32{1, int32(len(values))}), matElement(1, []byte(name)), matElement(9, values)))
}

func compressed(element []byte) []byte {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(element) // a buffer takes all
	_ = w.Close()
	return matElement(miCompressed, packed.Bytes())
}

func matFile(elements ...[]byte) string {
	return strings.Repeat(" ", 124) + "\x00\x01IM" + string(slices.Concat(elements...))
}

func TestBadMATFilesNameTheCause(t *testing.T) {
	dir := t.TempDir()
	whole := matFile(matVector("t", 0, 1, 2), matVector("gain", 2), compressed(matVector("u", 4, 5, 7)))
	if data, note := mustRead(t, Options{}, write(t, dir, "a.mat", whole)); !slices.Equal(data.Experiments[0].Samples[0].Values, []float64{4, 5, 7}) {
		t.Errorf("%s: %v", note, data)
	}
	wantRefusal(t, "cut short", Options{}, write(t, dir, "a.mat", whole[:len(whole)-3]))
	wantRefusal(t, "damaged", Options{}, write(t, dir, "a.mat", whole[:len(whole)-1]+"?"))
	wantRefusal(t, "over the limit", Options{}, write(t, dir, "a.mat", matFile(compressed([]byte{miMatrix, 0, 0, 0, 0, 0, 0, 0x7f}))))
	wantRefusal(t, "not finite", Options{}, write(t, dir, "a.mat", matFile(matVector("t", 0, math.Inf(1)))))
}

func FuzzMAT(f *testing.F) {
	f.Add([]byte(matFile(matVector("t", 0, 1, 2), compressed(matVector("u", 4, 5, 7)))))
	f.Add([]byte(matFile(matVector("t", 0, 1), matVector("x", 0, 1, 2), matVector("u", 1, 2, 3, 4, 5, 6))))
	f.Fuzz(func(t *testing.T, content []byte) {
		table, options, err := readMAT("fuzz.mat", content, Options{})
		if err == nil {
			_, _, err = table.dataset(options)
		}
		if err != nil && !errors.Is(err, fault.ErrInput) {
			t.Fatal(err)
		}
	})
}
