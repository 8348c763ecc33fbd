package datafile

import (
	"io"
	"strings"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/dataset/datafile/internal/hdf5"
	"github.com/deepmod-go/deepmod/dataset/datafile/internal/matfile"
	"github.com/deepmod-go/deepmod/dataset/datafile/internal/netcdf"
	"github.com/deepmod-go/deepmod/dataset/datafile/internal/numpy"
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

// parsers has the formats of arrays, but for HDF5.
var parsers = map[format]func(*io.SectionReader) ([]array.Variable, error){
	npyFormat: numpy.Parse, npzFormat: numpy.ParseArchive, netCDFFormat: netcdf.Parse, matFormat: matfile.Parse,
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
