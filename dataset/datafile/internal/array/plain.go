package array

import (
	"bytes"
	"encoding/binary"
	"io"
	"unsafe"
)

// Plain is real numbers that lie in a file as they would in memory.
type Plain struct {
	File   io.ReaderAt
	Offset int64
	Type   Type
	Bytes  binary.ByteOrder
	// RecordBytes is the distance between steps along the first dimension, if other data lies between them.
	RecordBytes int
	// Packing is nil for numbers that stand as they are.
	Packing *Packing
}

// Source describes them as an array of a shape.
func (p Plain) Source(shape []int, order Order) Source {
	lengths := order.slowestFirst(shape)
	if len(lengths) == 0 {
		lengths = []int{1}
	}
	return Source{Lengths: lengths, Order: order, NewReader: func() BoxReader {
		return (&plainReader{Plain: p, strides: C.Strides(lengths)}).read
	}}
}

type plainReader struct {
	Plain
	strides []int
	bytes   []byte
	numbers []float64
	// ahead has the file's bytes from aheadAt on.
	ahead   []byte
	aheadAt int64
}

func (r *plainReader) read(into []float64, start, count []int) error {
	// One call that passes over a short gap costs less than two.
	const shortGap = 512
	outer, span := len(count), 1
	for outer > 0 && (outer > 1 || r.RecordBytes == 0) && (count[outer-1] == 1 || r.strides[outer-1]-span <= shortGap) {
		outer--
		span += (count[outer] - 1) * r.strides[outer]
	}
	each, own := Product(count[outer:]), C.Strides(count)
	for i := 0; i < len(into); i += each {
		offset := r.Offset
		for d, stride := range r.strides {
			if stride *= r.Type.Size(); d == 0 && r.RecordBytes > 0 {
				stride = r.RecordBytes
			}
			offset += int64(start[d]+i/own[d]%count[d]) * int64(stride)
		}
		run := into[i:][:each]
		if span > each {
			r.numbers = AtLeast(r.numbers, span)
			run = r.numbers
		}
		if err := r.readRun(run, offset); err != nil {
			return err
		}
		if span > each {
			Move(into[i:], run, count[outer:], own[outer:], r.strides[outer:])
		}
	}
	r.Packing.Unpack(into)
	return nil
}

func (r *plainReader) readRun(into []float64, offset int64) error {
	data, isNative := Memory(into), r.Type.isNative(r.Bytes)
	if size := len(into) * r.Type.Size(); size != len(data) { // otherwise each is decoded in its place
		r.bytes = AtLeast(r.bytes, size)
		data = r.bytes
	}
	if !r.readAt(data, offset) {
		return ErrDamaged
	}
	if !isNative {
		r.Type.DecodeInto(into, r.Bytes, data, r.Type.Size())
	}
	return nil
}

// readAt reads ahead where records are short, so that one call serves many.
func (r *plainReader) readAt(data []byte, offset int64) bool {
	const short, buffer = 1 << 10, 1 << 16
	if r.RecordBytes == 0 || r.RecordBytes > short {
		n, _ := r.File.ReadAt(data, offset)
		return n == len(data)
	}
	if offset < r.aheadAt || offset+int64(len(data)) > r.aheadAt+int64(len(r.ahead)) {
		r.ahead, r.aheadAt = AtLeast(r.ahead, buffer), offset
		n, _ := r.File.ReadAt(r.ahead, offset)
		r.ahead = r.ahead[:n]
	}
	return copy(data, r.ahead[offset-r.aheadAt:]) == len(data)
}

// Memory returns the bytes that hold some numbers, so that they can be filled without a copy.
func Memory(values []float64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 8*len(values))
}

// InMemory is a file with some content.
func InMemory(content []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
}

// Start returns up to size bytes from the start of a file.
func Start(file *io.SectionReader, size int64) ([]byte, error) {
	start := make([]byte, min(size, file.Size()))
	if n, _ := file.ReadAt(start, 0); n < len(start) {
		return nil, ErrDamaged
	}
	return start, nil
}
