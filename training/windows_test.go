package training

import (
	"math"
	"slices"
	"testing"
)

func TestGrid(t *testing.T) {
	for _, c := range []struct {
		needs []float64
		limit int
		want  []int
	}{
		{[]float64{0.4, 1}, 16, []int{1, 1}},
		{[]float64{1.2, 3.5}, 16, []int{2, 4}},
		{[]float64{9, 9}, 16, []int{4, 4}},
		{[]float64{math.NaN(), 100}, 5, []int{1, 5}},
	} {
		if got, count := grid(c.needs, c.limit); !slices.Equal(got, c.want) || count != c.want[0]*c.want[1] {
			t.Errorf("%v within %d: got %v (%d), want %v", c.needs, c.limit, got, count, c.want)
		}
	}
}

func TestCellsHoldEachSampleOnceAndKeepItsPlace(t *testing.T) {
	data := measure(heat, 500, 0)
	whole, count := windowOn(t, data, &trainer{}), 0
	for _, box := range cells([]int{3, 5}) {
		p := whole.within(box)
		count += len(p.values)
		for i, value := range p.values {
			want := heat(p.origins[0]+p.at[0][i]*p.units[0], p.origins[1]+p.at[1][i]*p.units[1])
			if got := (value + p.offset) * p.fieldUnit; math.Abs(got-want) > 1e-5 {
				t.Fatalf("a sample reads %g where the field is %g", got, want)
			}
		}
	}
	if count != 500 {
		t.Errorf("the cells hold %d of 500 samples", count)
	}
}
