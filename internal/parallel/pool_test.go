package parallel

import (
	"testing"
	"time"
)

func TestEveryTaskRunsOnce(t *testing.T) {
	for _, workers := range []int{0, 1, 2, 64} {
		pool := NewPool(workers)
		for tasks := range 40 {
			if tasks%10 == 0 {
				time.Sleep(3 * patience) // lets the workers fall asleep
			}
			runs, scratch := make([]int, tasks), make([]int, pool.Workers())
			pool.Run(tasks, func(worker, task int) {
				runs[task]++
				scratch[worker]++ // a race, if two tasks share a worker at once
			})
			for task, n := range runs {
				if n != 1 {
					t.Fatalf("%d workers: task %d of %d ran %d times", workers, task, tasks, n)
				}
			}
		}
		pool.Close()
	}
}
