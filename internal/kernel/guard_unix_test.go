//go:build unix

package kernel

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// guarded returns a matrix that ends against a page which cannot be touched,
// so that a kernel which runs past its end crashes the test.
func guarded[T Float](rows, columns int) (m Matrix[T], release func()) {
	m = NewMatrix[T](rows, columns)
	n, page := (rows-1)*m.Stride+Padded[T](columns), os.Getpagesize()
	size := (n*sizeOf[T]() + page - 1) / page * page
	memory, err := unix.Mmap(-1, 0, size+page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err == nil {
		err = unix.Mprotect(memory[size:], unix.PROT_NONE)
	}
	if err != nil {
		panic(err)
	}
	m.Data = unsafe.Slice((*T)(unsafe.Pointer(&memory[size-n*sizeOf[T]()])), n)
	return m, func() { _ = unix.Munmap(memory) }
}
