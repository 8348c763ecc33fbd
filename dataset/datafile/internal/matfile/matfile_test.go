package matfile

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/dataset/datafile/internal/arraytest"
)

// The files are from SciPy's tests, and were saved by MATLAB on several systems.
func TestFilesThatMATLABSaved(t *testing.T) {
	const (
		matrix = "[3 5] [1 2 3 4 5 2 0 0 0 0 3 0 0 0 0]"
		cube   = "test3dmatrix [2 3 4] [1 7 13 19 3 9 15 21 5 11 17 23 2 8 14 20 4 10 16 22 6 12 18 24]"
		theta  = "[9] [0 0.7854 1.5708 2.3562 3.1416 3.927 4.7124 5.4978 6.2832]"
		three  = "[1.4142 2.7183 3.1416]"
	)
	for name, want := range map[string]string{
		"testmatrix_6.5.1_GLNX86": "testmatrix " + matrix,
		"testmulti_7.4_GLNX86":    "a " + matrix + "; theta " + theta,
		"test3dmatrix_7.4_GLNX86": cube,
		"test3dmatrix_6.1_SOL2":   cube,
		"testdouble_6.1_SOL2":     "testdouble " + theta,
		"big_endian":              "floats [2 2] [2 3 3 4]; strings.1 is text; strings.2 is text",
		"testcomplex_7.4_GLNX86":  "testcomplex [9] [1 0.7071 0 -0.7071 -1 -0.7071 0 0.7071 1] + i[0 0.7071 1 0.7071 0 -0.7071 -1 -0.7071 0]",
		"teststruct_7.4_GLNX86":   "teststruct.stringfield is text; teststruct.doublefield [3] " + three + "; teststruct.complexfield [3] " + three + " + i" + three,
		"testcell_7.4_GLNX86":     "testcell.1 is text; testcell.2 [] [1]; testcell.3 [2] [1 2]; testcell.4 [3] [1 2 3]",
	} {
		variables, err := arraytest.Whole(Parse)(arraytest.Shared(t, "formats/"+name+".mat"))
		if got := arraytest.Spell(variables...); err != nil || got != want {
			t.Errorf("%s has %s, %v", name, got, err)
		}
	}
}

func element(kind uint32, data any) []byte {
	body, _ := binary.Append(nil, binary.LittleEndian, data)
	tag, _ := binary.Append(nil, binary.LittleEndian, []uint32{kind, uint32(len(body))})
	if kind != miCompressed {
		body = append(body, make([]byte, -len(body)&7)...)
	}
	return append(tag, body...)
}

func row(class uint32, name string, length int, parts ...[]byte) []byte {
	return element(miMatrix, slices.Concat(
		element(6, []uint32{class, 0}), element(5, []int32{1, int32(length)}), element(1, []byte(name)), slices.Concat(parts...)))
}

func vector(name string, values ...float64) []byte {
	return row(mxDouble, name, len(values), element(9, values))
}

func compressed(data []byte) []byte {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(data) // a buffer takes all
	_ = w.Close()
	return element(miCompressed, packed.Bytes())
}

func file(variables ...[]byte) []byte {
	return slices.Concat([]byte(strings.Repeat(" ", 124)+"\x00\x01IM"), slices.Concat(variables...))
}

func structs() []byte {
	return row(mxStruct, "s", 2, element(5, []int32{2}), element(1, []byte("a\x00b\x00")),
		vector("", 1), row(mxCell, "", 2, vector("", 2, 3), element(miMatrix, []byte{})), vector("", 4), vector("", 5))
}

func TestMembersAndLimits(t *testing.T) {
	deep := vector("", 1)
	for range array.MaxDepth {
		deep = row(mxCell, "", 1, deep)
	}
	whole := file(vector("t", 0, 1, 2), compressed(vector("u", 4, 5, 7)))
	for want, content := range map[string][]byte{
		"t [3] [0 1 2]; u [3] [4 5 7]": whole,
		"s.1.a [] [1]; s.1.b.1 [2] [2 3]; s.1.b.2 is empty; s.2.a [] [4]; s.2.b [] [5]": file(structs()),
		"at byte 216: the file is damaged or cut short":                                 whole[:len(whole)-3],
		"damaged":                      append(slices.Clone(whole[:len(whole)-1]), '?'),
		"over the limit of 1 GiB":      file(compressed([]byte{miMatrix, 0, 0, 0, 0, 0, 0, 0x7f})),
		"150 million numbers":          file(row(mxDouble, "u", math.MaxInt32)),
		"not finite":                   file(vector("t", 0, math.Inf(1))),
		"past the limit of 32 levels":  file(row(mxCell, "c", 1, deep)),
		"over the limit of 1000 membe": file(row(mxCell, "c", 1e9)),
	} {
		variables, err := arraytest.Whole(Parse)(content)
		if got := arraytest.Outcome(variables, err); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(file(vector("t", 0, 1, 2), compressed(vector("u", 4, 5, 7))))
	f.Add(file(structs()))
	f.Fuzz(func(t *testing.T, content []byte) {
		variables, _ := arraytest.Whole(Parse)(content)
		arraytest.Check(t, variables)
	})
}
