// Package datafile reads measurements from files, as people save them: text
// tables, spreadsheets, and the arrays of NumPy, MATLAB, NetCDF and HDF5.
//
// Every format is read into a table of named columns. From there on one path
// decides what each column is, finds stacked runs, and drops missing values.
// A large file is read on as many cores as GOMAXPROCS allows.
package datafile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/dataset"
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
	// Deviations maps a field to the column or array of its standard deviations, which is then
	// no field. One that is zero or missing is taken as the median of the others.
	Deviations map[string]string
	// Names maps a new name to a column or an array, or to several that are its
	// replicates. If it has any field, the file's other fields are left out.
	Names map[string][]string
	// Axes names an array's dimensions in order, or the columns of a table
	// that has no header.
	Axes []string
	// Arrays maps a name to a .npy file: {u: KS_u.npy, x: KS_x.npy, t: KS_t.npy}.
	Arrays map[string]string
	// AcrossColumns names the coordinate whose values are the numbers in a wide table's header.
	AcrossColumns string
	// AcrossFiles names the coordinate whose values are the numbers in the files' names.
	// The files are then one experiment.
	AcrossFiles string
	// Sheet names one of a workbook's sheets.
	Sheet string
	// Window has the ends of some coordinates. What lies outside may be left unread, which
	// saves time and memory. [dataset.Dataset.Window] cuts off whatever remains of it.
	Window map[string][2]float64
}

// Read reads the files into sorted data. Each table is an experiment, or
// several if it stacks runs, and so is a set of arrays. Each note says in a
// line how a file was read. A path may be [StandardInput], or a pattern such as V*.csv.
func Read(paths []string, options Options) (data *dataset.Dataset, notes []string, err error) {
	all := collection{options: options}
	if err := all.read(paths); err != nil {
		return nil, nil, err
	}
	return all.data, all.notes, nil
}

// A collection gathers the experiments of several tables.
type collection struct {
	options Options
	observe func(*table) // if set, sees each table as the file has it

	data    *dataset.Dataset
	notes   []string
	first   string  // the source that set the names
	settled Options // what it was read with
}

func (c *collection) read(paths []string) (err error) {
	paths = expandPatterns(paths)
	arrayFiles := c.options.Arrays
	if len(arrayFiles) == 0 && c.options.AcrossFiles == "" {
		if arrayFiles, err = nameArrayFiles(paths, c.options); err != nil {
			return err
		}
		if len(arrayFiles) > 0 {
			paths = nil
		}
	}
	if len(arrayFiles) > 0 {
		t, err := readArrayFiles(arrayFiles)
		if err == nil {
			err = c.add(t)
		}
		if err != nil {
			return err
		}
	}
	if err := c.readTables(paths); err != nil {
		return err
	}
	if c.data == nil {
		return fault.Input("no data file was given")
	}
	return nil
}

func (c *collection) readTables(paths []string) error {
	var parts []*table
	var settled Options
	for _, path := range paths {
		t, err := readTable(path, c.options)
		switch {
		case err != nil:
		case c.options.AcrossFiles == "":
			err = c.add(t)
		default:
			settled, err = c.arrange(t)
			parts = append(parts, t)
		}
		if err != nil {
			return err
		}
	}
	if len(parts) == 0 {
		return nil
	}
	joined, err := joinFiles(parts, settled)
	if err != nil {
		return err
	}
	return c.addArranged(joined, settled)
}

func readTable(path string, options Options) (*table, error) {
	c, err := readContents(path, sampleRules(options))
	if err != nil {
		return nil, err
	}
	if c.table == nil {
		if c.table, err = tableOfVariables(c.name, c.variables, options); err != nil {
			c.close()
			return nil, err
		}
	}
	c.table.format, c.table.open = c.format, []func(){c.close}
	return c.table, nil
}

// arrange gives the table a row for each sample, and returns the options with what the file has settled.
func (c *collection) arrange(t *table) (Options, error) {
	defer t.close()
	if c.observe != nil {
		if err := t.load(); err != nil {
			return c.options, err
		}
		c.observe(t)
	}
	if !t.holdsArrays {
		if err := t.widen(c.options); err != nil {
			return c.options, err
		}
	}
	options, err := t.rename(c.options)
	if err == nil && t.holdsArrays {
		// The files' coordinate is not among the arrays yet.
		options.Space = slices.DeleteFunc(slices.Clone(options.Space), func(name string) bool { return name == options.AcrossFiles })
		options, err = t.alignArrays(options)
	}
	return options, cmp.Or(t.checkUnread(), err)
}

func (c *collection) add(t *table) error {
	options, err := c.arrange(t)
	if err != nil {
		return err
	}
	return c.addArranged(t, options)
}

func (c *collection) addArranged(t *table, options Options) error {
	data, r, note, err := t.dataset(options)
	if err != nil {
		return err
	}
	if c.notes = append(c.notes, note); !t.isInOrder {
		data = data.Sorted()
	}
	if c.data == nil {
		c.data, c.first, c.settled = data, t.source, r.settle(c.options)
		return nil
	}
	if !slices.Equal(data.Coordinates, c.data.Coordinates) || !slices.EqualFunc(data.Fields, c.data.Fields, strings.EqualFold) {
		return fault.Input("%s has %s, but %s has %s; experiments must measure the same things",
			t.source, signature(data), c.first, signature(c.data))
	}
	names := slices.Concat(c.data.Coordinates, c.data.Fields)
	for i, name := range slices.Concat(data.Coordinates, data.Fields) {
		if err := checkSameUnit(name, data.Units[name], t.source, c.data.Units[names[i]], "an earlier file"); err != nil {
			return err
		}
		setUnit(c.data, names[i], data.Units[name])
	}
	c.data.Experiments = append(c.data.Experiments, data.Experiments...)
	return nil
}

// signature spells the data's names as "u, v over t, x".
func signature(d *dataset.Dataset) string {
	return strings.Join(d.Fields, ", ") + " over " + strings.Join(d.Coordinates, ", ")
}
