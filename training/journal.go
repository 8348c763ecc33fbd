package training

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"gonum.org/v1/gonum/floats"
)

// A Journal keeps the state of each stage of training. Discovery is deterministic, so one that
// is run again with the same journal meets the same stages, and skips the steps that are saved.
type Journal interface {
	// Begin returns the saved state of the stage with a fingerprint, or nil, and a function
	// that replaces it. It is called from several goroutines.
	Begin(fingerprint []byte) (saved []byte, save func([]byte))
}

// savePeriod is the number of steps between saves within a long stage.
const savePeriod = 250

// A diary is one stage's entry in the journal.
type diary struct {
	// state has slices of numbers, and pointers to numbers.
	state []any
	// misfits has the batch's mean square at each step that was taken, and latest that at the next.
	misfits []float64
	latest  float64
	round   int // batches
	saved   int // steps
	save    func([]byte)
}

// evaluate runs the loss and sets the window's misfit over the last round. It spares a step that the journal has.
func (d *diary) evaluate(w *window, l *loss, step int) (err error) {
	if step == 0 || step >= d.saved {
		if err := l.run(); err != nil {
			return err
		}
		d.latest = meanSquare(l.misfit)
	}
	if step == 0 {
		err = d.open(w.journal, l)
	}
	if step < d.saved {
		d.latest = d.misfits[step]
	}
	earlier := d.misfits[max(step+1-d.round, 0):step]
	w.meanSquare = (floats.Sum(earlier) + d.latest) / float64(len(earlier)+1)
	return err
}

// stepped notes a step that was taken.
func (d *diary) stepped(isLong bool) error {
	if d.misfits = append(d.misfits, d.latest); isLong && len(d.misfits)%savePeriod == 0 {
		return d.write()
	}
	return nil
}

// open finds the entry of the stage whose first step has evaluated l, and restores its state.
// The weights and the errors cover the data, the law and the generator's place alike.
func (d *diary) open(journal Journal, l *loss) error {
	if journal == nil {
		return nil
	}
	inputs, err := encode([]any{l.network.Flat, l.misfit, l.errors})
	if err != nil {
		return err
	}
	fingerprint := sha256.Sum256(inputs)
	var entry []byte
	if entry, d.save = journal.Begin(fingerprint[:]); entry == nil {
		return nil
	}
	for _, part := range d.state {
		size, err := binary.Decode(entry, binary.LittleEndian, part)
		if err != nil {
			return fmt.Errorf("reading the checkpoint: %w", err)
		}
		entry = entry[size:]
	}
	d.saved = len(entry) / 8
	d.misfits = make([]float64, d.saved)
	_, err = binary.Decode(entry, binary.LittleEndian, d.misfits)
	return err
}

// write saves the state, if steps have been taken since it was last saved.
func (d *diary) write() error {
	if d.save == nil || d.saved == len(d.misfits) {
		return nil
	}
	entry, err := encode(append(d.state, d.misfits))
	if d.saved = len(d.misfits); err == nil {
		d.save(entry)
	}
	return err
}

func encode(parts []any) (encoded []byte, err error) {
	for _, part := range parts {
		if encoded, err = binary.Append(encoded, binary.LittleEndian, part); err != nil {
			return nil, err
		}
	}
	return encoded, nil
}
