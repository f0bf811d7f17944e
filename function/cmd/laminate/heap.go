package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/laminate-fn/laminate/function/internal/base/hugepages"
)

// tuneHeap suits the heap to a process that is short-lived and allocates fast.
func tuneHeap() {
	if os.Getenv("GOGC") == "" {
		pace(0, hugepages.Initial)
	}
}

// pace sets how far the heap may grow before the next collection, and has that much come in huge
// pages. Collecting a small heap frees too little to be worth its time.
func pace(live, mapped uint64) {
	const (
		leastPercent = 200
		mostPercent  = 1400      // Go scales its floor of 4 MiB by this too, so most builds never collect
		garbage      = 128 << 20 // what may pile up between collections, within those percentages
		mostPrepared = 512 << 20 // ulimit counts memory that is mapped before it is needed
	)
	percent := min(max(leastPercent, 100*garbage/max(live, 1)), mostPercent)
	debug.SetGCPercent(int(percent))

	goal := live + live*percent/100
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
