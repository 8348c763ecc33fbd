package array

import (
	"encoding/binary"
	"math"

	"codeberg.org/sbinet/npyio/npy/float16"
)

// A Type is a way to store a number, by NumPy's code for it: i2, u1, f8 or c16.
type Type string

var realTypes = map[Type]struct {
	size   int
	decode func(binary.ByteOrder, []byte) float64
}{
	"b1": {1, func(_ binary.ByteOrder, b []byte) float64 { return float64(b[0]) }},
	"i1": {1, func(_ binary.ByteOrder, b []byte) float64 { return float64(int8(b[0])) }},
	"u1": {1, func(_ binary.ByteOrder, b []byte) float64 { return float64(b[0]) }},
	"i2": {2, func(o binary.ByteOrder, b []byte) float64 { return float64(int16(o.Uint16(b))) }},
	"u2": {2, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint16(b)) }},
	"i4": {4, func(o binary.ByteOrder, b []byte) float64 { return float64(int32(o.Uint32(b))) }},
	"u4": {4, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint32(b)) }},
	"i8": {8, func(o binary.ByteOrder, b []byte) float64 { return float64(int64(o.Uint64(b))) }},
	"u8": {8, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint64(b)) }},
	"f2": {2, func(o binary.ByteOrder, b []byte) float64 {
		return float64(float16.Float16Frombits(o.Uint16(b)).Float32())
	}},
	"f4": {4, func(o binary.ByteOrder, b []byte) float64 { return float64(math.Float32frombits(o.Uint32(b))) }},
	"f8": {8, func(o binary.ByteOrder, b []byte) float64 { return math.Float64frombits(o.Uint64(b)) }},
}

// complexParts has the type of each half of a complex number.
var complexParts = map[Type]Type{"c8": "f4", "c16": "f8"}

// Size is the bytes in one number, or 0 if the type is not one of numbers.
func (t Type) Size() int {
	if part, isComplex := complexParts[t]; isComplex {
		return 2 * part.Size()
	}
	return realTypes[t].size
}

// IsReal reports whether the type is one of real numbers.
func (t Type) IsReal() bool { return realTypes[t].size > 0 }

// Decode reads the whole numbers in data. The type's size must not be 0.
func (t Type) Decode(order binary.ByteOrder, data []byte) (values, imaginary []float64) {
	size := t.Size()
	every := func(part Type, offset int) []float64 {
		decoded := make([]float64, len(data)/size)
		part.DecodeInto(decoded, order, data[min(offset, len(data)):], size)
		return decoded
	}
	if part, isComplex := complexParts[t]; isComplex {
		return every(part, 0), every(part, size/2)
	}
	return every(t, 0), nil
}

// isNative reports whether the numbers are stored as a float64 is in memory.
func (t Type) isNative(order binary.ByteOrder) bool {
	return t == "f8" && order.Uint16([]byte{1, 0}) == binary.NativeEndian.Uint16([]byte{1, 0})
}

// DecodeInto reads real numbers that lie step bytes apart. The commonest types have loops with no call in them.
func (t Type) DecodeInto(values []float64, order binary.ByteOrder, data []byte, step int) {
	switch {
	case step == 8 && t.isNative(order):
		copy(Memory(values), data)
	case t == "f8" && order == binary.BigEndian:
		for i := range values {
			values[i] = math.Float64frombits(binary.BigEndian.Uint64(data[i*step : i*step+8 : i*step+8]))
		}
	case t == "f4" && order == binary.BigEndian:
		for i := range values {
			values[i] = float64(math.Float32frombits(binary.BigEndian.Uint32(data[i*step:])))
		}
	case t == "f4" && order == binary.LittleEndian:
		for i := range values {
			values[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[i*step:])))
		}
	default:
		decode := realTypes[t].decode
		for i := range values {
			values[i] = decode(order, data[i*step:])
		}
	}
}
