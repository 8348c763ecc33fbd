package autodiff

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/deepmod-go/deepmod/internal/gpu"
	"github.com/deepmod-go/deepmod/internal/gpu/gputest"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// A stepper takes steps of one shape, on the card of an offer.
type stepper struct {
	*Fit
	w   Weights
	rng *rand.Rand
}

type stepShape struct {
	sizes           []int
	samples, points int
	orders          []int // along each input
}

func (s stepShape) on(tb testing.TB, offer *gpu.Offer, pool *parallel.Pool) stepper {
	tb.Helper()
	rng, batch := rand.New(rand.NewPCG(7, 7)), Batch{Points: s.points}
	for _, order := range s.orders {
		batch.Series = append(batch.Series, Series{randomVector(rng, s.sizes[0]), order})
	}
	fit := NewFit(NewTape(s.sizes, pool, batch))
	fit.offer = offer
	tb.Cleanup(fit.Close)
	steps := stepper{fit, randomWeights(rng, s.sizes...), rng}
	steps.draw(s.samples)
	return steps
}

func (s stepper) draw(samples int) {
	inputs, outputs := s.w.Sizes[0], s.w.Sizes[s.w.Layers()]
	s.tape.SetPoints(0, randomPoints(s.rng, inputs, s.tape.batches[0].Points))
	s.Samples = Samples{randomPoints(s.rng, inputs, samples), randomPoints(s.rng, outputs, samples), randomPoints(s.rng, outputs, samples), randomPoints(s.rng, outputs, samples)}
	for _, weights := range s.Weights {
		for i, weight := range weights {
			weights[i] = weight * weight
		}
	}
}

// step returns all that it has computed, and changes a weight.
func (s stepper) step() []float64 {
	y := make([]float64, s.Size())
	s.Forward(y, s.w.Flat)
	all := slices.Concat(y, slices.Concat(s.Errors...), gradientOf(s, s.w, y))
	s.w.Flat[0] += 0.01
	return all
}

var noCard = &gpu.Offer{Setting: "off"}

func offerOf(tb testing.TB, card gpu.Card) *gpu.Offer {
	tb.Helper()
	if !gpu.Suits() {
		tb.Skip("a card cannot copy these kernels")
	}
	return &gpu.Offer{Setting: "on", Load: func() (gpu.Card, error) { return card, nil }}
}

func checkSameBits(t *testing.T, card gpu.Card, shape stepShape) {
	t.Helper()
	offer := offerOf(t, card)
	got, want := shape.on(t, offer, nil), shape.on(t, noCard, nil)
	for _, samples := range []int{shape.samples, shape.samples / 2} {
		got.draw(samples)
		want.draw(samples)
		if !slices.Equal(got.step(), want.step()) || got.card == nil {
			t.Fatalf("%+v: the card's step is not the processor's: %v", shape, offer.Check())
		}
	}
}

func TestTheKernelsOfACardGiveTheProcessorsBits(t *testing.T) {
	checkSameBits(t, new(gputest.Emulator), stepShape{[]int{2, 7, 5, 2}, 260, 70, []int{1, 5}})
	checkSameBits(t, new(gputest.Emulator), stepShape{[]int{3, 4, 1}, 0, 20, []int{2, 3, 0, 4, 6, 7, 8}})
	checkSameBits(t, new(gputest.Emulator), stepShape{[]int{1, 3, 1}, 9, 0, nil})
}

func TestTheProcessorTakesOverFromACardThatFails(t *testing.T) {
	shape := stepShape{[]int{2, 3, 1}, 20, 16, []int{1}}
	// The replays are the upload, the two halves of the check, and those of each step.
	for failing := range 6 {
		for cause, fail := range map[string]func([]float32) error{
			"lost":    func([]float32) error { return errors.New("lost") },
			"differs": func(memory []float32) error { clear(memory); return nil },
		} {
			if cause == "differs" && failing != 1 && failing != 2 {
				continue
			}
			replays := 0
			offer := offerOf(t, &gputest.Emulator{BeforeReplay: func(memory []float32) error {
				if replays++; replays > failing {
					return fail(memory)
				}
				return nil
			}})
			got, want := shape.on(t, offer, nil), shape.on(t, noCard, nil)
			for range 3 {
				if !slices.Equal(got.step(), want.step()) {
					t.Fatalf("a card that %s at replay %d changes the result", cause, failing)
				}
			}
			if err := offer.Check(); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("after replay %d, got %v, want %s", failing, err, cause)
			}
		}
	}
}

func TestAFitCanBeClosedWithinAStep(t *testing.T) {
	shape := stepShape{[]int{2, 3, 1}, 20, 16, []int{1}}
	var gradients [][]float64
	for _, offer := range []*gpu.Offer{offerOf(t, new(gputest.Emulator)), noCard} {
		s := shape.on(t, offer, nil)
		s.step()
		y := make([]float64, s.Size())
		s.Forward(y, s.w.Flat)
		s.Close()
		gradients = append(gradients, gradientOf(s, s.w, y))
	}
	if !slices.Equal(gradients[0], gradients[1]) {
		t.Error("the gradients differ")
	}
}

// The steps' times are made up here. Their batches fill one tile and two in turn.
func TestTheFasterTakesTheSteps(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct {
		processor time.Duration
		card      []time.Duration // in each round
		want      string
	}{
		{100 * ms, []time.Duration{50 * ms, 50 * ms, 50 * ms, 50 * ms}, "pccc"},
		{100 * ms, []time.Duration{50 * ms, 50 * ms, 90 * ms, 50 * ms, 50 * ms}, "pccpc"},
		{100 * ms, slices.Repeat([]time.Duration{90 * ms}, 12), "pcpcppcppppc"},
		{ms / 2, []time.Duration{1, 1, 1}, "ppp"},
	} {
		offer := offerOf(t, new(gputest.Emulator))
		offer.Card() // so that it has loaded
		offer.Setting = ""
		s, got := stepShape{[]int{1, 1, 1}, 0, 1, nil}.on(t, offer, nil), ""
		s.tape.weights = s.w
		for step := range judgedSteps * len(c.card) {
			s.draw(257 - step%2)
			s.choose()
			took, place := c.processor, "p"
			if s.card != nil {
				took, place = c.card[step/judgedSteps], "c"
			}
			if s.times[len(s.times)-1] = took; step%judgedSteps == judgedSteps-1 {
				got += place
			}
		}
		if got != c.want {
			t.Errorf("the steps ran on %s, want %s", got, c.want)
		}
	}
}
