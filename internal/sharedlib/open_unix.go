//go:build (linux || darwin) && (amd64 || arm64)

package sharedlib

import "github.com/ebitengine/purego"

var bind = purego.RegisterFunc

func open(path string) (lookUp func(symbol string) (uintptr, error), err error) {
	handle, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	return func(symbol string) (uintptr, error) { return purego.Dlsym(handle, symbol) }, err
}
