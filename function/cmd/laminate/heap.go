package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneHeap suits the heap to a process that is short-lived and allocates fast.
func tuneHeap() {
	if os.Getenv("GOGC") == "" {
		pace(0)
	}
}

// pace sets how far the heap may grow before the next collection. Collecting a small heap frees
// too little to be worth its time.
func pace(live uint64) {
	const (
		leastPercent = 200
		mostPercent  = 1400      // Go scales its floor of 4 MiB by this too, so most builds never collect
		garbage      = 128 << 20 // what may pile up between collections, within those percentages
		mostPaced    = 512 << 20 // a heap that may grow this large keeps the least percentage
	)
	percent := min(max(leastPercent, 100*garbage/max(live, 1)), mostPercent)
	debug.SetGCPercent(int(percent))
	if live+live*percent/100 < mostPaced {
		runtime.AddCleanup(new([64]byte), paceAgain, []metrics.Sample{{Name: "/gc/heap/live:bytes"}})
	}
}

// paceAgain runs after the next collection.
func paceAgain(samples []metrics.Sample) {
	metrics.Read(samples)
	pace(samples[0].Value.Uint64())
}
