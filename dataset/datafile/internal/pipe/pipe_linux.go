package pipe

import (
	"syscall"

	"golang.org/x/sys/unix"
)

func widen(end syscall.Conn) {
	if raw, err := end.SyscallConn(); err == nil {
		_ = raw.Control(func(descriptor uintptr) { _, _ = unix.FcntlInt(descriptor, unix.F_SETPIPE_SZ, Wide) })
	}
}
