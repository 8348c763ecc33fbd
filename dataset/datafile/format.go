package datafile

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/dataset/datafile/internal/hdf5"
	"github.com/deepmod-go/deepmod/dataset/datafile/internal/matfile"
	"github.com/deepmod-go/deepmod/dataset/datafile/internal/netcdf"
	"github.com/deepmod-go/deepmod/dataset/datafile/internal/numpy"
	"github.com/deepmod-go/deepmod/dataset/datafile/internal/workbook"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// A format is named as inspect shows it.
type format string

const (
	textFormat   format = "text"
	npyFormat    format = "NumPy"
	zipFormat    format = "zip" // one of the next two
	npzFormat    format = "NumPy archive"
	excelFormat  format = "Excel"
	matFormat    format = "MAT"
	netCDFFormat format = "NetCDF classic"
	hdf5Format   format = "HDF5"
)

const useAnotherFormat = "save the data as CSV, .npz, .mat or .xlsx"

// unreadFormats names the formats that scientists use and this package does not read.
var unreadFormats = map[string]string{
	".xls": "Excel 97", ".ods": "OpenDocument", ".parquet": "Parquet", ".json": "JSON", ".pkl": "pickle",
	".zip": "zip", ".tar": "tar", ".bz2": "bzip2", ".xz": "xz", ".zst": "Zstandard",
}

// namedFormats lets a damaged file get its own format's message.
var namedFormats = map[string]format{
	".npy": npyFormat, ".mat": matFormat, ".nc": netCDFFormat, ".h5": hdf5Format, ".hdf5": hdf5Format,
	".npz": zipFormat, ".xlsx": zipFormat,
}

var parsers = map[format]func([]byte) ([]array.Variable, error){
	npyFormat: numpy.Parse, npzFormat: numpy.ParseArchive, matFormat: matfile.Parse, netCDFFormat: netcdf.Parse,
}

// format goes by the file's first bytes, and then by its name.
func (f *file) format() (format, error) {
	if name, unread := unreadFormats[extension(f.path)]; unread {
		return "", fault.Input("%s: %s files are not supported; %s", f.name, name, useAnotherFormat)
	}
	switch start := f.peek(); {
	case strings.HasPrefix(start, numpy.Magic):
		return npyFormat, nil
	case strings.HasPrefix(start, array.ZipMagic):
		return zipFormat, nil
	case strings.HasPrefix(start, hdf5.Magic), strings.HasPrefix(start, "MATLAB") && matfile.Version([]byte(start)) == matfile.Version73:
		return hdf5Format, nil
	case netcdf.HasMagic(start):
		return netCDFFormat, nil
	case matfile.Version([]byte(start)) == matfile.Version5:
		return matFormat, nil
	}
	if named, ok := namedFormats[extension(f.path)]; ok {
		return named, nil
	}
	return textFormat, nil
}

// contents is what a file holds: a table in text, or else variables.
type contents struct {
	name      string
	format    format
	table     *table
	variables []array.Variable
}

func readContents(path string, rules textRules) (c contents, err error) {
	f, err := openFile(path)
	if err != nil {
		return c, err
	}
	defer f.close()
	c.name = f.name
	if c.format, err = f.format(); err != nil {
		return c, err
	}
	if c.format == textFormat {
		c.table, err = f.readText(rules)
		return c, err
	}
	if c.format == hdf5Format {
		c.variables, err = f.readHDF5()
		return c, err
	}
	content, err := f.readAll()
	if err != nil {
		return c, err
	}
	if c.format == zipFormat && bytes.Contains(content, []byte(workbook.Marker)) {
		c.format = excelFormat
		c.table, err = readSheet(f.name, content, rules)
		return c, err
	} else if c.format == zipFormat {
		c.format = npzFormat
	}
	if c.variables, err = parsers[c.format](content); err != nil {
		return c, fault.Input("%s: %w", f.name, err)
	}
	return c, nil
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
		defer func() { _ = os.Remove(path) }() // there is nothing to do if it stays
		_, err = io.Copy(plain, f)
		if err := cmp.Or(err, plain.Close()); err != nil {
			return nil, f.failed(err)
		}
	}
	variables, err := hdf5.Read(path)
	if err != nil {
		return nil, fault.Input("%s: %w", f.name, err)
	}
	return variables, nil
}
