package training

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

func meanSquare(values []float64) float64 { return floats.Dot(values, values) / float64(len(values)) }

func fill(values []float64, x float64) {
	for i := range values {
		values[i] = x
	}
}

// gather returns the values with the given indices, sorted.
func gather(values []float64, indices []int) []float64 {
	picked := make([]float64, len(indices))
	for i, from := range indices {
		picked[i] = values[from]
	}
	slices.Sort(picked)
	return picked
}

// middle returns the median of sorted values.
func middle(sorted []float64) float64 { return sorted[(len(sorted)-1)/2]/2 + sorted[len(sorted)/2]/2 }

func magnitudes(values []float64) []float64 {
	result := make([]float64, len(values))
	for i, x := range values {
		result[i] = math.Abs(x)
	}
	return result
}

// madToSigma turns the median size of Gaussian errors into their standard deviation.
const madToSigma = 1.4826

// robustSigma estimates the standard deviation of errors from their median size.
func robustSigma(errors []float64) float64 {
	return madToSigma * middle(slices.Sorted(slices.Values(magnitudes(errors))))
}

func count(marks []bool) (marked int) {
	for _, mark := range marks {
		if mark {
			marked++
		}
	}
	return marked
}
