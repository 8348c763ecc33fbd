package parallel

import (
	"slices"
	"time"
)

// A Forecast is what a job's tasks on one core say of its time on more.
type Forecast struct {
	// Whole is the job's time on one core, and Serial the part of it outside any batch of tasks.
	Whole, Serial time.Duration
	batches       [][]*Forecast
}

// recording is the job or task that [Record] is timing.
var recording *Forecast

// Record times each task of a job, one after another. It is for benchmarks:
// no other goroutine may use a pool meanwhile.
func Record(job func()) *Forecast {
	f, outer, start := &Forecast{}, recording, time.Now()
	recording = f
	job()
	recording, f.Whole = outer, time.Since(start)
	f.Serial += f.Whole
	return f
}

func (f *Forecast) run(tasks int, run func(worker, task int)) {
	if tasks == 1 { // nothing runs beside it
		run(0, 0)
		return
	}
	batch := make([]*Forecast, tasks)
	for task := range tasks {
		batch[task] = Record(func() { run(0, task) })
		f.Serial -= batch[task].Whole
	}
	f.batches = append(f.batches, batch)
}

// On returns the time on some cores, if handing a task over cost nothing. Each goes to the
// first free core or, where there are cores to spare, gets an equal share of them.
func (f *Forecast) On(cores int) time.Duration {
	total := f.Serial
	for _, batch := range f.batches {
		busy := make([]time.Duration, cores)
		for _, task := range batch {
			busy[slices.Index(busy, slices.Min(busy))] += task.On(max(cores/len(batch), 1))
		}
		total += slices.Max(busy)
	}
	return total
}
