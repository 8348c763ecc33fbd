// Package pipe lets much data pass between processes quickly.
package pipe

import (
	"io"
	"syscall"
)

// Wide is the most bytes that Linux lets a user's pipe hold, by default.
const Wide = 1 << 20

// Widen asks that a pipe hold so many, which saves its two processes most of their turns. It may have no effect.
func Widen(end io.Reader) {
	if file, ok := end.(syscall.Conn); ok {
		widen(file)
	}
}
