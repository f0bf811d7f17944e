package parallel

import (
	"runtime"
	"sync"
)

// Pool runs tasks, which may add tasks, on a bounded number of goroutines.
type Pool struct {
	Workers int

	mu      sync.Mutex
	queue   []func()
	busy    int
	running sync.WaitGroup
	panic   any
}

// Do adds a task. It never waits.
func (p *Pool) Do(task func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.queue = append(p.queue, task)
	if p.busy < p.Workers {
		p.busy++
		p.running.Go(p.work)
	}
}

func (p *Pool) work() {
	defer func() {
		if cause := recover(); cause != nil {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.panic = cause
		}
	}()
	for task := p.next(); task != nil; task = p.next() {
		task()
		runtime.Gosched() // on few cores, a collection would otherwise wait for a time slice to end
	}
}

func (p *Pool) next() func() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.queue) == 0 {
		p.busy--
		return nil
	}
	task := p.queue[0]
	p.queue = p.queue[1:]
	return task
}

// Wait returns when all tasks are done.
func (p *Pool) Wait() {
	p.running.Wait()
	if p.panic != nil {
		panic(p.panic)
	}
}
