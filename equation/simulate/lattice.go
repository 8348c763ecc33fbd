package simulate

import (
	"iter"
	"math"
	"math/cmplx"
	"slices"

	"github.com/deepmod-go/deepmod/internal/fourier"
)

// A lattice is n[a] evenly spaced points over the period of each axis a of
// space, and the Fourier modes that they carry. Every n is even.
//
// A spectrum lists the coefficients of a real field, with the last axis
// changing fastest. That axis has the wavenumbers from 0 to below n/2, the
// negative ones being conjugates. Each other axis has 0 to n/2 and then -n/2+1
// to -1, where the mode n/2, whose slope is undefined, is always zero.
type lattice struct {
	space Grid
	n     []int
}

func (l lattice) last() int { return len(l.n) - 1 }

// size counts the points.
func (l lattice) size() int {
	size := 1
	for _, n := range l.n {
		size *= n
	}
	return size
}

// modes counts the entries of a spectrum.
func (l lattice) modes() int { return l.size() / 2 }

// extent counts the entries of a spectrum along one axis.
func (l lattice) extent(a int) int {
	if a == l.last() {
		return l.n[a] / 2
	}
	return l.n[a]
}

// stride is the distance in a spectrum between neighbours along an axis.
func (l lattice) stride(a int) int {
	stride := 1
	for b := a + 1; b < len(l.n); b++ {
		stride *= l.extent(b)
	}
	return stride
}

// wavenumber counts the waves to a period of entry i along an axis of n points.
func wavenumber(i, n int) int {
	if i > n/2 {
		return i - n
	}
	return i
}

// waves yields the index and the wavenumbers of each mode that is in use.
// It reuses the slice.
func (l lattice) waves() iter.Seq2[int, []int] {
	return func(yield func(int, []int) bool) {
		wave, entry := make([]int, len(l.n)), make([]int, len(l.n))
		last, length := l.last(), l.extent(l.last())
		for line := 0; line < l.modes(); line += length {
			used := true
			for a, n := range l.n[:last] {
				wave[a], used = wavenumber(entry[a], n), used && entry[a] != n/2
			}
			for k := 0; used && k < length; k++ {
				if wave[last] = k; !yield(line+k, wave) {
					return
				}
			}
			for a := last - 1; a >= 0; a-- {
				if entry[a] = (entry[a] + 1) % l.n[a]; entry[a] > 0 {
					break
				}
			}
		}
	}
}

// index finds a mode in a spectrum, and reports whether the lattice carries it.
func (l lattice) index(wave []int) (int, bool) {
	j := 0
	for a, k := range wave {
		if max(k, -k) >= l.n[a]/2 {
			return 0, false
		}
		j = j*l.extent(a) + (k+l.n[a])%l.n[a]
	}
	return j, true
}

// adopt returns spectra of another lattice, laid end to end, with the modes of this one.
func (l lattice) adopt(spectra []complex128, from lattice) []complex128 {
	modes, oldModes := l.modes(), from.modes()
	count := len(spectra) / oldModes
	adopted := fourier.Make(count * modes)
	for j, wave := range l.waves() {
		if old, ok := from.index(wave); ok {
			for s := range count {
				adopted[s*modes+j] = spectra[s*oldModes+old]
			}
		}
	}
	return adopted
}

// conjugates pairs the modes that a spectrum holds twice, as k and -k.
func (l lattice) conjugates() [][2]int {
	var pairs [][2]int
	opposite := make([]int, len(l.n))
	for j, wave := range l.waves() {
		if wave[l.last()] != 0 {
			continue
		}
		for a, k := range wave {
			opposite[a] = -k
		}
		if mirror, _ := l.index(opposite); mirror >= j {
			pairs = append(pairs, [2]int{j, mirror})
		}
	}
	return pairs
}

// makeReal removes the imaginary part that rounding gives a field. No nonlinear
// term sees that part, so nothing else would stop a linear one from growing it.
func makeReal(spectrum []complex128, conjugates [][2]int) {
	for _, pair := range conjugates {
		mean := (spectrum[pair[0]] + cmplx.Conj(spectrum[pair[1]])) * 0.5
		spectrum[pair[0]], spectrum[pair[1]] = mean, cmplx.Conj(mean)
	}
}

// tail is the norm of the modes with a wavenumber of at least k along axis a.
func (l lattice) tail(spectrum []complex128, a, k int) float64 {
	stride, end := l.stride(a), min(l.extent(a), l.n[a]-k+1)
	tail := 0.0
	for block := range slices.Chunk(spectrum, l.extent(a)*stride) {
		tail = math.Hypot(tail, norm(block[k*stride:end*stride]))
	}
	return tail
}

// points returns, for each axis, its value at every point, in the transform's order. They begin at the
// axis's start, and wrap around to stay in the period that is centred on the
// axis, so that a pulse has room on both sides of the part that is observed.
func (l lattice) points() [][]float64 {
	columns := combinations(l.n, func(a, i int) float64 {
		axis := l.space[a]
		x := axis.From + axis.Period*float64(i)/float64(l.n[a])
		if x > (axis.From+axis.To+axis.Period)/2 {
			return x - axis.Period
		}
		return x
	})
	for a, column := range columns {
		columns[a] = fourier.Arrange(column, l.n[l.last()])
	}
	return columns
}

// symbol returns what multiplies each mode in factor times a derivative, which
// has the given order along each axis.
func (l lattice) symbol(orders []int, factor float64) []complex128 {
	symbol := fourier.Make(l.modes())
	for j, wave := range l.waves() {
		symbol[j] = complex(factor, 0)
		for a, order := range orders {
			for range order {
				symbol[j] *= l.slope(a, wave[a])
			}
		}
	}
	return symbol
}

// slope is ik for a mode with the given number of waves along axis a.
func (l lattice) slope(a, waves int) complex128 {
	return complex(0, 2*math.Pi*float64(waves)/l.space[a].Period)
}

// invertLaplacian divides a symbol by the Laplacian's, and drops the mean.
func (l lattice) invertLaplacian(symbol []complex128) {
	for j, wave := range l.waves() {
		var laplacian complex128
		for a, k := range wave {
			laplacian += l.slope(a, k) * l.slope(a, k)
		}
		symbol[j] /= laplacian
	}
	symbol[0] = 0
}
