package parallel

import (
	"runtime"
	"slices"
	"sync"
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

func TestRunBackLetsGoOfItsHomes(t *testing.T) {
	pool := NewPool(0)
	defer pool.Close()
	homes, runs := make([]int, 3), make([]int, 3)
	for range 2000 {
		pool.RunBack(homes, func(worker, task int) { homes[task], runs[task] = worker, runs[task]+1 }) // a race, if the pool reads them
	}
	var order []int
	(*Pool)(nil).RunBack(homes, func(_, task int) { order = append(order, task) })
	if !slices.Equal(runs, []int{2000, 2000, 2000}) || !slices.Equal(order, []int{2, 1, 0}) {
		t.Errorf("the tasks ran %v times, and alone in the order %v", runs, order)
	}
}

func TestInnerBatchesRunOnceEach(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	pool := NewPool(0)
	defer pool.Close()
	for outer := 1; outer < 8; outer++ {
		sums := make([]int, outer)
		pool.Run(outer, func(worker, task int) {
			inner := pool.Within(worker)
			for tasks := range 10 {
				scratch := make([]int, inner.Workers())
				inner.Run(tasks, func(worker, i int) { scratch[worker] += i })
				for _, part := range scratch {
					sums[task] += part
				}
			}
		})
		if want := slices.Repeat([]int{120}, outer); !slices.Equal(sums, want) {
			t.Fatalf("got %v, want %v", sums, want)
		}
	}
}

// Each inner task waits for the other, so this ends only if a second worker joins in.
func TestIdleWorkersHelpWithInnerBatches(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	pool := NewPool(2)
	defer pool.Close()
	for busy := range 2 {
		var met sync.WaitGroup
		met.Add(2)
		workers := make([]int, 2)
		pool.Run(2, func(worker, task int) {
			if task == busy {
				pool.Within(worker).Run(2, func(worker, i int) {
					workers[i] = worker
					met.Done()
					met.Wait()
				})
			}
		})
		if workers[0] == workers[1] {
			t.Errorf("both ran on worker %d", workers[0])
		}
	}
}

func TestForecast(t *testing.T) {
	task := func(serial time.Duration, batches ...[]*Forecast) *Forecast {
		return &Forecast{Serial: serial, batches: batches}
	}
	split := task(1, []*Forecast{task(4), task(4)})
	f := task(10, []*Forecast{task(6), task(3), task(3)}, []*Forecast{split, split})
	for cores, want := range map[int]time.Duration{1: 40, 2: 25, 4: 21} {
		if got := f.On(cores); got != want {
			t.Errorf("%d cores: got %d, want %d", cores, got, want)
		}
	}

	pool := NewPool(1)
	defer pool.Close()
	f = Record(func() { pool.Run(3, func(worker, _ int) { pool.Within(worker).Run(2, func(_, _ int) {}) }) })
	if len(f.batches) != 1 || len(f.batches[0]) != 3 || len(f.batches[0][2].batches[0]) != 2 || f.On(1) != f.Whole {
		t.Errorf("recorded %+v", f)
	}
}
