package node

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel calls work for 0 up to count on all cores, and starts no more calls once one returns
// false. Calls start in order, so all those before one that ran have run too. A panic reaches the
// caller, whose front end can report it.
func inParallel(count int, work func(i int) bool) {
	var (
		next     atomic.Int64
		panicked atomic.Pointer[any]
		workers  sync.WaitGroup
	)
	drain := func() {
		defer next.Store(int64(count))
		for {
			if i := int(next.Add(1)) - 1; i >= count || !work(i) {
				return
			}
		}
	}
	for range min(count, runtime.GOMAXPROCS(0)) - 1 {
		workers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					panicked.Store(&cause)
				}
			}()
			drain()
		})
	}
	drain()
	workers.Wait()
	if cause := panicked.Load(); cause != nil {
		panic(*cause)
	}
}
