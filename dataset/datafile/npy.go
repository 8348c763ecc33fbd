package datafile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
	"codeberg.org/sbinet/npyio/npy/float16"

	"github.com/deepmod-go/deepmod/internal/fault"
)

// An array holds its values in C order. Its shape leaves out dimensions of
// length 1, so that a row, a column and a vector are the same.
type array struct {
	shape  []int
	values []float64
}

func (a array) isVector() bool { return len(a.shape) <= 1 }

// size spells the shape as "40 x 50".
func (a array) size() string {
	if a.isVector() {
		return plural(len(a.values), "value")
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(a.shape), "[]"), " ", " x ")
}

// numericType matches a NumPy type such as '<f8', and takes its kind and its size in bytes.
var numericType = regexp.MustCompile(`^'[<>|=]?([iufc]([1-9]\d?))'$`)

var decoders = map[string]func(*npy.Reader) ([]float64, error){
	"i1": decodeReal[int8], "i2": decodeReal[int16], "i4": decodeReal[int32], "i8": decodeReal[int64],
	"u1": decodeReal[uint8], "u2": decodeReal[uint16], "u4": decodeReal[uint32], "u8": decodeReal[uint64],
	"f2": decodeHalf, "f4": decodeReal[float32], "f8": decodeReal[float64],
	"c8": decodeComplex[complex64], "c16": decodeComplex[complex128],
}

// parseNPY reads a NumPy array of numbers. It may change content.
func parseNPY(path string, content []byte) (array, error) {
	reader, dataBytes, err := openNPY(content)
	if err != nil {
		return array{}, fault.Input("%s: %w", path, err)
	}
	header := reader.Header.Descr
	parts := numericType.FindStringSubmatch(header.Type)
	if parts == nil || decoders[parts[1]] == nil {
		return array{}, fault.Input("%s holds NumPy's type %s, not plain numbers; save each array as floats, in a file of its own",
			path, quote(strings.Trim(header.Type, "'")))
	}
	count := 1
	for _, length := range header.Shape {
		switch {
		case length <= 0:
			return array{}, fault.Input("%s: the array is empty", path)
		case length > maxNumbers/count:
			return array{}, tooManyNumbers(path)
		}
		count *= length
	}
	// npyio would return zeros for what a cut file lacks.
	if itemBytes, _ := strconv.Atoi(parts[2]); dataBytes/itemBytes < count {
		return array{}, fault.Input("%s is cut short: it has %d of its %d values", path, dataBytes/itemBytes, count)
	}
	a := array{shape: slices.DeleteFunc(slices.Clone(header.Shape), func(length int) bool { return length == 1 })}
	if a.values, err = decoders[parts[1]](reader); err != nil {
		return array{}, fault.Input("%s: %w", path, err)
	}
	if header.Fortran && !a.isVector() {
		a.values = gather(a.values, a.shape, fortranStrides(a.shape))
	}
	if i := slices.IndexFunc(a.values, func(v float64) bool { return math.IsInf(v, 0) }); i >= 0 {
		return array{}, fault.Input("%s: value %d is not finite; use NaN to mark it as missing", path, i)
	}
	return a, nil
}

// openNPY reads the header, and says how many bytes follow it.
func openNPY(content []byte) (reader *npy.Reader, dataBytes int, err error) {
	const versionAt, lengthAt, shortest = 6, 8, 12
	if len(content) < shortest || !bytes.HasPrefix(content, npy.Magic[:]) {
		return nil, 0, errors.New("this is not a .npy file")
	}
	// Version 3 is version 2 with UTF-8 in the header, but npyio refuses it.
	if content[versionAt] == 3 {
		content[versionAt] = 2
	}
	damaged := errors.New("the .npy header is damaged or cut short")
	// npyio allocates whatever length the header claims, and panics on a malformed one.
	if content[versionAt] == 2 && int64(binary.LittleEndian.Uint32(content[lengthAt:])) > int64(len(content)) {
		return nil, 0, damaged
	}
	defer func() {
		if recover() != nil {
			err = damaged
		}
	}()
	rest := bytes.NewReader(content)
	if reader, err = npy.NewReader(rest); err != nil {
		return nil, 0, damaged
	}
	return reader, rest.Len(), nil
}

type realNumber interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

func decodeReal[T realNumber](reader *npy.Reader) ([]float64, error) {
	return decode(reader, func(v T) float64 { return float64(v) })
}

func decodeHalf(reader *npy.Reader) ([]float64, error) {
	// npyio reads half floats only as their bits.
	reader.Header.Descr.Type = strings.Replace(reader.Header.Descr.Type, "f2", "u2", 1)
	return decode(reader, func(bits uint16) float64 { return float64(float16.Float16Frombits(bits).Float32()) })
}

func decodeComplex[T complex64 | complex128](reader *npy.Reader) ([]float64, error) {
	var largestReal, largestImaginary float64
	values, err := decode(reader, func(v T) float64 {
		re, im := real(complex128(v)), imag(complex128(v))
		if !math.IsNaN(re) && !math.IsNaN(im) {
			largestReal, largestImaginary = max(largestReal, math.Abs(re)), max(largestImaginary, math.Abs(im))
		}
		return re
	})
	if complexErr := checkReal(largestReal, largestImaginary); complexErr != nil {
		return nil, fmt.Errorf("the array %w", complexErr)
	}
	return values, err
}

// checkReal accepts the imaginary parts that an inverse FFT leaves in a real field.
func checkReal(largestReal, largestImaginary float64) error {
	if largestImaginary > 1e-5*largestReal {
		return errors.New("is complex; save the real and imaginary parts as two arrays")
	}
	return nil
}

func decode[T any](reader *npy.Reader, convert func(T) float64) ([]float64, error) {
	var stored []T
	if err := reader.Read(&stored); err != nil {
		return nil, err
	}
	values := make([]float64, len(stored))
	for i, v := range stored {
		values[i] = convert(v)
	}
	return values, nil
}
