//go:build !linux

package heap

func prepareHugePages(uint64) {}
