package weak

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A wave is c·u^power·exp(rate·u). Powers, sines, cosines and exponentials are
// sums of waves, and so are their products and derivatives.
type wave struct {
	c, rate complex128
	power   int
}

// A curve is a real function of one field.
type curve []wave

func curveOf(name string) curve {
	return map[string]curve{
		"":    {{c: 1, power: 1}},
		"sin": {{c: -0.5i, rate: 1i}, {c: 0.5i, rate: -1i}},
		"cos": {{c: 0.5, rate: 1i}, {c: 0.5, rate: -1i}},
		"exp": {{c: 1, rate: 1}},
	}[name]
}

func (f curve) plus(w wave) curve {
	if at := slices.IndexFunc(f, func(v wave) bool { return v.rate == w.rate && v.power == w.power }); at >= 0 {
		f[at].c += w.c
	} else if w.c != 0 {
		f = append(f, w)
	}
	return f
}

func (f curve) times(g curve) (product curve) {
	for _, a := range f {
		for _, b := range g {
			product = product.plus(wave{a.c * b.c, a.rate + b.rate, a.power + b.power})
		}
	}
	return product
}

func (f curve) derivative() (slope curve) {
	for _, w := range f {
		slope = slope.plus(wave{w.c * w.rate, w.rate, w.power}).plus(wave{w.c * complex(float64(w.power), 0), w.rate, w.power - 1})
	}
	return slope
}

// integral returns a curve whose derivative is f.
func (f curve) integral() (area curve) {
	for _, w := range f {
		if w.rate == 0 {
			area = area.plus(wave{w.c / complex(float64(w.power+1), 0), 0, w.power + 1})
			continue
		}
		for c, power := w.c/w.rate, w.power; power >= 0; c, power = -c*complex(float64(power), 0)/w.rate, power-1 {
			area = area.plus(wave{c, w.rate, power})
		}
	}
	return area
}

// depth is the number of derivatives that carry noise into the curve. For one
// that is no polynomial, it leaves out the faint rest.
func (f curve) depth() (depth int) {
	for _, w := range f {
		if depth = max(depth, w.power); w.rate != 0 {
			depth = max(depth, w.power+3)
		}
	}
	return depth
}

// variances has the variance of the noise in each reading, or one for them all.
type variances []float64

func (v variances) at(i int) float64 { return v[min(i, len(v)-1)] }

// scale multiplies each of values by the curve at a reading. Given the variance of
// the readings' Gaussian noise, it takes out the bias that noise puts in: u^p becomes
// a Hermite polynomial, whose mean is the power of the true value.
func (f curve) scale(values, readings []float64, noise variances) {
	if len(f) == 1 && f[0].rate == 0 {
		if scaleByPower(values, readings, f[0].power, noise); f[0].c != 1 {
			floats.Scale(real(f[0].c), values)
		}
		return
	}
	for i, reading := range readings {
		u, v, sum := complex(reading, 0), complex(noise.at(i), 0), 0.0
		for _, w := range f {
			switch {
			case imag(w.rate) == 0:
				rate := real(w.rate)
				sum += real(w.c) * hermite(w.power, reading-rate*real(v), real(v)) * math.Exp(rate*(reading-rate*real(v)/2))
			case imag(w.rate) > 0: // and its conjugate, which a real curve has too
				sum += 2 * real(w.c*hermite(w.power, u-w.rate*v, v)*cmplx.Exp(w.rate*(u-w.rate*v/2)))
			}
		}
		values[i] *= sum
	}
}

// scaleByPower has loops of their own for the powers that a large grid spends its time on.
func scaleByPower(values, readings []float64, power int, noise variances) {
	values = values[:len(readings)]
	switch v, even := noise[0], len(noise) == 1; {
	case power == 0:
	case power == 1:
		floats.Mul(values, readings)
	case power == 2 && even:
		for i, u := range readings {
			values[i] *= u*u - v
		}
	case power == 3 && even:
		for i, u := range readings {
			values[i] *= u * (u*u - 3*v)
		}
	default:
		for i, u := range readings {
			values[i] *= hermite(power, u, noise.at(i))
		}
	}
}

func hermite[T float64 | complex128](degree int, u, variance T) T {
	var below, value, weight T = 0, 1, 0
	for range degree {
		below, value, weight = value, u*value-weight*below, weight+variance
	}
	return value
}
