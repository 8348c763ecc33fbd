package matfile

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"

	"github.com/klauspost/compress/zlib"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
)

// The kinds of element that hold other elements.
const (
	miMatrix     = 14
	miCompressed = 15
)

// numberKinds are the kinds of element that hold numbers. MATLAB stores an array
// in the smallest one that holds its values, whatever its class.
var numberKinds = map[uint32]array.Type{1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8", 12: "i8", 13: "u8"}

// elements reads a run of tagged elements.
type elements struct {
	order   binary.ByteOrder
	file    io.ReaderAt
	at, end int64
	// verify is set if they are compressed.
	verify func(isWhole bool) error
}

func (e *elements) size() int64 { return e.end - e.at }

func (e *elements) section() *io.SectionReader { return io.NewSectionReader(e.file, e.at, e.size()) }

// next reads a tag, and passes over its data and the padding.
func (e *elements) next() (kind uint32, data elements, err error) {
	tag, err := array.Start(e.section(), 8)
	if err != nil || len(tag) < 8 {
		return 0, data, array.ErrDamaged
	}
	kind, data = e.order.Uint32(tag), *e
	if size := int64(kind >> 16); size > 4 {
		return 0, data, array.ErrDamaged
	} else if size > 0 { // a small element has its size and its data inside the tag
		data.at, data.end, e.at = e.at+4, e.at+4+size, e.at+8
		return kind & 0xffff, data, nil
	}
	size := int64(e.order.Uint32(tag[4:]))
	if size > e.size()-8 {
		return 0, data, array.ErrDamaged
	}
	data.at, data.end = e.at+8, e.at+8+size
	if kind != miCompressed {
		size = (size + 7) / 8 * 8
	}
	e.at = min(e.at+8+size, e.end)
	return kind, data, nil
}

// bytes reads the data of the next element.
func (e *elements) bytes() (kind uint32, content []byte, err error) {
	kind, data, err := e.next()
	if err == nil {
		content, err = array.Start(data.section(), data.size())
	}
	return kind, content, err
}

// matrix returns the elements that make up the next array.
func (e *elements) matrix(budget *array.Budget, mayBeCompressed bool) (*elements, error) {
	const short = 1 << 15
	kind, data, err := e.next()
	switch _, inMemory := e.file.(*bytes.Reader); {
	case err != nil:
		return nil, err
	case kind == miMatrix && data.size() <= short && !inMemory: // one call serves all its tags
		content, err := array.Start(data.section(), short)
		data.file, data.at, data.end = bytes.NewReader(content), 0, data.size()
		return &data, err
	case kind == miMatrix:
		return &data, nil
	case kind != miCompressed || !mayBeCompressed:
		return nil, array.ErrDamaged
	}
	return data.inflate(budget)
}

// inflate unpacks one array, whose own tag says how large it is.
func (e *elements) inflate(budget *array.Budget) (*elements, error) {
	var tag [8]byte
	unpacked, err := zlib.NewReader(array.Buffered(e.section()))
	if err == nil {
		_, err = io.ReadFull(unpacked, tag[:])
	}
	if err != nil || e.order.Uint32(tag[:]) != miMatrix {
		return nil, array.ErrDamaged
	}
	size := int64(e.order.Uint32(tag[4:]))
	if err := budget.Unpack(uint64(size)); err != nil {
		return nil, err
	} else if size > array.MaxDeflation*e.size() {
		return nil, array.ErrDamaged
	}
	stream := array.NewStream(unpacked, int(size))
	return &elements{e.order, stream, 0, size, stream.Verify}, nil
}

// numbers reads one part, real or imaginary, of an array.
func (e *elements) numbers(path string, shape []int, budget *array.Budget) (array.Variable, error) {
	count, err := new(array.Budget).Numbers(shape) // the file's own pays once they are loaded
	if err != nil {
		return array.Variable{}, err
	}
	kind, data, err := e.next()
	stored, known := numberKinds[kind]
	if err != nil || !known || data.size() != int64(count*stored.Size()) {
		return array.Variable{}, array.ErrDamaged
	}
	source := array.Plain{File: data.section(), Type: stored, Bytes: e.order}.Source(shape, array.Fortran)
	source.Verify = e.verify
	return source.Variable(path, budget)
}

// lengths reads a few counts, such as an array's dimensions.
func (e *elements) lengths() ([]int, error) {
	kind, data, err := e.bytes()
	stored, known := numberKinds[kind]
	if err != nil || !known || len(data) > array.MaxRank*stored.Size() {
		return nil, array.ErrDamaged
	}
	values, _ := stored.Decode(e.order, data)
	lengths := make([]int, len(values))
	for i, value := range values {
		if value < 0 || value > math.MaxInt32 || value != math.Trunc(value) {
			return nil, array.ErrDamaged
		}
		lengths[i] = int(value)
	}
	return lengths, nil
}
