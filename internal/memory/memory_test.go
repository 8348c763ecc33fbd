package memory

import (
	"runtime"
	"slices"
	"testing"
)

func TestUnsetArraysKeepWhatIsPutInThem(t *testing.T) {
	var arrays [][]float64
	for _, n := range []int{1, 4096, 4097, 8192, 300_000} {
		values := Unset[float64](n)
		for i := range values {
			values[i] = float64(n)
		}
		arrays = append(arrays, values)
		runtime.GC()
	}
	for _, values := range arrays {
		if n := float64(cap(values)); slices.Min(values) != n || slices.Max(values) != n {
			t.Errorf("an array of %g has changed", n)
		}
	}
}
