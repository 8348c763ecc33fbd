// Package datafile reads measurements from files, as people save them: text
// tables with a row for each sample, NumPy arrays and MAT files.
//
// Every format is read into a table of named columns. From there on one path
// decides what each column is, finds stacked runs, and drops missing values.
package datafile

import (
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/dataset/datafile/internal/matfile"
	"github.com/deepmod-go/deepmod/dataset/datafile/internal/numpy"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// Options say what a file does not. The zero value infers everything.
type Options struct {
	// Time, Space and Fields name columns of a table, or arrays. A column also
	// goes by its number from 1, and a member of a cell or struct by its path, as
	// U.2 or run.u. A Space that is empty but not nil says that there is none.
	Time          string
	Space, Fields []string
	// Inputs names the known signals. They are read as fields, and listed in the data's Inputs.
	Inputs []string
	// Names maps a new name to a column or an array, or to several that are its
	// replicates. If it has any field, the file's other fields are left out.
	Names map[string][]string
	// Axes names an array's dimensions in order, or the columns of a table
	// that has no header.
	Axes []string
	// Arrays maps a name to a .npy file: {u: KS_u.npy, x: KS_x.npy, t: KS_t.npy}.
	Arrays map[string]string
}

// Read reads the files into sorted data. Each table is an experiment, or
// several if it stacks runs, and so is a set of arrays. Each note says in a
// line how a file was read.
func Read(paths []string, options Options) (data *dataset.Dataset, notes []string, err error) {
	arrayFiles := options.Arrays
	if len(arrayFiles) == 0 {
		if arrayFiles, err = nameArrayFiles(paths, options); err != nil {
			return nil, nil, err
		}
		if len(arrayFiles) > 0 {
			paths = nil
		}
	}
	var all collection
	if len(arrayFiles) > 0 {
		t, err := readArrayFiles(arrayFiles)
		if err != nil {
			return nil, nil, err
		}
		if err := all.add(t, options); err != nil {
			return nil, nil, err
		}
	}
	for _, path := range paths {
		t, err := readTable(path, options)
		if err != nil {
			return nil, nil, err
		}
		if err := all.add(t, options); err != nil {
			return nil, nil, err
		}
	}
	if all.data == nil {
		return nil, nil, fault.Input("no data file was given")
	}
	return all.data.Sorted(), all.notes, nil
}

func readTable(path string, options Options) (*table, error) {
	content, err := readFile(path)
	if err != nil {
		return nil, err
	}
	if !isMAT(path) && !isNPY(path) {
		return parseSamples(path, content, options)
	}
	variables, err := parseVariables(path, content)
	if err != nil {
		return nil, err
	}
	return tableOfVariables(path, variables, options)
}

func parseVariables(path string, content []byte) (variables []array.Variable, err error) {
	if isMAT(path) {
		variables, err = matfile.Parse(content)
	} else {
		variables, err = numpy.Parse(content)
	}
	if err != nil {
		return nil, fault.Input("%s: %w", path, err)
	}
	return variables, nil
}

// arrange gives the table a row for each sample, and returns the options with what the file has settled.
func (t *table) arrange(options Options) (Options, error) {
	options, err := t.rename(options)
	if err != nil || !t.holdsArrays {
		return options, err
	}
	return t.alignArrays(options)
}

// A collection gathers the experiments of several tables.
type collection struct {
	data  *dataset.Dataset
	first string // the source that set the names
	notes []string
}

func (c *collection) add(t *table, options Options) error {
	options, err := t.arrange(options)
	if err != nil {
		return err
	}
	data, _, note, err := t.dataset(options)
	if err != nil {
		return err
	}
	c.notes = append(c.notes, note)
	if c.data == nil {
		c.data, c.first = data, t.source
		return nil
	}
	if !slices.Equal(data.Coordinates, c.data.Coordinates) || !slices.EqualFunc(data.Fields, c.data.Fields, strings.EqualFold) {
		return fault.Input("%s has %s, but %s has %s; experiments must measure the same things",
			t.source, signature(data), c.first, signature(c.data))
	}
	c.data.Experiments = append(c.data.Experiments, data.Experiments...)
	return nil
}

// signature spells the data's names as "u, v over t, x".
func signature(d *dataset.Dataset) string {
	return strings.Join(d.Fields, ", ") + " over " + strings.Join(d.Coordinates, ", ")
}
