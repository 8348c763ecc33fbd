// Package datafile reads measurements from files, as people save them.
package datafile

import (
	"errors"

	"github.com/deepmod-go/deepmod/dataset"
)

// Options say what a file does not. The zero value infers everything.
type Options struct {
	// Time, Space and Fields name columns of a table, or arrays.
	Time          string
	Space, Fields []string
	// Axes names an array's dimensions in order, or the columns of a table
	// that has no header.
	Axes []string
	// Arrays maps a name to a .npy file: {u: KS_u.npy, x: KS_x.npy, t: KS_t.npy}.
	Arrays map[string]string
}

// Read reads the files into sorted data. Each note says in a line how a file was read.
func Read(paths []string, options Options) (data *dataset.Dataset, notes []string, err error) {
	return nil, nil, errors.ErrUnsupported
}
