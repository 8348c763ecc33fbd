package autodiff

import (
	"slices"

	"github.com/deepmod-go/deepmod/internal/kernel"
)

// partialSums has a gradient for each tile, so that the order of their sum does not depend on the workers.
type partialSums struct {
	// factors is one row, with an entry for each row of parts.
	parts, factors matrix
}

// resize makes room for some parts. Their factors start as ones.
func (s *partialSums) resize(parts, size int) {
	if s.parts.Rows != parts || s.parts.Columns != size {
		s.parts, s.factors = s.parts.Reshaped(parts, size), s.factors.Reshaped(1, parts)
		copy(s.factors.Row(0), slices.Repeat([]float32{1}, parts))
	}
}

func (s *partialSums) cleared(part int) []float32 {
	clear(s.parts.Row(part))
	return s.parts.Row(part)
}

func (s *partialSums) sum(kernels *kernel.Set, total []float32) {
	if s.parts.Rows == 0 {
		clear(total)
		return
	}
	kernels.Multiply(matrix{Rows: 1, Columns: len(total), Stride: len(total), Data: total}, s.factors, s.parts)
}
