package cuda

import (
	"cmp"
	"runtime"
	"unsafe"

	"github.com/deepmod-go/deepmod/internal/gpu"
)

// A stream is the driver's [gpu.Queue]. A recorded job is a CUDA graph, which costs one call however many kernels it has.
type stream struct {
	*driver
	handle   handle
	memory   address
	mirror   []float32
	programs []handle
	// failure is the first of the job that is being recorded.
	failure status
}

// The values of CU_STREAM_NON_BLOCKING and CU_STREAM_CAPTURE_MODE_RELAXED, which keep other streams' work apart.
const nonBlocking, relaxed = 1, 2

func (d *driver) NewQueue(numbers int) (gpu.Queue, error) {
	s, bytes := &stream{driver: d}, uintptr(4*numbers)
	var here *float32
	err := d.do(
		func() status { return d.newStream(&s.handle, nonBlocking) },
		func() status { return d.allocate(&s.memory, bytes) },
		func() status { return d.allocateHere(&here, bytes) },
	)
	if err != nil {
		s.Close()
		return nil, err
	}
	s.mirror = unsafe.Slice(here, numbers)
	clear(s.mirror)
	return s, nil
}

func (s *stream) Mirror() []float32 { return s.mirror }

func (s *stream) note(outcome status) { s.failure = cmp.Or(s.failure, outcome) }

func (s *stream) Record(job func()) func() error {
	s.changing.Lock()
	defer s.changing.Unlock()
	var graph, program handle
	err := s.do(
		func() status { return s.beginCapture(s.handle, relaxed) },
		func() status {
			job()
			if s.note(s.endCapture(s.handle, &graph)); graph != 0 {
				s.note(s.instantiate(&program, graph, 0))
				s.destroyGraph(graph)
			}
			if program != 0 {
				s.programs = append(s.programs, program)
			}
			return s.failure
		},
	)
	if err != nil {
		return func() error { return err }
	}
	calls := []func() status{func() status { return s.run(program, s.handle) }, func() status { return s.wait(s.handle) }}
	return func() error { return s.do(calls...) }
}

func (s *stream) Upload(from, bytes int) {
	s.note(s.upload(s.memory+address(from), &s.mirror[from/4], uintptr(bytes), s.handle))
}

func (s *stream) Download(from, bytes int) {
	s.note(s.download(&s.mirror[from/4], s.memory+address(from), uintptr(bytes), s.handle))
}

func (s *stream) Launch(kernel string, lanes int, groups [3]int, arguments ...gpu.Argument) {
	const blockThreads = 128
	for i, a := range arguments {
		if a.IsPlace() {
			arguments[i].First += int(s.memory)
		}
	}
	var function handle
	s.note(s.function(&function, s.module, kernel))
	var pinned runtime.Pinner
	defer pinned.Unpin()
	pinned.Pin(&arguments[0])
	each, parameter := blockThreads/lanes, unsafe.Pointer(&arguments[0])
	s.note(s.launch(function, uint32((groups[0]+each-1)/each), uint32(groups[1]), uint32(groups[2]), uint32(lanes), uint32(each), 1, 0, s.handle, &parameter, 0))
}

// Close goes on past a failure, as it meets for what was never made.
func (s *stream) Close() {
	s.changing.Lock()
	defer s.changing.Unlock()
	_ = s.do(func() status {
		for _, program := range s.programs {
			s.destroy(program)
		}
		s.freeHere(unsafe.SliceData(s.mirror))
		s.free(s.memory)
		return s.destroyStream(s.handle)
	})
}
