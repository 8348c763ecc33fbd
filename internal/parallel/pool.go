// Package parallel shares short tasks among cores.
package parallel

import (
	"runtime"
	"slices"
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
	*team
	// owner is the worker that starts this pool's batches, and slot is where the others find them.
	owner, slot int
}

// A team is the workers of a pool, and of the pools within it.
type team struct {
	workers int
	// open has the outer batch and then each worker's inner one, while they have tasks to claim.
	open []atomic.Pointer[batch]
	// news counts the batches so far.
	news     atomic.Int64
	closed   atomic.Bool
	sleepers atomic.Int32
	wake     *sync.Cond
	running  sync.WaitGroup
}

type batch struct {
	run func(worker, task int)
	// homes is nil, or has each task's own worker.
	homes   []int
	claimed []atomic.Bool
	left    atomic.Int32
}

const patience = 300 * time.Microsecond

// Cores returns as many as asked for, up to those that the machine and its container allow. Zero means all of them.
func Cores(wanted int) int {
	if cores := runtime.GOMAXPROCS(0); wanted <= 0 || wanted > cores {
		return cores
	}
	return wanted
}

// NewPool starts a pool with a worker for each of [Cores]. It must be closed.
func NewPool(wanted int) *Pool {
	workers := Cores(wanted)
	t := &team{workers: workers, open: make([]atomic.Pointer[batch], 1+workers), wake: sync.NewCond(new(sync.Mutex))}
	for worker := 1; worker < workers; worker++ {
		t.running.Go(func() {
			for seen := t.next(0); !t.closed.Load(); seen = t.next(seen) {
				t.help(worker)
			}
		})
	}
	return &Pool{team: t}
}

// Within returns the pool for the batches of a task that a worker is running.
// Workers that have run out of tasks help with those. It nests only once.
func (p *Pool) Within(worker int) *Pool {
	if p == nil || p.slot > 0 {
		return nil
	}
	return &Pool{p.team, worker, 1 + worker}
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
	p.closed.Store(true)
	p.announce()
	p.running.Wait()
}

// Run calls run once for each task, and returns when all are done. A task may
// use scratch space that belongs to its worker, but its result must not depend
// on which worker that is.
func (p *Pool) Run(tasks int, run func(worker, task int)) { p.run(tasks, nil, run) }

// RunBack is [Pool.Run] from the last task to the first, where each is best left to the worker in homes.
func (p *Pool) RunBack(homes []int, run func(worker, task int)) {
	homes = slices.Clone(homes) // a late worker may still look at them once the batch is done
	slices.Reverse(homes)
	p.run(len(homes), homes, func(worker, i int) { run(worker, len(homes)-1-i) })
}

func (p *Pool) run(tasks int, homes []int, run func(worker, task int)) {
	if p != nil && recording != nil {
		recording.run(tasks, run)
		return
	}
	if p.Workers() == 1 || tasks == 1 {
		for task := range tasks {
			run(0, task)
		}
		return
	}
	b := &batch{run: run, homes: homes, claimed: make([]atomic.Bool, tasks)}
	b.left.Store(int32(tasks))
	p.open[p.slot].Store(b)
	p.announce()
	b.work(p.owner, p.workers)
	p.open[p.slot].Store(nil)
	for polls, seen := 1, int64(0); b.left.Load() > 0; polls++ {
		// The owner of an inner batch is in the middle of a task, and so is its scratch space.
		if news := p.news.Load(); p.slot == 0 && news != seen {
			seen = news
			p.help(p.owner)
		}
		if polls%4096 == 0 {
			runtime.Gosched()
		}
	}
}

// Map returns the result of a function for each of some items.
func Map[T, R any](p *Pool, items []T, of func(T) R) []R {
	results := make([]R, len(items))
	p.Run(len(items), func(_, i int) { results[i] = of(items[i]) })
	return results
}

func (t *team) announce() {
	if t.news.Add(1); t.sleepers.Load() > 0 {
		t.wake.L.Lock()
		t.wake.Broadcast()
		t.wake.L.Unlock()
	}
}

// next waits for news beyond what has been seen, and returns its count.
func (t *team) next(seen int64) int64 {
	for start := time.Now(); time.Since(start) < patience; runtime.Gosched() {
		for range 4096 {
			if news := t.news.Load(); news != seen {
				return news
			}
		}
	}
	t.wake.L.Lock()
	defer t.wake.L.Unlock()
	t.sleepers.Add(1)
	defer t.sleepers.Add(-1)
	for t.news.Load() == seen {
		t.wake.Wait()
	}
	return t.news.Load()
}

// help takes the tasks that are left in every open batch.
func (t *team) help(worker int) {
	for slot := range t.open {
		if b := t.open[slot].Load(); b != nil {
			b.work(worker, t.workers)
		}
	}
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
	if b.homes == nil {
		for task := worker; task < len(b.claimed); task += workers {
			try(task)
		}
	}
	for task, home := range b.homes {
		if home == worker {
			try(task)
		}
	}
	for fromEnd := range len(b.claimed) {
		try(len(b.claimed) - 1 - fromEnd)
	}
}
