package datafile

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/deepmod-go/deepmod/internal/fault"
)

// The numbers of MathWorks' "MAT-File Format", for Level 5.
const (
	matHeaderBytes = 128
	miMatrix       = 14
	miCompressed   = 15
	// The classes from mxDouble to mxUint64 are the plain arrays of numbers.
	mxDouble, mxUint64 = 6, 15
	complexFlag        = 0x800
)

var errDamagedMAT = errors.New("the file is damaged or cut short")

// A matVariable is an array of numbers, or else has the reason why it cannot be used.
type matVariable struct {
	name string
	array
	unusable error
}

// parseMAT lists the variables of a MAT file of version 5 to 7.
func parseMAT(path string, content []byte) ([]matVariable, error) {
	var order binary.ByteOrder
	if len(content) >= matHeaderBytes {
		order = map[string]binary.ByteOrder{"IM": binary.LittleEndian, "MI": binary.BigEndian}[string(content[126:128])]
	}
	if order == nil || order.Uint16(content[124:]) != 0x100 {
		return nil, fault.Input("%s is not a MAT file of version 5 to 7; in MATLAB, save it with -v7", path)
	}
	var variables []matVariable
	file, budget := matReader{order, content[matHeaderBytes:]}, &matBudget{maxFileBytes, maxNumbers}
	for len(file.rest) > 0 {
		offset := len(content) - len(file.rest)
		v, err := file.variable(budget)
		if err != nil {
			return nil, fault.Input("%s: the variable at byte %d: %w", path, offset, err)
		}
		if v.name != "" { // one with no name holds MATLAB's own records
			variables = append(variables, v)
		}
	}
	return variables, nil
}

// A matBudget is what the variables of one file may still unpack to.
type matBudget struct{ bytes, numbers int }

type matReader struct {
	order binary.ByteOrder
	rest  []byte
}

// element reads a tag and its data, and passes over the padding.
func (r *matReader) element() (kind uint32, data []byte, err error) {
	if len(r.rest) < 8 {
		return 0, nil, errDamagedMAT
	}
	kind = r.order.Uint32(r.rest)
	if size := kind >> 16; size > 4 {
		return 0, nil, errDamagedMAT
	} else if size > 0 { // a small element has its size and its data inside the tag
		data, r.rest = r.rest[4:4+size], r.rest[8:]
		return kind & 0xffff, data, nil
	}
	size := int64(r.order.Uint32(r.rest[4:]))
	if size > int64(len(r.rest)-8) {
		return 0, nil, errDamagedMAT
	}
	data = r.rest[8 : 8+size]
	if kind != miCompressed {
		size = (size + 7) / 8 * 8
	}
	r.rest = r.rest[min(8+size, int64(len(r.rest))):]
	return kind, data, nil
}

func (r *matReader) variable(budget *matBudget) (matVariable, error) {
	kind, data, err := r.element()
	if err == nil && kind == miCompressed {
		if data, err = r.inflate(data, budget); err == nil {
			kind, data, err = (&matReader{r.order, data}).element()
		}
	}
	switch {
	case err != nil:
		return matVariable{}, err
	case kind != miMatrix:
		return matVariable{}, errDamagedMAT
	}
	return (&matReader{r.order, data}).matrix(budget)
}

// inflate unpacks one element, whose own tag says how large it is.
func (r *matReader) inflate(packed []byte, budget *matBudget) ([]byte, error) {
	var unpacked bytes.Buffer
	stream, err := zlib.NewReader(bytes.NewReader(packed))
	if err == nil {
		_, err = io.CopyN(&unpacked, stream, 8)
	}
	if err != nil {
		return nil, errDamagedMAT
	}
	size := int64(r.order.Uint32(unpacked.Bytes()[4:]))
	if size > int64(budget.bytes) {
		return nil, fmt.Errorf("the file unpacks to over the limit of %d GiB; save a part of the data", maxFileBytes>>30)
	}
	budget.bytes -= int(size)
	// Reading to the end of the stream tests its checksum.
	if _, err := unpacked.ReadFrom(io.LimitReader(stream, size+8)); err != nil {
		return nil, errDamagedMAT
	}
	return unpacked.Bytes(), nil
}

func (r *matReader) matrix(budget *matBudget) (v matVariable, err error) {
	const mxOpaque = 17 // an object, such as a table or a string, which has no dimensions
	_, flags, err := r.element()
	if err != nil || len(flags) < 4 {
		return v, errDamagedMAT
	}
	class, isComplex := r.order.Uint32(flags)&0xff, r.order.Uint32(flags)&complexFlag != 0
	var lengths []float64
	if class != mxOpaque {
		if lengths, err = r.numbers(&matBudget{numbers: 64}); err != nil {
			return v, errDamagedMAT
		}
	}
	_, name, err := r.element()
	if v.name = string(name); err != nil || class < mxDouble || class > mxUint64 {
		v.unusable = errors.New("is not a plain array of numbers; save each array as a variable of its own")
		return v, err
	}
	if v.values, err = r.numbers(budget); err != nil {
		return v, err
	}
	count := 1.0
	for _, length := range lengths {
		if count *= length; length < 0 || length != math.Trunc(length) {
			return v, errDamagedMAT
		} else if length != 1 {
			v.shape = append(v.shape, int(length))
		}
	}
	if count != float64(len(v.values)) {
		return v, errDamagedMAT
	}
	if isComplex {
		imaginary, err := r.numbers(budget)
		if err != nil {
			return v, err
		}
		v.unusable = checkReal(largestSize(v.values), largestSize(imaginary))
	}
	if slices.ContainsFunc(v.values, func(x float64) bool { return math.IsInf(x, 0) }) {
		v.unusable = errors.New("has a value that is not finite; use NaN to mark it as missing")
	}
	if !v.isVector() && len(v.values) > 0 {
		v.values = gather(v.values, v.shape, fortranStrides(v.shape))
	}
	return v, nil
}

// matTypes has the size and the decoder of each type of number. MATLAB stores an
// array in the smallest one that holds its values, whatever its class.
var matTypes = map[uint32]struct {
	size   int
	decode func(binary.ByteOrder, []byte) float64
}{
	1:  {1, func(_ binary.ByteOrder, b []byte) float64 { return float64(int8(b[0])) }},
	2:  {1, func(_ binary.ByteOrder, b []byte) float64 { return float64(b[0]) }},
	3:  {2, func(o binary.ByteOrder, b []byte) float64 { return float64(int16(o.Uint16(b))) }},
	4:  {2, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint16(b)) }},
	5:  {4, func(o binary.ByteOrder, b []byte) float64 { return float64(int32(o.Uint32(b))) }},
	6:  {4, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint32(b)) }},
	7:  {4, func(o binary.ByteOrder, b []byte) float64 { return float64(math.Float32frombits(o.Uint32(b))) }},
	9:  {8, func(o binary.ByteOrder, b []byte) float64 { return math.Float64frombits(o.Uint64(b)) }},
	12: {8, func(o binary.ByteOrder, b []byte) float64 { return float64(int64(o.Uint64(b))) }},
	13: {8, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint64(b)) }},
}

func (r *matReader) numbers(budget *matBudget) ([]float64, error) {
	kind, data, err := r.element()
	number, known := matTypes[kind]
	if err != nil || !known || len(data)%number.size != 0 {
		return nil, errDamagedMAT
	}
	if budget.numbers -= len(data) / number.size; budget.numbers < 0 {
		return nil, tooManyNumbers("the file")
	}
	values := make([]float64, len(data)/number.size)
	for i := range values {
		values[i] = number.decode(r.order, data[i*number.size:])
	}
	return values, nil
}

// largestSize passes over missing values.
func largestSize(values []float64) (largest float64) {
	for _, x := range values {
		if math.Abs(x) > largest {
			largest = math.Abs(x)
		}
	}
	return largest
}
