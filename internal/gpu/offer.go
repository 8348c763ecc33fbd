package gpu

import (
	"errors"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/deepmod-go/deepmod/internal/fault"
)

// Variable may be "off", or "on" to use a card even where it is slower.
const Variable = "DEEPMOD_GPU"

// An Offer makes a card available once the processor has done enough work to be worth the driver's start.
type Offer struct {
	// Setting is that of [Variable].
	Setting string
	Load    func() (Card, error)

	// The card is on offer once the time that is due has been spent.
	spent, due atomic.Int64
	loading    sync.Once
	outcome    atomic.Pointer[outcome]
}

type outcome struct {
	card Card
	err  error
}

// Default is the program's offer. Package deepmod gives it the driver.
var Default = &Offer{
	Setting: strings.ToLower(os.Getenv(Variable)),
	Load:    func() (Card, error) { return nil, errors.New("this program does not import package deepmod") },
}

// patience is the work that is due at first.
const patience = time.Second

// Insists reports whether the card is to be used whatever its speed.
func (o *Offer) Insists() bool { return o.Setting == "on" }

// Spend counts some time that the card might have saved. The driver starts beside the work that follows.
func (o *Offer) Spend(work time.Duration) {
	if spent := time.Duration(o.spent.Add(int64(work))); spent >= patience && spent-work < patience && o.Setting == "" {
		go o.load()
	}
}

func (o *Offer) load() {
	o.loading.Do(func() {
		card, err := o.Load()
		o.outcome.Store(&outcome{card, err})
	})
}

// Card returns nil unless one is ready.
func (o *Offer) Card() Card {
	if o.Insists() {
		o.load()
	}
	if loaded := o.outcome.Load(); loaded != nil && loaded.err == nil && o.spent.Load() >= o.due.Load() {
		return loaded.card
	}
	return nil
}

// Decline holds the card back until the work so far has doubled, so that trying a slow one costs little.
func (o *Offer) Decline() { o.due.Store(2 * o.spent.Load()) }

// Withdraw ends the offer, after the card has failed.
func (o *Offer) Withdraw(cause error) { o.outcome.Store(&outcome{err: cause}) }

// Check fails if the setting cannot be followed.
func (o *Offer) Check() error {
	if o.Insists() && o.Card() == nil {
		return fault.Input("%s is on, but %w", Variable, o.outcome.Load().err)
	} else if o.Setting != "" && o.Setting != "on" && o.Setting != "off" {
		return fault.Input("%s is %.20q; set it to on or off, or unset it", Variable, o.Setting)
	}
	return nil
}
