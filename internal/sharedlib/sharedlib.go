// Package sharedlib calls C libraries that are found at run time, so that building needs no C compiler.
package sharedlib

// Open loads a library, and returns the way to find the address of one of its symbols.
func Open(path string) (lookUp func(symbol string) (uintptr, error), err error) { return open(path) }

// Bind takes a pointer to a variable of a function's type, and makes that call the C function at an address.
func Bind(function any, address uintptr) { bind(function, address) }
