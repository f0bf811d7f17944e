// Package parallel spreads work over the cores. A panic in the work reaches the caller, whose front
// end can report it.
package parallel

import (
	"runtime"
	"sync/atomic"
)

// Each calls work for 0 up to count, and starts no more calls once one returns false. Calls start
// in order, so all those before one that ran have run too. A core takes batch calls at a time, so
// no more than that run on the caller's own goroutine alone.
func Each(count, batch int, work func(i int) bool) {
	var next atomic.Int64
	drain := func() {
		defer next.Store(int64(count))
		for {
			first := int(next.Add(int64(batch))) - batch
			for i := first; i < first+batch; i++ {
				if i >= count || !work(i) {
					return
				}
			}
		}
	}
	if count <= batch {
		drain()
		return
	}
	helpers := Pool{Workers: runtime.GOMAXPROCS(0) - 1}
	defer helpers.Wait()
	for range min((count-1)/batch, helpers.Workers) {
		helpers.Do(drain)
	}
	drain()
}

// Map returns what convert makes of each item, in their order. batch is as for Each.
func Map[From, To any](items []From, batch int, convert func(From) To) []To {
	converted := make([]To, len(items))
	Each(len(items), batch, func(i int) bool {
		converted[i] = convert(items[i])
		return true
	})
	return converted
}
