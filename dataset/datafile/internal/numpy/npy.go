// Package numpy reads the files that NumPy saves.
package numpy

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
	"golang.org/x/text/encoding/charmap"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
)

// Magic starts every .npy file.
const Magic = "\x93NUMPY"

// Parse reads a .npy file. A plain array is one variable with an empty path,
// and a structured array or a pickled dict or list is one for each member.
// A large array stays in the file until it is loaded.
func Parse(file *io.SectionReader) ([]array.Variable, error) {
	return parse("", npyFile{content: file}, new(array.Budget))
}

func parse(path string, file npyFile, budget *array.Budget) ([]array.Variable, error) {
	header, data, err := split(file.content)
	if err != nil {
		return nil, err
	}
	whole := stored{descr: strings.Trim(header.Descr.Type, "'"), shape: header.Descr.Shape, order: array.Order(header.Descr.Fortran)}
	if number := whole.number(); number.IsReal() {
		count, err := array.Count(whole.shape)
		if err == nil {
			err = cmp.Or(checkHeld(int(data.Size())/number.Size(), count), budget.Variable(path))
		}
		if err != nil {
			return nil, err
		}
		source := array.Plain{File: data, Type: number, Bytes: whole.byteOrder()}.Source(whole.shape, whole.order)
		source.Verify = file.verify
		v, err := source.Variable(path, budget)
		return []array.Variable{v}, err
	}
	if data.Size() > array.MaxBytes {
		return nil, array.ErrTooManyBytes
	}
	if file.isStored {
		err = budget.Unpack(uint64(data.Size()))
	}
	if err == nil && file.verify != nil {
		err = file.verify(true)
	}
	if err == nil {
		whole.data, err = array.Start(data, data.Size())
	}
	if err != nil {
		return nil, err
	}
	return whole.variables(path, budget)
}

func (s stored) variables(path string, budget *array.Budget) ([]array.Variable, error) {
	switch {
	case s.descr == "|O":
		return parsePickle(path, s.data, budget)
	case strings.HasPrefix(s.descr, "["):
		return s.decodeRecords(path, budget)
	}
	v, err := s.decode(path, budget)
	return []array.Variable{v}, cmp.Or(err, budget.Variable(path))
}

// split reads the header, and returns the bytes that follow it.
func split(file *io.SectionReader) (header npy.Header, data *io.SectionReader, err error) {
	const versionAt, lengthAt, shortest, longest = 6, 8, 12, 1 << 24
	content, err := array.Start(file, shortest)
	if err != nil || len(content) < shortest || !bytes.HasPrefix(content, []byte(Magic)) {
		return header, nil, errors.New("this is not a .npy file")
	}
	damaged := errors.New("the .npy header is damaged or cut short")
	// npyio allocates whatever length the header claims, and panics on a malformed one.
	length := int64(binary.LittleEndian.Uint32(content[lengthAt:]))
	if content[versionAt] == 1 {
		length &= 0xffff
	}
	if length > min(file.Size(), longest) {
		return header, nil, damaged
	}
	if content, err = array.Start(file, shortest+length); err != nil {
		return header, nil, err
	}
	// Version 3 is version 2 with UTF-8 in the header, but npyio refuses it.
	isUTF8 := content[versionAt] == 3
	if isUTF8 {
		content[versionAt] = 2
	}
	defer func() {
		if recover() != nil {
			err = damaged
		}
	}()
	rest := bytes.NewReader(content)
	reader, err := npy.NewReader(rest)
	if err != nil {
		return header, nil, damaged
	}
	if !isUTF8 {
		reader.Header.Descr.Type, err = charmap.ISO8859_1.NewDecoder().String(reader.Header.Descr.Type)
	}
	start := int64(len(content) - rest.Len())
	return reader.Header, io.NewSectionReader(file, start, file.Size()-start), err
}

// stored is an array as NumPy keeps it.
type stored struct {
	descr string // such as <f8
	shape []int
	order array.Order
	data  []byte
}

func (s stored) number() array.Type { return array.Type(strings.TrimLeft(s.descr, "<>|=")) }

func (s stored) byteOrder() binary.ByteOrder {
	if s.descr[0] == '>' {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

func checkHeld(held, count int) error {
	if held < count {
		return fmt.Errorf("the array is cut short: it has %d of its %d values", held, count)
	}
	return nil
}

func (s stored) decode(path string, budget *array.Budget) (array.Variable, error) {
	number := s.number()
	times := timeType.FindStringSubmatch(string(number))
	if times != nil {
		number = "i8"
	}
	if number.Size() == 0 {
		return array.Other(path, fmt.Sprintf("of NumPy's type %.40q", s.descr)), nil
	}
	count, err := budget.Numbers(s.shape)
	if err != nil {
		return array.Variable{}, err
	}
	if err := checkHeld(len(s.data)/number.Size(), count); err != nil {
		return array.Variable{}, err
	}
	order := s.byteOrder()
	if s.data = s.data[:count*number.Size()]; times != nil {
		return s.decodeTimes(path, order, ticks[times[2]], times[1] == "M"), nil
	}
	values, imaginary := number.Decode(order, s.data)
	return array.New(path, s.shape, s.order, values, imaginary), nil
}
