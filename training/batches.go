package training

import "github.com/deepmod-go/deepmod/autodiff"

// batchPlaces is about the most places in one step. More are taken in batches, in turn. The
// optimiser's momentum spans several rounds of those, so their noise cancels as in one large batch.
// Batches of 500 are quicker, but miss faint patterns and leave the coefficients further off.
const batchPlaces = 2500

// A batch is the samples of one step.
type batch struct {
	autodiff.Samples
	// readings has the place of each of the batch's readings among the problem's.
	readings []int
	// errors points at the error of each reading that is among the Samples.
	errors []*float64
}

// batches deals the places out. The readings' weights have a mean of about 1. Any places that
// are also points stay out of the Samples, and then there is one batch.
func (p *problem) batches(weights []float64, shared int) []batch {
	count := (len(p.at[0])-1)/batchPlaces + 1
	if shared > 0 {
		count = 1
	}
	batches := make([]batch, count)
	for i, place := range p.places {
		batches[place%count].readings = append(batches[place%count].readings, i)
	}
	for k := range batches {
		var places []int
		for place := shared + k; place < len(p.at[0]); place += count {
			places = append(places, place)
		}
		b, field := &batches[k], 0
		blank := func() [][]float64 { return newPoints(len(p.fields), len(places)) }
		b.Samples = autodiff.Samples{At: pickPoints(p.at, places), Targets: blank(), Weights: blank(), Errors: blank()}
		for _, i := range b.readings[shared:] {
			for i >= p.starts[field+1] {
				field++
			}
			at := (p.places[i] - shared) / count
			b.Targets[field][at], b.Weights[field][at] = p.values[i], 1/float64(len(b.readings))*weights[i]
			b.errors = append(b.errors, &b.Errors[field][at])
		}
	}
	return batches
}

func (b batch) appendErrors(to []float64) []float64 {
	for _, e := range b.errors {
		to = append(to, *e)
	}
	return to
}
