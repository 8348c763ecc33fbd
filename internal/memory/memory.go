// Package memory makes the large arrays that hot loops run over.
package memory

import "unsafe"

// hugePage is the size of one on x86-64, and on arm64 with 4 KiB pages.
const hugePage = 2 << 20

// Make is make([]T, n). For a large array, it asks the system for huge pages,
// which save a fault for each 4 KiB that is filled, and most misses in the cache of addresses.
func Make[T byte | float32 | float64](n int) []T {
	data := make([]T, n)
	if size := uintptr(n) * unsafe.Sizeof(T(0)); size >= hugePage/2 {
		start := uintptr(unsafe.Pointer(&data[0]))
		preferHugePages(start&^(hugePage-1), (start+size+hugePage-1)&^(hugePage-1))
	}
	return data
}
