package heap

import (
	"sync"
	"syscall"
	"unsafe"
)

// stackSize is what the runtime allots to a goroutine with a frame of frameSize: the next power of two.
const (
	stackSize = 64 << 20
	frameSize = stackSize - 1<<20
)

// prepareHugePages has the next so many bytes of the heap come in huge pages. Where the kernel gives
// those only on request, page faults otherwise take a fifth of a build's time.
//
// Go cannot be told to make that request, and a request holds only for memory that is mapped already.
// So this has the runtime map large goroutine stacks. Unlike other memory, a stack goes back to the
// heap without a collection, as soon as its goroutine ends. It is untouched, so it costs nothing unless used.
func prepareHugePages(size uint64) {
	stacks := int((size + stackSize - 1) / stackSize)
	var advised sync.WaitGroup
	advised.Add(stacks)
	for range stacks {
		go func() {
			adviseStack(false)
			advised.Done()
			advised.Wait() // or the next goroutine would get the same stack
		}()
	}
}

// adviseStack asks for huge pages for the goroutine's stack. The call that it never makes makes the stack grow.
//
//go:noinline
func adviseStack(call bool) {
	if call {
		takeFrame([frameSize]byte{})
	}
	var local byte
	page := uintptr(syscall.Getpagesize())
	end := (uintptr(unsafe.Pointer(&local)) + page) &^ (page - 1)
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, end-stackSize, stackSize, syscall.MADV_HUGEPAGE)
}

//go:noinline
func takeFrame([frameSize]byte) {}
