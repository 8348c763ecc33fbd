// Package cuda is an NVIDIA card, through its driver. The driver is loaded at run time, and compiles the kernels for its card.
// A program that imports this links the C library dynamically, so package gpu does not.
package cuda

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"github.com/deepmod-go/deepmod/internal/gpu"
	"github.com/deepmod-go/deepmod/internal/sharedlib"
)

type (
	// A status is CUDA's CUresult, and 0 is success.
	status int32
	// A handle is one of the driver's objects.
	handle uintptr
	// An address is one on the card.
	address uint64
)

// A driver is the first card, through CUDA's driver API of version 11.4 or later.
type driver struct {
	context, module handle
	// changing is held to free memory, which waits for the whole card, and to capture a stream, which must not meet that.
	changing sync.Mutex

	errorName      func(s status, name **byte) status
	start          func(flags uint32) status
	device         func(device *int32, ordinal int32) status
	retainContext  func(context *handle, device int32) status
	releaseContext func(device int32) status
	setContext     func(context handle) status
	loadModule     func(module *handle, text string) status
	function       func(function *handle, module handle, name string) status

	allocate     func(first *address, bytes uintptr) status
	allocateHere func(first **float32, bytes uintptr) status
	free         func(first address) status
	freeHere     func(first *float32) status

	newStream     func(stream *handle, flags uint32) status
	destroyStream func(stream handle) status
	wait          func(stream handle) status
	upload        func(to address, from *float32, bytes uintptr, stream handle) status
	download      func(to *float32, from address, bytes uintptr, stream handle) status
	launch        func(function handle, gridX, gridY, gridZ, blockX, blockY, blockZ, shared uint32, stream handle, parameters *unsafe.Pointer, extra uintptr) status

	beginCapture func(stream handle, mode int32) status
	endCapture   func(stream handle, graph *handle) status
	instantiate  func(program *handle, graph handle, flags uint64) status
	destroyGraph func(graph handle) status
	run          func(program, stream handle) status
	destroy      func(program handle) status
}

func (d *driver) symbols() map[string]any {
	return map[string]any{
		"cuGetErrorName": &d.errorName, "cuInit": &d.start, "cuDeviceGet": &d.device,
		"cuDevicePrimaryCtxRetain": &d.retainContext, "cuDevicePrimaryCtxRelease_v2": &d.releaseContext, "cuCtxSetCurrent": &d.setContext,
		"cuModuleLoadData": &d.loadModule, "cuModuleGetFunction": &d.function,
		"cuMemAlloc_v2": &d.allocate, "cuMemAllocHost_v2": &d.allocateHere, "cuMemFree_v2": &d.free, "cuMemFreeHost": &d.freeHere,
		"cuStreamCreate": &d.newStream, "cuStreamDestroy_v2": &d.destroyStream, "cuStreamSynchronize": &d.wait,
		"cuMemcpyHtoDAsync_v2": &d.upload, "cuMemcpyDtoHAsync_v2": &d.download, "cuLaunchKernel": &d.launch,
		"cuStreamBeginCapture_v2": &d.beginCapture, "cuStreamEndCapture": &d.endCapture,
		"cuGraphInstantiateWithFlags": &d.instantiate, "cuGraphDestroy": &d.destroyGraph,
		"cuGraphLaunch": &d.run, "cuGraphExecDestroy": &d.destroy,
	}
}

// Load returns a card that is ready for work, and stays so until the program ends.
func Load() (gpu.Card, error) {
	if runtime.GOOS != "linux" || !gpu.Suits() {
		return nil, errors.New("a GPU needs Linux, and the kernels for AVX2 or AVX-512")
	}
	lookUp, err := sharedlib.Open("libcuda.so.1")
	if err != nil {
		return nil, fmt.Errorf("NVIDIA's driver cannot be loaded: %w", err)
	}
	d := new(driver)
	for symbol, function := range d.symbols() {
		found, err := lookUp(symbol)
		if err != nil {
			return nil, fmt.Errorf("NVIDIA's driver is too old: %w", err)
		}
		sharedlib.Bind(function, found)
	}
	var device int32
	err = d.inTurn(
		func() status { return d.start(0) },
		func() status { return d.device(&device, 0) },
		func() status { return d.retainContext(&d.context, device) },
	)
	if err != nil {
		return nil, err
	}
	if err := d.do(func() status { return d.loadModule(&d.module, gpu.Kernels) }); err != nil { // as on an old card
		d.releaseContext(device)
		return nil, err
	}
	return d, nil
}

// do is inTurn for calls that need the context, which belongs to a thread.
func (d *driver) do(calls ...func() status) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := d.explain(d.setContext(d.context)); err != nil {
		return err
	}
	return d.inTurn(calls...)
}

// inTurn makes calls until one fails.
func (d *driver) inTurn(calls ...func() status) error {
	for _, call := range calls {
		if err := d.explain(call()); err != nil {
			return err
		}
	}
	return nil
}

func (d *driver) explain(s status) error {
	if s == 0 {
		return nil
	}
	var name []byte
	var start *byte
	for d.errorName(s, &start); start != nil && *start != 0; start = (*byte)(unsafe.Add(unsafe.Pointer(start), 1)) {
		name = append(name, *start)
	}
	return fmt.Errorf("NVIDIA's driver reports error %d, %s", s, name)
}
