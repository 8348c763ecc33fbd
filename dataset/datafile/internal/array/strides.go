package array

// Gather lists in C order the elements of an array of the given shape, where a
// step along dimension d moves strides[d] through values. That transposes an
// array and, with strides of zero, repeats it.
func Gather(values []float64, shape, strides []int) []float64 {
	gathered := make([]float64, 0, product(shape))
	var walk func(dimension, at int)
	walk = func(dimension, at int) {
		for i := range shape[dimension] {
			if next := at + i*strides[dimension]; dimension == len(shape)-1 {
				gathered = append(gathered, values[next])
			} else {
				walk(dimension+1, next)
			}
		}
	}
	walk(0, 0)
	return gathered
}

func fortranStrides(shape []int) []int {
	strides := make([]int, len(shape))
	for d := range shape {
		strides[d] = product(shape[:d])
	}
	return strides
}

func product(lengths []int) int {
	total := 1
	for _, length := range lengths {
		total *= length
	}
	return total
}
