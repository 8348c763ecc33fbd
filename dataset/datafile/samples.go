package datafile

import (
	"math"
	"slices"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// A quantity is a field of the dataset: a column, or one part of a complex one.
type quantity struct {
	name   string
	column *column
	// readings has the column's values, and those of each replicate.
	readings [][]float64
	// deviations is nil, or has one for each row.
	deviations []float64
}

// dataset turns the table into data, and says in a line how.
func (t *table) dataset(options Options) (*dataset.Dataset, roles, string, error) {
	clock, err := t.timeColumn(options.Time)
	if err != nil {
		return nil, roles{}, "", err
	}
	dropped := t.dropRowsWithout(clock)
	r, err := t.assignRoles(clock, options)
	if err != nil {
		return nil, r, "", err
	}
	for _, c := range r.space {
		dropped += t.dropRowsWithout(c)
	}
	quantities, err := t.quantities(r)
	if err != nil {
		return nil, r, "", err
	}
	data, err := r.emptyDataset(t.source, quantities)
	if err != nil {
		return nil, r, "", err
	}
	if options.Space == nil && len(options.Fields) == 0 && len(r.space) == 0 {
		if err := t.checkNoHiddenSpace(clock, r.fields); err != nil {
			return nil, r, "", err
		}
	}
	data.Experiments = t.experiments(r.coordinates(), quantities)
	gaps := 0
	for i, q := range quantities {
		if data.Count(i) == 0 {
			return nil, r, "", fault.Input("%s: no row has both a value of %s and its coordinates", t.source, q.column)
		}
		gaps += len(q.readings)*(len(clock.Values)+dropped) - data.Count(i)
	}
	return data, r, t.note(data, r, quantities, gaps), nil
}

// quantities lists the fields, and then the inputs.
func (t *table) quantities(r roles) ([]quantity, error) {
	columns := slices.Concat(r.fields, r.inputs)
	if len(columns) > maxFields {
		return nil, fault.Input("%s has %d fields, over the limit of %d; %s", t.source, len(columns), maxFields, useLongFormat)
	}
	names, err := r.fieldNames(t.source)
	if err != nil {
		return nil, err
	}
	var quantities []quantity
	for i, c := range columns {
		var values, imaginary [][]float64
		copies := append([]*column{c}, t.where(func(other *column) bool { return other.replicateOf == c })...)
		isComplex := slices.ContainsFunc(copies, func(c *column) bool { return c.Imaginary != nil })
		for _, c := range copies {
			if values = append(values, c.Values); isComplex {
				imaginary = append(imaginary, imaginaryPart(c))
			}
		}
		if isComplex {
			quantities = append(quantities, quantity{names[i] + "Re", c, values, nil}, quantity{names[i] + "Im", c, imaginary, nil})
		} else {
			quantities = append(quantities, quantity{names[i], c, values, nil})
		}
	}
	return quantities, t.addDeviations(quantities, r)
}

func imaginaryPart(c *column) []float64 {
	if c.Imaginary != nil {
		return c.Imaginary
	}
	zeros := make([]float64, len(c.Values))
	for i, value := range c.Values {
		zeros[i] = 0 * math.Abs(value) // a missing value stays so
	}
	return zeros
}

func (t *table) experiments(coordinates []*column, quantities []quantity) []dataset.Experiment {
	at := make([][]float64, len(coordinates))
	for i, c := range coordinates {
		at[i] = c.Values
	}
	var found []dataset.Experiment
	runs := [][]span{{{0, len(at[0])}}}
	if !t.isInOrder {
		runs = splitRuns(at[0], at[1:], quantities)
	}
	for _, spans := range runs {
		var experiment dataset.Experiment
		for _, q := range quantities {
			experiment.Samples = append(experiment.Samples, samplesIn(spans, at, q))
		}
		found = append(found, experiment)
	}
	return found
}

// samplesIn gathers a field's samples from the given rows, without the missing ones.
func samplesIn(spans []span, coordinates [][]float64, q quantity) dataset.Samples {
	rows, readings := 0, q.readings
	for _, s := range spans {
		rows += s.length()
	}
	if len(readings) == 1 && rows == len(readings[0]) && !hasGaps(readings[0]) {
		return dataset.Samples{At: coordinates, Values: readings[0], Deviations: q.deviations}
	}
	// present lists a column's entries in the rows that have a reading.
	present := func(from func(reading []float64) []float64, capacity int) []float64 {
		kept := make([]float64, 0, capacity)
		for _, reading := range readings {
			values := from(reading)
			for _, s := range spans {
				for row := s.start; row < s.end; row++ {
					if !math.IsNaN(reading[row]) {
						kept = append(kept, values[row])
					}
				}
			}
		}
		return kept
	}
	samples := dataset.Samples{Values: present(func(reading []float64) []float64 { return reading }, rows*len(readings))}
	for _, at := range coordinates {
		samples.At = append(samples.At, present(func([]float64) []float64 { return at }, len(samples.Values)))
	}
	if q.deviations != nil {
		samples.Deviations = present(func([]float64) []float64 { return q.deviations }, len(samples.Values))
	}
	return samples
}
