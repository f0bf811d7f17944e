package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// roomyHeap is enough for most builds never to collect their garbage.
const roomyHeap = 56 << 20

// tuneHeap suits the heap to a process that is short-lived and allocates fast.
func tuneHeap() {
	if os.Getenv("GOGC") != "" {
		return
	}
	pace(0)
	// Page faults take a fifth of a build's time where the kernel gives huge pages only on request,
	// and Go cannot be told to ask. So this asks for one block, which the first collection frees,
	// untouched, for later allocations to fill. A small build ends before that.
	adviseHugePages(make([]byte, roomyHeap-8<<20))
}

// pace lets the heap grow to roomyHeap, or else to three times what is live.
func pace(live uint64) {
	const (
		leastHeap    = 4 << 20 // Go's floor at 100 percent, which it scales too
		leastPercent = 200
	)
	percent := max(leastPercent, int(100*roomyHeap/max(live, leastHeap)))
	debug.SetGCPercent(percent)
	if percent > leastPercent {
		runtime.AddCleanup(new([64]byte), paceAgain, []metrics.Sample{{Name: "/gc/heap/live:bytes"}})
	}
}

// paceAgain runs after the next collection.
func paceAgain(live []metrics.Sample) {
	metrics.Read(live)
	pace(live[0].Value.Uint64())
}
