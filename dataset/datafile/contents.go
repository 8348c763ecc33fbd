package datafile

import (
	"cmp"
	"io"
	"os"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/dataset/datafile/internal/hdf5"
	"github.com/deepmod-go/deepmod/dataset/datafile/internal/workbook"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// contents is what a file holds: a table in text, or else variables.
type contents struct {
	name      string
	format    format
	table     *table
	variables []array.Variable
	// close is to be called once the variables that are wanted have been loaded.
	close func()
}

func readContents(path string, rules textRules) (contents, error) {
	f, err := openFile(path)
	if err != nil {
		return contents{}, err
	}
	c, err := f.contents(rules)
	if c.close = f.close; err != nil {
		f.close()
	}
	return c, err
}

func (f *file) contents(rules textRules) (c contents, err error) {
	c.name = f.name
	if c.format, err = f.format(); err != nil {
		return c, err
	}
	switch c.format { //nolint:exhaustive // The others follow.
	case textFormat:
		c.table, err = f.readText(rules)
		return c, err
	case hdf5Format:
		c.variables, err = f.readHDF5()
		return c, err
	}
	whole := f.raw
	if f.isPacked {
		content, err := f.readAll()
		if err != nil {
			return c, err
		}
		whole = array.InMemory(content)
	}
	if c.format == zipFormat {
		if c.format = npzFormat; workbook.Is(whole) {
			c.format = excelFormat
		}
	}
	if err := f.checkSize(); err != nil && (c.format == excelFormat || c.format == matFormat) {
		return c, err
	}
	if c.format == excelFormat {
		c.table, err = readSheet(f.name, whole, rules)
	} else if c.variables, err = parsers[c.format](whole); err != nil {
		err = fault.Input("%s: %w", f.name, err)
	}
	return c, err
}

// readHDF5 copies a pipe or a gzipped file first, because libhdf5 needs a plain file.
func (f *file) readHDF5() ([]array.Variable, error) {
	path := f.path
	if !f.isRegular || f.isPacked {
		plain, err := os.CreateTemp("", "deepmod-*.h5")
		if err != nil {
			return nil, err
		}
		path = plain.Name()
		f.onClose(func() { _ = os.Remove(path) }) // there is nothing to do if it stays
		_, err = io.Copy(plain, f)
		if err := cmp.Or(err, plain.Close()); err != nil {
			return nil, f.failed(err)
		}
	}
	opened, err := hdf5.Open(path)
	if err != nil {
		return nil, fault.Input("%s: %w", f.name, err)
	}
	f.onClose(opened.Close)
	return opened.Variables, nil
}
