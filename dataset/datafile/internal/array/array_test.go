package array

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

func TestGatherTransposesAndRepeats(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shape := rapid.SliceOfN(rapid.IntRange(1, 11), 3, 3).Draw(t, "shape")
		strides, size := make([]int, 3), 1
		for _, d := range rapid.Permutation([]int{0, 1, 2}).Draw(t, "order")[:rapid.IntRange(1, 3).Draw(t, "rank")] {
			strides[d], size = size, size*shape[d]
		}
		values := make([]float64, size)
		for i := range values {
			values[i] = float64(i)
		}
		for i, got := range Gather(values, shape, strides) {
			if want := i/shape[2]/shape[1]*strides[0] + i/shape[2]%shape[1]*strides[1] + i%shape[2]*strides[2]; got != float64(want) {
				t.Fatalf("element %d is %g, want %d", i, got, want)
			}
		}
	})
}

func TestAStreamIsReadAsItComes(t *testing.T) {
	content := bytes.Repeat([]byte("0123456"), streamStep/3)
	from, to := io.Pipe()
	stream, part := NewStream(from, len(content)), make([]byte, 5)
	_, _ = to.Write(content[:streamStep]) // a pipe's reader is its only way to fail
	if _, err := stream.ReadAt(part, 9); string(part) != "23456" || err != nil {
		t.Errorf("%s, %v", part, err)
	}
	_, _ = to.Write(content[streamStep:])
	_ = to.Close()
	if all, err := stream.All(); !slices.Equal(all, content) || err != nil {
		t.Error(err)
	}
	for name, reader := range map[string]io.Reader{
		"short":          bytes.NewReader(content[1:]),
		"long":           bytes.NewReader(slices.Concat(content, content)),
		"wrong checksum": io.MultiReader(bytes.NewReader(content), iotest.ErrReader(errors.New("checksum"))),
	} {
		if err := NewStream(reader, len(content)).Verify(false); !errors.Is(err, ErrDamaged) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
