//go:build !linux

package pipe

import "syscall"

func widen(syscall.Conn) {}
