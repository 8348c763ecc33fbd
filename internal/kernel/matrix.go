package kernel

import (
	"unsafe"

	"github.com/deepmod-go/deepmod/internal/memory"
)

// Float is a type that the matrix kernels work on.
type Float interface{ float32 | float64 }

// blockBytes is the widest vector and a cache line. Rows are padded to it.
const blockBytes = 64

// A Matrix is a view of numbers stored by rows.
type Matrix[T Float] struct {
	Rows, Columns, Stride int
	Data                  []T
}

func sizeOf[T Float]() int { return int(unsafe.Sizeof(T(0))) }

// Padded rounds a count of numbers up to whole blocks.
func Padded[T Float](n int) int {
	lanes := blockBytes / sizeOf[T]()
	return (n + lanes - 1) / lanes * lanes
}

// Aligned returns n zeros that start on a block's boundary.
func Aligned[T Float](n int) []T {
	data := memory.Make[T](n + blockBytes/sizeOf[T]())
	skip := int(-uintptr(unsafe.Pointer(&data[0]))%blockBytes) / sizeOf[T]()
	return data[skip : skip+n : skip+n]
}

// NewMatrix returns a matrix of zeros, with aligned and padded rows.
func NewMatrix[T Float](rows, columns int) Matrix[T] {
	return Matrix[T]{}.Reshaped(rows, columns)
}

// Stride returns the distance between the rows of a new matrix.
func Stride[T Float](columns int) int {
	stride := Padded[T](columns)
	// With an even stride, long rows would crowd into a few of the cache's sets.
	if blocks := stride * sizeOf[T]() / blockBytes; blocks >= 8 && blocks%2 == 0 {
		return Padded[T](stride + 1)
	}
	return stride
}

// Reshaped returns a matrix laid out as [NewMatrix] does, in m's memory if
// that is large enough. Its contents are then whatever was there.
func (m Matrix[T]) Reshaped(rows, columns int) Matrix[T] {
	stride := Stride[T](columns)
	if cap(m.Data) < rows*stride {
		m.Data = Aligned[T](rows * stride)
	}
	return Matrix[T]{rows, columns, stride, m.Data[:rows*stride]}
}

// Row returns row i, without its padding.
func (m Matrix[T]) Row(i int) []T { return m.Data[i*m.Stride:][:m.Columns] }

// RowRange returns a view of the rows from up to, but not including, to.
func (m Matrix[T]) RowRange(from, to int) Matrix[T] {
	return Matrix[T]{to - from, m.Columns, m.Stride, m.Data[min(from*m.Stride, len(m.Data)):]}
}

// ColumnRange returns a view of the columns from up to, but not including, to.
func (m Matrix[T]) ColumnRange(from, to int) Matrix[T] {
	return Matrix[T]{m.Rows, to - from, m.Stride, m.Data[min(from, len(m.Data)):]}
}

// Clear sets every entry, and the padding, to zero.
func (m Matrix[T]) Clear() {
	for i := range m.Rows {
		clear(m.Data[i*m.Stride:][:min(Padded[T](m.Columns), m.Stride)])
	}
}

// base returns the first entry's address, having checked that width numbers
// can be reached in every row.
func (m Matrix[T]) base(width int) *T {
	_ = m.Data[(m.Rows-1)*m.Stride+width-1]
	return &m.Data[0]
}
