package configs

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/deepmod-go/deepmod/equation"
)

// A record is frames of one field over a period, with its derivatives in space.
type record struct {
	points      int
	length      float64
	derivatives [libraryOrder + 1][]float64
	// tail is the largest amplitude in the top half of any frame's modes.
	tail float64
}

func newRecord(values []float64, points int, length float64) *record {
	r := &record{points: points, length: length}
	r.derivatives[0] = values
	fft := fourier.NewFFT(points)
	modes, derivative := make([]complex128, points/2+1), make([]float64, points)
	for frame := range slices.Chunk(values, points) {
		fft.Coefficients(modes, frame)
		for j := range modes {
			modes[j] *= complex(1/float64(points), 0)
			if j > points/4 {
				r.tail = max(r.tail, 2*math.Hypot(real(modes[j]), imag(modes[j])))
			}
		}
		for order := 1; order <= libraryOrder; order++ {
			for j := range modes {
				modes[j] *= complex(0, 2*math.Pi*float64(j)/length)
			}
			r.derivatives[order] = append(r.derivatives[order], fft.Sequence(derivative, modes)...)
		}
	}
	return r
}

func (r *record) spread() float64 { return stat.PopStdDev(r.derivatives[0], nil) }

// evaluate returns the sum of terms at every point.
func (r *record) evaluate(terms ...equation.Summand) []float64 {
	sum := equation.Sum(terms, nil)
	var inputs [][]float64
	for _, v := range sum.Variables() {
		inputs = append(inputs, r.derivatives[len(v.Derivative.Along)])
	}
	values := make([]float64, len(r.derivatives[0]))
	sum.Evaluator().Eval(values, inputs)
	return values
}

func rms(values []float64) float64 {
	return floats.Norm(values, 2) / math.Sqrt(float64(len(values)))
}
