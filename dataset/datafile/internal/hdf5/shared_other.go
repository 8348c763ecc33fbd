//go:build !((linux || darwin || windows) && (amd64 || arm64))

package hdf5

import "errors"

var bindFunction func(function any, address uintptr)

func openShared(string) (lookUp func(symbol string) (uintptr, error), err error) {
	return nil, errors.ErrUnsupported
}
