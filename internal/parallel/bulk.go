package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Slab is about how many numbers one core handles at a time. They fit in its own cache.
const Slab = 1 << 15

// SideBySide runs some tasks on every core, if they have enough numbers in all. It needs no [Pool], and suits tasks
// that are few or may wait. start gives each core its way to run one.
func SideBySide(tasks, numbers int, start func() func(task int)) {
	var next atomic.Int64
	work := func() {
		for run, task := start(), int(next.Add(1)-1); task < tasks; task = int(next.Add(1) - 1) {
			run(task)
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), tasks, 1+numbers/Slab) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}

// Each is [SideBySide] for tasks that need no memory of a core's own.
func Each(tasks, numbers int, run func(task int)) {
	SideBySide(tasks, numbers, func() func(int) { return run })
}
