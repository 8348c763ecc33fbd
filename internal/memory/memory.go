// Package memory makes the large arrays that hot loops run over.
package memory

import (
	"strings"
	"unsafe"
)

// hugePage is the size of one on x86-64, and on arm64 with 4 KiB pages.
const hugePage = 2 << 20

// Make is make([]T, n). For a large array, it asks the system for huge pages,
// which save a fault for each 4 KiB that is filled, and most misses in the cache of addresses.
func Make[T float32 | float64](n int) []T {
	data := make([]T, n)
	advise(data)
	return data
}

// Unset is [Make] for a caller that sets every value, so they may hold anything.
// Clearing them first would take as long as filling them.
func Unset[T byte | float64](n int) []T {
	const large = 32 << 10 // past this, the runtime starts an array on a page
	size := n * int(unsafe.Sizeof(T(0)))
	if size <= large {
		return make([]T, n)
	}
	// A Builder is the standard library's one way to memory that is not cleared.
	var raw strings.Builder
	raw.Grow(size)
	raw.WriteByte(0)
	data := unsafe.Slice((*T)(unsafe.Pointer(unsafe.StringData(raw.String()))), n)
	advise(data)
	return data
}

func advise[T any](data []T) {
	if size := uintptr(len(data)) * unsafe.Sizeof(data[0]); size >= hugePage/2 {
		start := uintptr(unsafe.Pointer(&data[0]))
		preferHugePages(start&^(hugePage-1), (start+size+hugePage-1)&^(hugePage-1))
	}
}
