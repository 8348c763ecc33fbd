package training

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// The second field lacks every third place, so readings and places differ.
func TestBatchesGiveEachReadingsMisfitOnce(t *testing.T) {
	w, _ := windowOn(t, measure(heat, 2*batchPlaces+101, 0))
	for i, place := range slices.Clone(w.places) {
		if place%3 > 0 {
			w.places, w.values = append(w.places, place), append(w.values, -w.values[i])
		}
	}
	w.starts, w.fields = append(w.starts, len(w.values)), append(w.fields, "v")
	network := w.newNetwork(frequencies[0])
	l, err := newLoss(network.Network, newRows(w.problem, network.Sizes, law{}, layout{}, nil))
	if err != nil {
		t.Fatal(err)
	}
	batches, got := w.batches(make([]float64, len(w.values)), 0), make([]float64, len(w.values))
	for _, l.batch = range batches {
		if err := l.run(); err != nil {
			t.Fatal(err)
		}
		for k, i := range l.batch.readings {
			got[i] += l.misfit[k]
		}
	}
	if len(batches) != 3 || !floats.EqualApprox(got, network.misfit(w), 1e-6) {
		t.Errorf("%d batches give another misfit than the network", len(batches))
	}
}
