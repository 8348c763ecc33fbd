package datafile

import (
	"errors"
	"math"
	"slices"

	"github.com/deepmod-go/deepmod/dataset"
)

// An Inspection says what files hold, and how [Read] takes them.
type Inspection struct {
	Files []File
	Data  *dataset.Dataset
	Notes []string
	// Options are those given, with time, space and the fields spelled out.
	Options Options
}

// A File lists the columns or arrays of a file, or of a set of files that hold an array each.
type File struct {
	Name, Format string
	Entries      []Entry
}

// An Entry is a column or an array.
type Entry struct {
	// Name is what a config calls it, and Size is like "40 x 50" or "40 values".
	Name, Size, Unit string
	Dimensions       []string
	IsComplex        bool
	// Low and High bound its real parts. Dates are seconds since the first.
	Low, High float64
	Missing   int
	// Problem is nil if it holds numbers that can be used.
	Problem error
}

// Inspect reads as [Read] does. With an error, it still returns the files that it could open.
func Inspect(paths []string, options Options) (Inspection, error) {
	var files []File
	all := collection{options: options, observe: func(t *table) {
		f := File{Name: t.source, Format: string(t.format)}
		for _, c := range slices.Concat(t.columns, t.passedOver) {
			f.Entries = append(f.Entries, c.entry())
		}
		files = append(files, f)
	}}
	if err := all.read(paths); err != nil {
		return Inspection{Files: files}, err
	}
	return Inspection{files, all.data, all.notes, all.settled}, nil
}

func (c *column) entry() Entry {
	e := Entry{Name: c.label, Size: c.Size(), Unit: c.unit, Dimensions: c.dimensions, IsComplex: c.Imaginary != nil, Low: math.Inf(1), High: math.Inf(-1)}
	if e.Name == "" {
		e.Name = c.key()
	}
	for _, value := range c.Values {
		if isPresent(value) {
			e.Low, e.High = min(e.Low, value), max(e.High, value)
		} else {
			e.Missing++
		}
	}
	switch {
	case c.content == holdsText:
		e.Problem = errors.New("text")
	case len(c.Values) != 1 && c.err != nil:
		e.Problem = c.err
	case e.Missing == len(c.Values):
		e.Problem = errors.New("no values")
	}
	return e
}

// settle returns the options with the roles spelled out.
func (r roles) settle(options Options) Options {
	keys := func(columns []*column) []string {
		names := []string{}
		for _, c := range columns {
			names = append(names, c.key())
		}
		return names
	}
	options.Time, options.Space, options.Fields = r.time.key(), keys(r.space), keys(r.fields)
	return options
}
