package autodiff

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/deepmod-go/deepmod/internal/gpu"
)

// A choice keeps a fit's steps on whichever is faster, the processor or a GPU.
// Both give the same bits, so it is free to go by the clock.
type choice struct {
	offer *gpu.Offer
	// card is nil while the processor takes the steps. isFinal is set once it is to keep them.
	card    *cardFit
	isFinal bool
	// times has those of the latest steps, and step what the present one has taken so far.
	times []time.Duration
	step  time.Duration
	// toBeat is the processor's time.
	toBeat time.Duration
}

// judgedSteps is how many make one measurement, by their median.
const judgedSteps = 9

// toBeat has the processor's time for each shape of step that has gone to the card, or 0 if the card has lost at once.
var toBeat sync.Map

var errDisagreement = errors.New("the card's step differs from the processor's")

func (f *Fit) shape() string {
	return fmt.Sprint(f.tape.sizes, f.tape.batches, Batch{Points: len(f.At[0])}.tiles(), f.tape.pool.Workers())
}

// choose moves the steps to the card or back, before one of them.
func (f *Fit) choose() {
	isFirst := f.step == 0
	if f.times = append(f.times, f.step); isFirst {
		f.times = nil
	} else if f.card == nil {
		f.offer.Spend(f.step)
	}
	f.step = 0
	var median time.Duration
	if len(f.times) == judgedSteps {
		slices.Sort(f.times)
		median, f.times = f.times[judgedSteps/2], f.times[:0]
	}
	switch {
	case f.card != nil && !f.card.hasRoom():
		f.Close()
	case f.card != nil && median > 0:
		f.review(median)
	case f.card == nil && !f.isFinal && (isFirst || median > 0):
		f.tryCard(median)
	}
}

// tryCard takes the processor's time, if that is known yet.
func (f *Fit) tryCard(processor time.Duration) {
	card := f.offer.Card()
	if card == nil || len(f.tape.tiles)+len(f.At[0]) == 0 {
		return
	}
	if known, ok := toBeat.Load(f.shape()); ok {
		processor = known.(time.Duration)
	}
	if f.toBeat = processor; processor == 0 && !f.offer.Insists() {
		return
	}
	var err error
	if f.card, err = newCardFit(f, card); err == nil {
		err = f.checkCard()
	}
	f.withdraw(err)
}

// review leaves the card unless it saves a tenth. It may become slower later, since others can share it.
func (f *Fit) review(card time.Duration) {
	if f.offer.Insists() {
		return
	}
	if card < f.toBeat*9/10 {
		toBeat.LoadOrStore(f.shape(), f.toBeat)
		return
	}
	toBeat.LoadOrStore(f.shape(), time.Duration(0))
	f.Close()
	f.isFinal = true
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
		f.card, f.times = nil, nil
	}
}

func (c *choice) count(start time.Time) { c.step += max(time.Since(start), 1) }
