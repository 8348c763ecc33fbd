package training

import (
	"math/rand/v2"
	"slices"

	"github.com/deepmod-go/deepmod/dataset"
)

// A record is the readings of several fields. Fields that were read at the same places share them.
type record struct {
	at [][]float64 // at[c][p] is coordinate c of place p
	// values has the first field's readings, in the order of their places, then the second's, and so on.
	values []float64
	places []int
	// deviations has each reading's stated standard deviation, or 0 if there is none. A lesson has nil.
	deviations []float64
	// starts has where each field's readings begin, and last where they all end.
	starts []int
	// experiments has the experiment of each stretch of a time series, or else the record's own.
	experiments []int
}

// newRecord puts an experiment's places in a random order, and keeps at most [MaxSamples] for a field.
func newRecord(samples []dataset.Samples, rng *rand.Rand) record {
	r := record{at: make([][]float64, len(samples[0].At)), starts: []int{0}}
	var firsts, kept []int
	sets := 0
	for f, s := range samples {
		if same := slices.IndexFunc(samples, func(other dataset.Samples) bool { return slices.EqualFunc(other.At, s.At, slices.Equal) }); same < f {
			firsts = append(firsts, firsts[same])
		} else {
			firsts, sets = append(firsts, len(r.at[0])), sets+1
			for _, i := range rng.Perm(len(s.Values))[:min(len(s.Values), MaxSamples)] {
				kept = append(kept, firsts[f]+i)
			}
			for c, at := range s.At {
				r.at[c] = append(r.at[c], at...)
			}
		}
		for i := range s.Values {
			r.places = append(r.places, firsts[f]+i)
		}
		r.deviations = append(r.deviations, s.Deviations...)
		r.deviations = append(r.deviations, make([]float64, len(r.places)-len(r.deviations))...)
		r.values, r.starts = append(r.values, s.Values...), append(r.starts, len(r.places))
	}
	if sets > 1 {
		rng.Shuffle(len(kept), func(i, j int) { kept[i], kept[j] = kept[j], kept[i] })
	}
	return r.pick(kept, nil)
}

// fieldCount counts the fields.
func (r record) fieldCount() int { return len(r.starts) - 1 }

// of returns one field's part of a vector that has an entry for each reading.
func (r record) of[T any](f int, all []T) []T { return all[r.starts[f]:r.starts[f+1]] }

// fewest counts the readings of the field that has least.
func (r record) fewest() int {
	count := len(r.values)
	for f := range r.fieldCount() {
		count = min(count, len(r.of(f, r.values)))
	}
	return count
}

// placesOf returns where a field was read, by coordinate.
func (r record) placesOf(f int) [][]float64 { return pickPoints(r.at, r.of(f, r.places)) }

// pick returns the record at some of its places, in that order, less any readings that are marked as dropped.
func (r record) pick(places []int, dropped []bool) record {
	picked, readingAt := record{at: pickPoints(r.at, places), starts: []int{0}, experiments: r.experiments}, make([]int, len(r.at[0]))
	for f := range r.fieldCount() {
		clear(readingAt)
		for i := r.starts[f]; i < r.starts[f+1]; i++ {
			if dropped == nil || !dropped[i] {
				readingAt[r.places[i]] = i + 1
			}
		}
		for place, old := range places {
			if i := readingAt[old] - 1; i >= 0 {
				picked.values, picked.places = append(picked.values, r.values[i]), append(picked.places, place)
				if r.deviations != nil {
					picked.deviations = append(picked.deviations, r.deviations[i])
				}
			}
		}
		picked.starts = append(picked.starts, len(picked.values))
	}
	return picked
}

// without drops some readings, and the places that are left with none.
func (r record) without(dropped []bool) record {
	var places []int
	for i, place := range r.places {
		if !dropped[i] {
			places = append(places, place)
		}
	}
	slices.Sort(places)
	return r.pick(slices.Compact(places), dropped)
}
