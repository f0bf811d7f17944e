package hugepages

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

// Prepare asks for huge pages for the next so many bytes of the heap, in the background.
//
// Go cannot be told to make that request, and a request holds only for memory that is mapped already.
// So this has the runtime map large goroutine stacks. Unlike other memory, a stack goes back to the
// heap without a collection, as soon as its goroutine ends. It is untouched, so it costs nothing unless used.
func Prepare(size uint64) { prepare(size, 0) }

// prepare also faults in the first few bytes, before they are needed.
func prepare(size uint64, faultedIn uintptr) {
	stacks := int((size + stackSize - 1) / stackSize)
	var advised sync.WaitGroup
	advised.Add(stacks)
	for i := range stacks {
		go func() {
			start := growStack(false)
			advise(start, stackSize, syscall.MADV_HUGEPAGE)
			advised.Done()
			advised.Wait() // or the next goroutine would get the same stack
			if i == 0 && faultedIn > 0 {
				go advise(start, faultedIn, madvPopulateWrite)
			}
		}()
	}
}

// growStack gives the goroutine a stack of stackSize, and returns its lowest address. The call in
// it is never made: its argument only sets the size of the frame.
//
//go:noinline
func growStack(call bool) uintptr {
	if call {
		takeFrame([frameSize]byte{})
	}
	var local byte
	page := uintptr(syscall.Getpagesize())
	return (uintptr(unsafe.Pointer(&local))+page)&^(page-1) - stackSize
}

//go:noinline
func takeFrame([frameSize]byte) {}

// madvPopulateWrite faults pages in and leaves their content as it is.
const madvPopulateWrite = 23

// advise ignores a kernel that does not know the advice, which only costs time.
func advise(start, size, advice uintptr) {
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, size, advice)
}
