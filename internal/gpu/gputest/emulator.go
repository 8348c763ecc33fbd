// Package gputest has a card for tests, which interprets the kernels' PTX on the processor.
package gputest

import (
	"github.com/deepmod-go/deepmod/internal/gpu"
)

// An Emulator is a [gpu.Card] that knows only the instructions in [gpu.Kernels].
// It runs each group's threads in step, and panics at a place outside its memory.
type Emulator struct {
	// BeforeReplay, if set, sees the card's memory, and can fail.
	BeforeReplay func(memory []float32) error
}

// NewQueue never fails.
func (e *Emulator) NewQueue(numbers int) (gpu.Queue, error) {
	return &queue{Emulator: e, mirror: make([]float32, numbers), memory: make([]float32, numbers)}, nil
}

type queue struct {
	*Emulator
	mirror, memory []float32
	work           []func()
}

func (q *queue) Mirror() []float32 { return q.mirror }
func (q *queue) Close()            { q.memory = nil }

func (q *queue) Record(job func()) func() error {
	q.work = nil
	job()
	work := q.work
	return func() error {
		if q.BeforeReplay != nil {
			if err := q.BeforeReplay(q.memory); err != nil {
				return err
			}
		}
		for _, do := range work {
			do()
		}
		return nil
	}
}

func (q *queue) Upload(from, bytes int) {
	q.work = append(q.work, func() { copy(q.memory[from/4:][:bytes/4], q.mirror[from/4:]) })
}

func (q *queue) Download(from, bytes int) {
	q.work = append(q.work, func() { copy(q.mirror[from/4:][:bytes/4], q.memory[from/4:]) })
}

func (q *queue) Launch(kernel string, lanes int, groups [3]int, arguments ...gpu.Argument) {
	g := group{program: programs()[kernel], lanes: lanes, memory: q.memory}
	for _, a := range arguments {
		g.arguments = append(g.arguments, a.First, a.Steps[0], a.Steps[1], a.Steps[2], a.Most)
	}
	q.work = append(q.work, func() {
		across := groups[0] + 1 // a card runs some spare groups too
		for i := range across * groups[1] * groups[2] {
			g.run(i%across, i/across%groups[1], i/across/groups[1])
		}
	})
}
