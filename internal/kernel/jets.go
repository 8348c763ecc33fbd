package kernel

const (
	// Lanes is the number of points in a block.
	Lanes = 16
	// MaxOrder is the highest order of a series.
	MaxOrder = 8
)

// The functions here take jets as matrices with a row for each neuron. A row is
// a run of blocks, and a block holds [Lanes] points, one channel after another.
// Channel 0 is the value. Then come the Taylor coefficients 1 to orders[0] of
// the first series, those of the second series, and so on.

// Sine sets sin to the jets of sin z, and replaces z with the jets of cos z.
func (s *Set) Sine(sin, z Matrix[float32], orders []int) { s.eachSeries(&s.sine, sin, z, orders) }

// SineAdjoint sets dz to the adjoint of z, where a·b is that of sin z. cos is what [Set.Sine] left in z.
func (s *Set) SineAdjoint(dz, a, b, cos Matrix[float32], orders []int) {
	if len(orders) > 0 {
		s.Multiply(dz, a, b, cos)
		s.eachSeries(&s.adjoint, dz, cos, orders)
		return
	}
	// Values alone take their cosine while the product is still in registers.
	mustMatch(dz, cos, Lanes)
	s.multiplyScaled.run(dz, a, b, a.Rows, a.Columns, a.Stride, 1, []Matrix[float32]{cos})
}

// mustMatch checks that two matrices have one layout, of whole blocks.
func mustMatch(a, b Matrix[float32], block int) {
	if a.Rows != b.Rows || a.Columns != b.Columns || a.Stride != b.Stride || a.Columns%block != 0 {
		panic("kernel: shapes do not match")
	}
}

func (s *Set) eachSeries(kernels *[MaxOrder + 1]JetKernel, a, b Matrix[float32], orders []int) {
	block := Lanes
	for _, order := range orders {
		block += order * Lanes
	}
	mustMatch(a, b, block)
	// A few rows at a time, so that each series finds the values in the first-level cache.
	rows := max(1, 4096/a.Columns)
	if s.isRemote {
		rows = a.Rows
	}
	for from := 0; from < a.Rows; from += rows {
		to := min(from+rows, a.Rows)
		p, q := a.RowRange(from, to).base(a.Columns), b.RowRange(from, to).base(a.Columns)
		run := func(order, first int) {
			kernels[order](p, q, &constants[0], to-from, a.Columns/block, first*blockBytes, 4*block, 4*(a.Stride-a.Columns))
		}
		run(0, 0)
		first := 1
		for _, order := range orders {
			if order > 0 {
				run(order, first)
			}
			first += order
		}
	}
}

// Contract sets out, for each point in two rows of jets, to the sum over the
// channels of a·b.
func Contract(out []float64, a, b []float32, channels int) {
	blocks := len(a) / (channels * Lanes)
	_, _ = out[blocks*Lanes-1], b[len(a)-1]
	active.contract(&out[0], &a[0], &b[0], blocks, channels)
}
