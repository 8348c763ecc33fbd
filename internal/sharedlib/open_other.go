//go:build !((linux || darwin || windows) && (amd64 || arm64))

package sharedlib

import "errors"

var bind func(function any, address uintptr)

func open(string) (lookUp func(symbol string) (uintptr, error), err error) {
	return nil, errors.ErrUnsupported
}
