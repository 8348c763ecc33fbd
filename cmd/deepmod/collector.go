package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector sets how far the heap may grow before the next collection, and runs again after that.
// A large heap is a few arrays without pointers, which are quick to collect, so it need not double.
// A small one would be collected every few milliseconds.
func paceCollector(struct{}) {
	const (
		headroom     = 32 << 20
		smallestHeap = 4 << 20 // the runtime's own, at 100%
		leastPercent = 10
	)
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	size := int64(max(live[0].Value.Uint64(), smallestHeap))
	debug.SetGCPercent(max(leastPercent, int(100*headroom/size)))
	// This can run a collection late, and by then a small heap's percentage may apply to a large one.
	debug.SetMemoryLimit(2*size + 4*headroom)
	runtime.AddCleanup(new([32]byte), paceCollector, struct{}{})
}
