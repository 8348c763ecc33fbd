package kernel

import "math/cmplx"

// maxRadix is the highest that has a vector kernel.
const maxRadix = 5

type (
	passKernel   func(to, from *complex128, roots, twiddles *float64, groups, run, gap int)
	mirrorKernel func(toRising, toFalling, fromRising, fromFalling, factors *complex128, turns *float64, waves, lines, toLine, fromLine, toRise, toFall, fromRise, fromFall int)
)

// A Root is a complex number, laid out to multiply vectors by.
type Root [4]float64

// NewRoot returns cos + i·sin.
func NewRoot(cos, sin float64) Root { return Root{cos, cos, -sin, sin} }

func (r *Root) value() complex128 { return complex(r[0], r[3]) }

// Butterflies does one pass of Stockham's Fourier transform. roots are the powers of a root of
// unity, as many as the radix. from is [radix][groups][run], and to, which must not overlap it, is
// [groups][radix][run]. With twiddles as [groups][radix-1], and a twiddle of 1 for k = 0,
//
//	to[g][k] = twiddles[g][k-1] · Σ roots[jk mod radix] · from[j][g].
func Butterflies(to, from []complex128, roots, twiddles []Root, run int) {
	radix := len(roots)
	groups := len(twiddles) / (radix - 1)
	gap := groups * run
	to, from = to[:radix*gap], from[:radix*gap]
	passes := &active.arrays.narrow
	if run%blockComplexes == 0 {
		passes = &active.arrays.wide
	}
	if radix > maxRadix || passes[radix] == nil {
		butterfliesGo(to, from, roots, twiddles, run)
		return
	}
	passes[radix](&to[0], &from[0], &roots[0][0], &twiddles[0][0], groups, 16*run, 16*gap)
}

// butterfliesGo makes outputs k and -k together, from the sums and the differences of inputs j and -j.
func butterfliesGo(to, from []complex128, roots, twiddles []Root, run int) {
	radix := len(roots)
	gap := len(from) / radix
	for g := range gap / run {
		for k := 0; 2*k <= radix; k++ {
			first, opposite := (g*radix+k)*run, (g*radix+(radix-k)%radix)*run
			twiddle, other := 1+0i, 1+0i
			if k > 0 {
				twiddle, other = twiddles[g*(radix-1)+k-1].value(), twiddles[(g+1)*(radix-1)-k].value()
			}
			for i := range run {
				even, odd := foldedSums(from[g*run+i:], gap, roots, k)
				to[first+i], to[opposite+i] = twiddle*(even+odd), other*(even-odd)
			}
		}
	}
}

// foldedSums returns the parts of output k that come from the roots' cosines and from their sines.
func foldedSums(inputs []complex128, gap int, roots []Root, k int) (even, odd complex128) {
	even = inputs[0]
	for low, high, power := gap, (len(roots)-1)*gap, k; low <= high; low, high = low+gap, high-gap {
		a, b, root := inputs[low], inputs[high], &roots[power]
		if low == high {
			b = 0
		}
		even += complex(root[0]*real(a+b), root[1]*imag(a+b))
		odd += complex(root[2]*imag(a-b), root[3]*real(a-b))
		if power += k; power >= len(roots) {
			power -= len(roots)
		}
	}
	return even, odd
}

// Lines is a view of some complex lines: entry k of a line is Data[line·Line + k·Wave]. Neither stride is negative.
type Lines struct {
	Data       []complex128
	Line, Wave int
}

// A Mirror mixes each entry of a line with its opposite, which a real transform does to that of its pairs of values.
type Mirror struct {
	// Turns has an entry for each k from 1 to half of the lines' Length.
	Turns  []Root
	Length int
	// factors conjugate and scale a number, part by part.
	factors [2]complex128
}

// NewMirror returns one that needs only its turns.
func NewMirror(length int, scale float64) *Mirror {
	return &Mirror{Turns: make([]Root, length/2), Length: length, factors: [2]complex128{1 - 1i, complex(scale, scale)}}
}

// Apply sets all but the first entry of some lines, which must not overlap those that it reads. With
// a = from[k] and b = conj(from[-k]), to[k] is scale·(a+b) + turn·(a-b), and conj(to[-k]) is their difference.
func (m *Mirror) Apply(to, from Lines, lines int) {
	last, waves := m.Length-1, m.Length/2
	if waves == 0 {
		return
	}
	if mirror := active.arrays.mirror; mirror != nil {
		_, _, _ = to.Data[(lines-1)*to.Line+last*to.Wave], from.Data[(lines-1)*from.Line+last*from.Wave], m.Turns[waves-1]
		toBack, fromBack := lines*to.Line, lines*from.Line
		mirror(&to.Data[to.Wave], &to.Data[last*to.Wave], &from.Data[from.Wave], &from.Data[last*from.Wave], &m.factors[0], &m.Turns[0][0],
			waves, lines, 16*to.Line, 16*from.Line, 16*(to.Wave-toBack), -16*(to.Wave+toBack), 16*(from.Wave-fromBack), -16*(from.Wave+fromBack))
		return
	}
	for k := 1; k <= waves; k++ {
		for line := range lines {
			a, b := from.Data[line*from.Line+k*from.Wave], cmplx.Conj(from.Data[line*from.Line+(m.Length-k)*from.Wave])
			even, odd := complex(real(m.factors[1]), 0)*(a+b), m.Turns[k-1].value()*(a-b)
			to.Data[line*to.Line+k*to.Wave], to.Data[line*to.Line+(m.Length-k)*to.Wave] = even+odd, cmplx.Conj(even-odd)
		}
	}
}
