package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/laminate-fn/laminate/function/internal/hugepages"
)

// roomyHeap is enough for most builds never to collect their garbage.
const roomyHeap = 56 << 20

// tuneHeap suits the heap to a process that is short-lived and allocates fast.
func tuneHeap() {
	if os.Getenv("GOGC") == "" {
		pace(0, hugepages.Initial)
	}
}

// pace lets the heap grow to roomyHeap, or else to three times what is live, in huge pages.
func pace(live, mapped uint64) {
	const (
		leastHeap    = 4 << 20 // Go's floor at 100 percent, which it scales too
		leastPercent = 200
		mostPrepared = 512 << 20 // ulimit counts memory that is mapped before it is needed
	)
	percent := max(leastPercent, int(100*roomyHeap/max(live, leastHeap)))
	debug.SetGCPercent(percent)

	goal := live + live*uint64(percent)/100
	if wanted := min(goal, mostPrepared); wanted > mapped {
		hugepages.Prepare(wanted - mapped)
	}
	if goal < mostPrepared {
		runtime.AddCleanup(new([64]byte), paceAgain, []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/total:bytes"}})
	}
}

// paceAgain runs after the next collection.
func paceAgain(samples []metrics.Sample) {
	metrics.Read(samples)
	pace(samples[0].Value.Uint64(), samples[1].Value.Uint64())
}
