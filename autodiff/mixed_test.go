package autodiff

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

// Every derivative of exp(k·x) at 0 is known, along a line as well as mixed.
func TestPlanGivesMixedDerivatives(t *testing.T) {
	k := []float64{0.7, -1.1, 0.4, 1.3}
	rapid.Check(t, func(t *rapid.T) {
		draw := rapid.SliceOfN(rapid.IntRange(0, 3), len(k), len(k)).Filter(func(orders []int) bool { return sum(orders) <= 5 })
		derivatives := rapid.SliceOfN(draw, 1, 3).Draw(t, "derivatives")
		batch, mixes := Plan(1, len(k), derivatives)
		channels := []float64{1}
		for _, s := range batch.Series {
			for order := 1; order <= s.Order; order++ {
				channels = append(channels, math.Pow(floats.Dot(k, s.Direction), float64(order)))
			}
		}
		for i, orders := range derivatives {
			got, want := 0.0, 1.0
			for _, share := range mixes[i] {
				got += share.Weight * channels[share.Channel]
			}
			for input, order := range orders {
				want *= math.Pow(k[input], float64(order))
			}
			if math.Abs(got-want) > 1e-7 {
				t.Fatalf("%v: got %g, want %g", orders, got, want)
			}
		}
	})
	if batch, _ := Plan(1, 3, [][]int{{1, 0, 0}, {0, 2, 0}, {0, 1, 1}, {0, 0, 2}}); batch.Channels() != 8 {
		t.Errorf("a plane needs %d channels, want 8", batch.Channels())
	}
}
