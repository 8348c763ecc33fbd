package kernel

// MaxProducts is the most terms that [SumProducts] takes.
const MaxProducts = 5

// A block has this many doubles, or this many complex numbers.
const blockDoubles, blockComplexes = blockBytes / 8, blockBytes / 16

// arrays holds the kernels that run along arrays of doubles. Their callers' plain
// loops take what is less than a block, and everything in the Go set.
type arrays struct {
	combine     func(to, weights, from *float64, bytes, more, stride int)
	times       func(to, a, b *float64, bytes int)
	sumProducts [MaxProducts + 1]sumKernel // by the number of terms
	// These are passes by their radix, for runs of whole blocks and for any.
	wide, narrow [maxRadix + 1]passKernel
	mirror       mirrorKernel
}

type sumKernel func(to, signs, f0, f1, f2, f3, f4, f5, f6, f7, f8, f9 *complex128, bytes int)

// signs is i² and 1, for the two parts of a product.
var signs = complex(-1, 1)

// Combine sets to to the sum of each weight times a run of from, which it must not overlap.
// Each run starts a stride after the last.
func Combine(to, weights, from []float64, stride int) {
	combine, n := active.arrays.combine, len(to)
	if combine == nil || n < blockDoubles || len(weights) == 0 {
		clear(to)
		for k, weight := range weights {
			for i, v := range from[k*stride:][:n] {
				to[i] += weight * v
			}
		}
		return
	}
	_, _ = from[n-1], from[(len(weights)-1)*stride:][n-1]
	combine(&to[0], &weights[0], &from[0], 8*n, len(weights)-1, 8*stride)
}

// Times sets to to a·b, entry by entry. It may be either of them.
func Times(to, a, b []float64) {
	a, b = a[:len(to)], b[:len(to)]
	done := 0
	if len(to) >= blockDoubles && active.arrays.times != nil {
		active.arrays.times(&to[0], &a[0], &b[0], 8*len(to))
		done = len(to) / blockDoubles * blockDoubles
	}
	for i := done; i < len(to); i++ {
		to[i] = a[i] * b[i]
	}
}

// SumProducts sets to to factors[0]·factors[1] + factors[2]·factors[3] + ..., entry by entry. It may be one of them.
func SumProducts(to []complex128, factors ...[]complex128) {
	done := 0
	if sum := active.arrays.sumProducts[len(factors)/2]; len(to) >= blockComplexes && sum != nil {
		var f [2 * MaxProducts]*complex128
		for j, factor := range factors {
			f[j] = &factor[:len(to)][0]
		}
		sum(&to[0], &signs, f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7], f[8], f[9], 16*len(to))
		done = len(to) / blockComplexes * blockComplexes
	}
	for i := done; i < len(to); i++ {
		var sum complex128
		for j := 1; j < len(factors); j += 2 {
			sum += factors[j-1][i] * factors[j][i]
		}
		to[i] = sum
	}
}
