package datafile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// The limits on one file. docs/data.md states them.
const (
	maxFileBytes = array.MaxBytes
	maxLineBytes = 1 << 20
	maxColumns   = 1000
	maxFields    = 1000
	maxNumbers   = array.MaxNumbers
)

const useAnotherFormat = "save the data as CSV, .npy or .mat"

// unreadFormats names the formats that scientists use and this package does not read.
var unreadFormats = map[string]string{
	".npz": ".npz", ".h5": "HDF5", ".hdf5": "HDF5", ".nc": "NetCDF",
	".xlsx": "Excel", ".xls": "Excel", ".ods": "OpenDocument", ".parquet": "Parquet",
	".json": "JSON", ".pkl": "pickle", ".gz": "compressed", ".zip": "compressed",
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func isNPY(path string) bool { return extension(path) == ".npy" }

func isMAT(path string) bool { return extension(path) == ".mat" }

// readFile reads a whole file or pipe, within the limit on size.
func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, unreadable(path, err)
	}
	if info.IsDir() {
		return nil, fault.Input("%s is a folder; name the files in it", path)
	}
	if format, unread := unreadFormats[extension(path)]; unread {
		return nil, fault.Input("%s: %s files are not supported; %s", path, format, useAnotherFormat)
	}
	tooLarge := fault.Input("%s is over the limit of %d GiB for one file; save a part of the data", path, maxFileBytes>>30)
	if info.Size() > maxFileBytes {
		return nil, tooLarge
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(file, maxFileBytes+1)); err != nil {
		return nil, unreadable(path, err)
	}
	if content.Len() > maxFileBytes {
		return nil, tooLarge
	}
	return content.Bytes(), nil
}

func unreadable(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fault.Input("%s: %w", path, err)
}

func tooManyNumbers(source string) error {
	return fault.Input("%s is over the limit of %d million numbers; save a part of the data", source, maxNumbers/1_000_000)
}
