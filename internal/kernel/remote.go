package kernel

import "fmt"

// Remote returns a set for another processor, with only the kernels of a network's step.
// Each is asked for by its name in the generator.
func Remote(multiply func(name string) MultiplyKernel[float32], jet func(name string) JetKernel) *Set {
	s := &Set{isRemote: true, single: products[float32]{multiply: multiply("multiply32")}, multiplyScaled: multiply("multiplyScaled32")}
	for order := range s.sine {
		s.sine[order], s.adjoint[order] = jet(fmt.Sprint("sine", order)), jet(fmt.Sprint("adjoint", order))
	}
	return s
}

// Constants returns a copy of the table that a [JetKernel] reads.
func Constants() []float32 {
	table := constants
	return table[:]
}
