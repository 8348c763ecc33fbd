package training

import (
	"math"
	"slices"
	"testing"
)

func TestPartsFor(t *testing.T) {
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
		if got, count := partsFor(c.needs, c.limit); !slices.Equal(got, c.want) || count != c.want[0]*c.want[1] {
			t.Errorf("%v within %d: got %v (%d), want %v", c.needs, c.limit, got, count, c.want)
		}
	}
}

func TestCellsHoldEachSampleOnceAndKeepItsPlace(t *testing.T) {
	data := measure(heat, 500, 0)
	whole, _ := windowOn(t, data)
	count := 0
	for _, box := range cells([]int{3, 5}) {
		p, readings := whole.within(box)
		count += len(readings)
		for i, value := range p.values {
			want := heat((p.at[0][i]+p.axes[0].Offset)*p.axes[0].Unit, (p.at[1][i]+p.axes[1].Offset)*p.axes[1].Unit)
			if got := (value + p.levels[0].Offset) * p.levels[0].Unit; math.Abs(got-want) > 1e-5 || value != whole.values[readings[i]] {
				t.Fatalf("a sample reads %g where the field is %g", got, want)
			}
		}
	}
	if count != 500 {
		t.Errorf("the cells hold %d of 500 samples", count)
	}
}
