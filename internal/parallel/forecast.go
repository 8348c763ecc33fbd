package parallel

import (
	"slices"
	"time"
)

// A Forecast is what a job's tasks on one core say of its time on more.
type Forecast struct {
	// Whole is the job's time on one core, and Serial the part of it outside any batch of tasks.
	Whole, Serial time.Duration
	batches       [][]time.Duration
}

// recording is set while [Record] runs.
var recording *Forecast

// Record times each task of a job whose pools have one worker. It is for benchmarks:
// no other job may use a pool meanwhile.
func Record(job func()) *Forecast {
	f, start := &Forecast{}, time.Now()
	recording = f
	job()
	recording, f.Whole = nil, time.Since(start)
	f.Serial += f.Whole
	return f
}

func (f *Forecast) run(tasks int, run func(worker, task int)) {
	recording = nil // a task's own batches stay on its core
	times := make([]time.Duration, tasks)
	for task := range tasks {
		start := time.Now()
		run(0, task)
		times[task] = time.Since(start)
		f.Serial -= times[task]
	}
	recording, f.batches = f, append(f.batches, times)
}

// Speedup is the gain on some cores if each task went to the first free one, and handing it over cost nothing.
func (f *Forecast) Speedup(cores int) float64 {
	total := f.Serial
	for _, times := range f.batches {
		busy := make([]time.Duration, cores)
		for _, t := range times {
			busy[slices.Index(busy, slices.Min(busy))] += t
		}
		total += slices.Max(busy)
	}
	return float64(f.Whole) / float64(total)
}
