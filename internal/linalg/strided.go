package linalg

import "gonum.org/v1/gonum/floats"

// AddEvery adds factor times some values to every step-th entry of to.
func AddEvery(to []float64, step int, factor float64, values []float64) {
	switch {
	case factor == 0:
	case step == 1:
		floats.AddScaled(to[:len(values)], factor, values)
	default:
		for i, value := range values {
			to[i*step] += factor * value
		}
	}
}

// DotEvery returns the dot product of some values with every step-th entry of from.
func DotEvery(from []float64, step int, values []float64) (sum float64) {
	if step == 1 {
		return floats.Dot(from[:len(values)], values)
	}
	for i, value := range values {
		sum += from[i*step] * value
	}
	return sum
}
