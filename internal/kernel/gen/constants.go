package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// constants gathers the numbers that the kernels read from memory. Each is
// stored four times, so that NEON fills a vector with a plain load.
type constants struct{ values []float32 }

func (c *constants) offset(x float64) int {
	if !slices.Contains(c.values, float32(x)) {
		c.values = append(c.values, float32(x))
	}
	return 16 * slices.Index(c.values, float32(x))
}

func (c *constants) source() string {
	var text strings.Builder
	for _, x := range c.values {
		fmt.Fprintf(&text, "%[1]v, %[1]v, %[1]v, %[1]v,\n", x)
	}
	return "var constants = [...]float32{\n" + text.String() + "}\n"
}

// evenFit returns the polynomial in x², lowest power first, that matches f at
// Chebyshev's points. It is close to the best one for |x| ≤ π/2.
func evenFit(degree int, f func(x float64) float64) []float64 {
	nodes, differences := make([]float64, degree+1), make([]float64, degree+1)
	for i := range nodes {
		nodes[i] = math.Pi * math.Pi / 8 * (1 + math.Cos(math.Pi*(float64(i)+0.5)/float64(degree+1)))
		differences[i] = f(math.Sqrt(nodes[i]))
	}
	for level := 1; level <= degree; level++ {
		for i := degree; i >= level; i-- {
			differences[i] = (differences[i] - differences[i-1]) / (nodes[i] - nodes[i-level])
		}
	}
	// Expand Newton's form from the inside out.
	for level := degree - 1; level >= 0; level-- {
		for i := level; i < degree; i++ {
			differences[i] -= nodes[level] * differences[i+1]
		}
	}
	return differences
}
