//go:build !linux

package hugepages

// Prepare does nothing on this system.
func Prepare(uint64) {}

func prepare(uint64, uintptr) {}
