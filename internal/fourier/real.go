package fourier

import (
	"math"
	"slices"
	"unsafe"

	"github.com/deepmod-go/deepmod/internal/kernel"
)

// NewReal returns the transform of a real array with some points along each axis, an even number along the last.
//
// The values are taken in [Pairs], in the order that [Arrange] gives. A spectrum is as long, and
// has the last axis changing fastest, with the wavenumbers from 0 to below half of its points.
func NewReal(direction Direction, points ...int) *Transform {
	half, lines := points[len(points)-1]/2, 1
	for _, n := range points[:len(points)-1] {
		lines *= n
	}
	passes, width := along(direction, half, lines), lines*half
	var leading []pass
	for _, n := range points[:len(points)-1] {
		width /= n
		leading = append(leading, along(direction, n, width)...)
	}
	if direction == Analysis {
		return &Transform{slices.Concat(passes, []pass{mirror(direction, half, lines)}, leading), Make(lines * half)}
	}
	return &Transform{slices.Concat(leading, []pass{mirror(direction, half, lines)}, passes), Make(lines * half)}
}

// mirror goes between the transforms of lines' pairs, which lie side by side, and the lines' own spectra, which lie end to end.
func mirror(direction Direction, half, lines int) pass {
	const band = 4 // lines, which is a cache line of each row of pairs
	scale, in, out := 0.5, kernel.Lines{Line: 1, Wave: lines}, kernel.Lines{Line: half, Wave: 1}
	if direction == Synthesis {
		scale, in, out = 1, out, in
	}
	m := kernel.NewMirror(half, scale)
	for k := range m.Turns {
		sin, cos := math.Sincos(math.Pi * float64(k+1) / float64(half))
		m.Turns[k] = kernel.NewRoot(-scale*sin, scale*float64(direction)*cos)
	}
	return func(to, from []complex128) {
		for first := 0; first < lines; first += band {
			in.Data, out.Data = from[first*in.Line:], to[first*out.Line:]
			count := min(band, lines-first)
			m.Apply(out, in, count)
			for line := range count {
				if mean := in.Data[line*in.Line]; direction == Analysis {
					out.Data[line*out.Line] = complex(real(mean)+imag(mean), 0)
				} else {
					out.Data[line*out.Line] = complex(real(mean), real(mean))
				}
			}
		}
	}
}

// Arrange takes values with the last axis, of n points, changing fastest. It returns them
// in a real transform's order: every line's first two, then every line's next two, and so on.
func Arrange(values []float64, n int) []float64 {
	arranged := make([]float64, 0, len(values))
	for first := 0; first < n; first += 2 {
		for at := first; at < len(values); at += n {
			arranged = append(arranged, values[at], values[at+1])
		}
	}
	return arranged
}

// Pairs views each two values as a complex number.
func Pairs(values []float64) []complex128 {
	return unsafe.Slice((*complex128)(unsafe.Pointer(unsafe.SliceData(values))), len(values)/2)
}

// Make returns n zeros, aligned for the kernels.
func Make(n int) []complex128 { return Pairs(kernel.Aligned[float64](2 * n)) }
