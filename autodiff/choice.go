package autodiff

import (
	"errors"
	"slices"
	"time"

	"github.com/deepmod-go/deepmod/internal/gpu"
)

// A choice keeps a fit's steps on whichever is faster, the processor or a GPU.
// Both give the same bits, so it is free to go by the clock.
type choice struct {
	offer *gpu.Offer
	// card is nil while the processor takes the steps.
	card *cardFit
	// times has those of the latest steps. The last is still growing.
	times []time.Duration
	// processorTime is that of a step, as it was before the card took over.
	processorTime time.Duration
	// mostSamples is what a card needs room for, since batches differ.
	mostSamples int
}

const (
	// judgedSteps is how many make one measurement, by their median.
	judgedSteps = 5
	// shortStep is too short for a card to gain much. The fastest takes half as long just to start a step's kernels.
	shortStep = 600 * time.Microsecond
)

var errDisagreement = errors.New("the card's step differs from the processor's")

// choose moves the steps to the card or back, before one of them.
func (f *Fit) choose() {
	if f.mostSamples = max(f.mostSamples, f.count()); f.card != nil && f.mostSamples > f.card.samples().points {
		f.Close()
	}
	switch {
	case f.offer.Insists():
		f.tryCard()
		f.times = f.times[:0]
	case len(f.times) == judgedSteps:
		slices.Sort(f.times)
		f.judge(f.times[judgedSteps/2])
		f.times = f.times[:0]
	}
	f.times = append(f.times, 0)
}

// judge takes the time of a step where it runs now. A card has to save a fifth,
// which pays for its setting up. It may become slower later, since others can share it.
func (f *Fit) judge(step time.Duration) {
	switch {
	case f.card == nil && step > shortStep:
		f.processorTime = step
		f.offer.Spend(judgedSteps * step)
		f.tryCard()
	case f.card != nil && step > f.processorTime*4/5:
		f.offer.Decline()
		f.Close()
	}
}

func (f *Fit) tryCard() {
	if card := f.offer.Card(); card != nil && f.card == nil && len(f.tape.tiles)+f.mostSamples > 0 {
		var err error
		if f.card, err = newCardFit(f, card); err == nil {
			err = f.checkCard()
		}
		f.withdraw(err)
	}
}

// checkCard takes one step on both.
func (f *Fit) checkCard() error {
	size := len(f.tape.weights.Flat)
	want, got, wantGradient, gotGradient := make([]float64, f.Size()), make([]float64, f.Size()), make([]float32, size), make([]float32, size)
	f.forward(want)
	f.setNorm(want)
	f.adjoint(wantGradient, want)
	err := f.card.forward(got)
	if f.setNorm(got); err == nil {
		err = f.card.adjoint(gotGradient, want)
	}
	// These take any NaN for any other.
	if err == nil && (slices.Compare(got, want) != 0 || slices.Compare(gotGradient, wantGradient) != 0) {
		return errDisagreement
	}
	return err
}

// withdraw gives the card up for good after an error, and reports whether there was one.
func (f *Fit) withdraw(err error) bool {
	if err != nil {
		f.offer.Withdraw(err)
		f.Close()
	}
	return err != nil
}

// Close frees what the fit holds on a GPU. It can still be used.
func (f *Fit) Close() {
	if f.card != nil {
		f.card.machine.Close()
		f.card, f.times = nil, []time.Duration{0}
	}
}

// addTime adds to that of the present step.
func (c *choice) addTime(start time.Time) { c.times[len(c.times)-1] += time.Since(start) }
