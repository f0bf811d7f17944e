// Package heap suits the heap to a process that is short-lived and allocates fast. The binary
// imports it for that effect, which the variable GOGC turns off.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// roomy is enough for most builds never to collect their garbage.
const roomy = 56 << 20

//nolint:gochecknoinits // it runs before the libraries' own, which allocate as much as a small build
func init() {
	if os.Getenv("GOGC") == "" {
		pace(0, 0)
	}
}

// pace lets the heap grow to roomy, or else to three times what is live.
func pace(live, mapped uint64) {
	const (
		leastHeap    = 4 << 20 // Go's floor at 100 percent, which it scales too
		leastPercent = 200
		// mostPrepared bounds the memory that is mapped before it is needed, since ulimit counts it.
		mostPrepared = 512 << 20
	)
	percent := max(leastPercent, int(100*roomy/max(live, leastHeap)))
	debug.SetGCPercent(percent)

	goal := max(roomy, live+live*uint64(percent)/100)
	if wanted := min(goal, mostPrepared); wanted > mapped {
		prepareHugePages(wanted - mapped)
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
