//go:build !unix

package kernel

func guarded[T Float](rows, columns int) (m Matrix[T], release func()) {
	return NewMatrix[T](rows, columns), func() {}
}
