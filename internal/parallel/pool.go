// Package parallel shares short tasks among cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// A Pool runs batches of tasks on a fixed set of workers. A training step has
// several batches of some 100 µs each, which is as long as waking a thread
// takes, so idle workers poll for a moment before they sleep.
//
// One goroutine uses a pool at a time, and is its worker 0. A nil pool runs
// everything on that goroutine.
type Pool struct {
	workers  int
	current  atomic.Pointer[batch]
	sleepers atomic.Int32
	wake     *sync.Cond
	running  sync.WaitGroup
}

type batch struct {
	run     func(worker, task int) // nil tells the workers to stop
	claimed []atomic.Bool
	left    atomic.Int32
}

const patience = 300 * time.Microsecond

// NewPool starts a pool, which must be closed. It has as many workers as
// asked for, up to the number of cores; zero means all of them.
func NewPool(workers int) *Pool {
	if cores := runtime.GOMAXPROCS(0); workers <= 0 || workers > cores {
		workers = cores
	}
	p := &Pool{workers: workers, wake: sync.NewCond(new(sync.Mutex))}
	for worker := 1; worker < workers; worker++ {
		p.running.Go(func() {
			for b := p.next(nil); b.run != nil; b = p.next(b) {
				b.work(worker, workers)
			}
		})
	}
	return p
}

// Workers returns the number of workers.
func (p *Pool) Workers() int {
	if p == nil {
		return 1
	}
	return p.workers
}

// Close stops the workers.
func (p *Pool) Close() {
	p.publish(&batch{})
	p.running.Wait()
}

// Run calls run once for each task, and returns when all are done. A task may
// use scratch space that belongs to its worker, but its result must not depend
// on which worker that is.
func (p *Pool) Run(tasks int, run func(worker, task int)) {
	if p != nil && tasks > 1 && recording != nil {
		recording.run(tasks, run)
		return
	}
	if p.Workers() == 1 || tasks == 1 {
		for task := range tasks {
			run(0, task)
		}
		return
	}
	b := &batch{run: run, claimed: make([]atomic.Bool, tasks)}
	b.left.Store(int32(tasks))
	p.publish(b)
	b.work(0, p.workers)
	for polls := 1; b.left.Load() > 0; polls++ {
		if polls%4096 == 0 {
			runtime.Gosched()
		}
	}
}

func (p *Pool) publish(b *batch) {
	p.current.Store(b)
	if p.sleepers.Load() > 0 {
		p.wake.L.Lock()
		p.wake.Broadcast()
		p.wake.L.Unlock()
	}
}

// next waits for the batch after last.
func (p *Pool) next(last *batch) *batch {
	for start := time.Now(); time.Since(start) < patience; runtime.Gosched() {
		for range 4096 {
			if b := p.current.Load(); b != last {
				return b
			}
		}
	}
	p.wake.L.Lock()
	defer p.wake.L.Unlock()
	p.sleepers.Add(1)
	defer p.sleepers.Add(-1)
	for p.current.Load() == last {
		p.wake.Wait()
	}
	return p.current.Load()
}

// work does the worker's own share first, so that a task finds the last
// batch's data in the same core's cache, and then whatever others have left.
func (b *batch) work(worker, workers int) {
	try := func(task int) {
		if claimed := &b.claimed[task]; !claimed.Load() && claimed.CompareAndSwap(false, true) {
			b.run(worker, task)
			b.left.Add(-1)
		}
	}
	for task := worker; task < len(b.claimed); task += workers {
		try(task)
	}
	for fromEnd := range len(b.claimed) {
		try(len(b.claimed) - 1 - fromEnd)
	}
}
