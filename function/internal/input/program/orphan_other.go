//go:build unix && !linux

package program

import "syscall"

// endWithParent does nothing, since only Linux is sure to offer it.
func endWithParent(*syscall.SysProcAttr) {}
