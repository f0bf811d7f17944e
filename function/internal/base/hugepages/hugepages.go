// Package hugepages has the heap come in huge pages. Where the kernel gives those only on request,
// page faults otherwise take a fifth of a build's time.
package hugepages

import "syscall"

// Initial is how much of the heap is prepared on import, unless the variable GOGC is set.
const Initial = 64 << 20

// The libraries allocate more while they initialise than a small build does. This runs before
// them, as long as the package imports next to nothing.
//
//nolint:gochecknoinits // see above
func init() {
	if gogc, _ := syscall.Getenv("GOGC"); gogc == "" {
		prepare(Initial, 4<<20) // at start-up a core is idle, and can take the first page faults
	}
}
