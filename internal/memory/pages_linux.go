package memory

import "golang.org/x/sys/unix"

// preferHugePages is a hint that changes no contents, so it may cover the heap around an array, and may fail.
func preferHugePages(from, to uintptr) {
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, from, to-from, unix.MADV_HUGEPAGE)
}
