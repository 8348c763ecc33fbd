//go:build amd64 || arm64

package sharedlib

import (
	"syscall"

	"github.com/ebitengine/purego"
)

var bind = purego.RegisterFunc

func open(path string) (lookUp func(symbol string) (uintptr, error), err error) {
	handle, err := syscall.LoadLibrary(path)
	return func(symbol string) (uintptr, error) { return syscall.GetProcAddress(handle, symbol) }, err
}
