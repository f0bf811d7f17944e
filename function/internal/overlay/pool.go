package overlay

import (
	"runtime"
	"sync"
)

// pool runs tasks, which may add tasks, on a bounded number of goroutines.
type pool struct {
	mu      sync.Mutex
	queue   []func()
	workers int
	running sync.WaitGroup
	panic   any
}

// leastWorkers lets remote layers, which only wait, be fetched together on a small machine.
const leastWorkers = 8

func (p *pool) do(task func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.queue = append(p.queue, task)
	if p.workers < max(leastWorkers, runtime.GOMAXPROCS(0)) {
		p.workers++
		p.running.Go(p.work)
	}
}

func (p *pool) work() {
	defer func() {
		if cause := recover(); cause != nil {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.panic = cause
		}
	}()
	for task := p.next(); task != nil; task = p.next() {
		task()
	}
}

func (p *pool) next() func() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.queue) == 0 {
		p.workers--
		return nil
	}
	task := p.queue[0]
	p.queue = p.queue[1:]
	return task
}

// wait returns when all tasks are done. A task's panic goes on here, where a front end can report it.
func (p *pool) wait() {
	p.running.Wait()
	if p.panic != nil {
		panic(p.panic)
	}
}
