package autodiff

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/deepmod-go/deepmod/internal/gpu"
	"github.com/deepmod-go/deepmod/internal/gpu/cuda"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

var loadCard = sync.OnceValues(cuda.Load)

func realCard(tb testing.TB) gpu.Card {
	tb.Helper()
	card, err := loadCard()
	if err != nil && !gpu.Default.Insists() {
		tb.Skip(err)
	} else if err != nil {
		tb.Fatal(err)
	}
	return card
}

// The shapes go side by side, as windows do.
func TestARealCardGivesTheProcessorsBits(t *testing.T) {
	card, rng := realCard(t), rand.New(rand.NewPCG(8, 8))
	for i := range 100 {
		shape := stepShape{[]int{1 + rng.IntN(4), 1 + rng.IntN(70), 1 + rng.IntN(70), 1 + rng.IntN(4)}, rng.IntN(3000), 1 + rng.IntN(600), rng.Perm(MaxOrder + 1)[:rng.IntN(4)]}
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			checkSameBits(t, card, shape)
		})
	}
}

// BenchmarkCard times the jets and their adjoint on every core, and on a GPU.
func BenchmarkCard(b *testing.B) {
	for name, shape := range map[string]stepShape{
		"auto":  {[]int{2, 32, 32, 32, 32, 1}, 2000, 256, []int{1, 5}},
		"plane": {[]int{3, 32, 32, 32, 32, 2}, 2500, 384, []int{1, 3, 3, 2}},
		"paper": {[]int{2, 65, 65, 65, 65, 1}, 400, 1600, []int{1, 5}},
	} {
		for _, on := range []string{"processor", "card"} {
			b.Run(name+"/"+on, func(b *testing.B) {
				offer, pool := noCard, parallel.NewPool(0)
				defer pool.Close()
				if on == "card" {
					offer = offerOf(b, realCard(b))
				}
				s := shape.on(b, offer, pool)
				s.step()
				y, gradient := make([]float64, s.Size()), s.w.Clone()
				for b.Loop() {
					s.Forward(y, s.w.Flat)
					s.Adjoint(gradient.Flat, y)
				}
				if err := offer.Check(); err != nil {
					b.Fatal(err)
				}
			})
		}
	}
}
