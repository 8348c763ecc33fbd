package kernel

import (
	"math"
	"unsafe"
)

// portable is the plain Go twin of the assembly.
var portable = func() Set {
	s := Set{
		name:           "Go",
		single:         products[float32]{multiplyGo[float32], addDotsGo[float32]},
		double:         products[float64]{multiplyGo[float64], addDotsGo[float64]},
		contract:       contractGo,
		multiplyScaled: multiplyScaledGo,
	}
	s.sine[0], s.adjoint[0] = eachPoint(0, sineValueGo), eachPoint(0, adjointValueGo)
	for order := 1; order <= MaxOrder; order++ {
		s.sine[order], s.adjoint[order] = eachPoint(order, sineSeriesGo), eachPoint(order, adjointSeriesGo)
	}
	return s
}()

// offset returns the address that lies some bytes after p.
func offset[T Float](p *T, bytes int) *T { return (*T)(unsafe.Add(unsafe.Pointer(p), bytes)) }

func multiplyGo[T Float](c, a, b *T, m, n, k, aRow, aColumn, bRow, cRow, _ int) {
	n /= sizeOf[T]()
	for i := range m {
		sums := unsafe.Slice(offset(c, i*cRow), n)
		clear(sums)
		for p := range k {
			scale := *offset(a, i*aRow+p*aColumn)
			for j, x := range unsafe.Slice(offset(b, p*bRow), n) {
				sums[j] += scale * x
			}
		}
	}
}

func multiplyScaledGo(c, a, b *float32, m, n, k, aRow, aColumn, bRow, cRow, ahead int) {
	multiplyGo(c, a, b, m, n, k, aRow, aColumn, bRow, cRow, ahead)
	for i := range m {
		for j := 0; j < n; j += 4 {
			*offset(c, i*cRow+j) *= *offset(c, ahead+i*cRow+j)
		}
	}
}

func addDotsGo[T Float](c, a, b *T, m, n, k, aRow, bRow, cRow int) {
	k /= sizeOf[T]()
	for i := range m {
		left, sums := unsafe.Slice(offset(a, i*aRow), k), unsafe.Slice(offset(c, i*cRow), n)
		for j := range sums {
			var sum T
			for p, x := range unsafe.Slice(offset(b, j*bRow), k) {
				sum += left[p] * x
			}
			sums[j] += sum
		}
	}
}

func contractGo(out *float64, a, b *float32, blocks, channels int) {
	left, right := unsafe.Slice(a, blocks*channels*Lanes), unsafe.Slice(b, blocks*channels*Lanes)
	sums := unsafe.Slice(out, blocks*Lanes)
	for point := range sums {
		var sum float32
		for channel := range channels {
			i := (point/Lanes*channels+channel)*Lanes + point%Lanes
			sum += left[i] * right[i]
		}
		sums[point] = float64(sum)
	}
}

// eachPoint makes a jet kernel of a function that changes one point's series.
func eachPoint(order int, change func(a, b []float32)) JetKernel {
	return func(a, b, _ *float32, rows, blocks, first, blockStep, rowGap int) {
		p, q := make([]float32, order+1), make([]float32, order+1)
		for block := range rows * blocks {
			for lane := range Lanes {
				value := block*blockStep + block/blocks*rowGap + 4*lane
				at := func(k int) int { return value + min(k, 1)*(first+(k-1)*blockBytes) }
				for k := range p {
					p[k], q[k] = *offset(a, at(k)), *offset(b, at(k))
				}
				change(p, q)
				for k := range p {
					*offset(a, at(k)), *offset(b, at(k)) = p[k], q[k]
				}
			}
		}
	}
}

func sineValueGo(s, z []float32) {
	sin, cos := math.Sincos(float64(z[0]))
	s[0], z[0] = float32(sin), float32(cos)
}

// sineSeriesGo finds c holding cos z_0 and then z's coefficients.
func sineSeriesGo(s, c []float32) {
	var z [MaxOrder + 1]float32
	copy(z[:], c)
	for k := 1; k < len(s); k++ {
		s[k], c[k] = 0, 0
		for j := 1; j <= k; j++ {
			slope := float32(j) / float32(k) * z[j]
			s[k] += slope * c[k-j]
			c[k] -= slope * s[k-j]
		}
	}
}

func adjointValueGo(d, c []float32) { d[0] *= c[0] }

func adjointSeriesGo(d, c []float32) {
	for j := range d {
		if j > 0 {
			d[j] *= c[0]
		}
		for k := j + 1; k < len(d); k++ {
			d[j] += d[k] * c[k-j]
		}
	}
}
