//go:build amd64 || arm64

package hdf5

import (
	"syscall"

	"github.com/ebitengine/purego"
)

var bindFunction = purego.RegisterFunc

func openShared(path string) (lookUp func(symbol string) (uintptr, error), err error) {
	handle, err := syscall.LoadLibrary(path)
	return func(symbol string) (uintptr, error) { return syscall.GetProcAddress(handle, symbol) }, err
}
