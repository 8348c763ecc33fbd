// Package matfile reads MAT files of version 5 to 7, by MathWorks' "MAT-File Format".
package matfile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
)

const headerBytes = 128

// The classes of array. Those from mxDouble to mxUint64 hold plain numbers.
const (
	mxCell, mxStruct, mxChar, mxSparse = 1, 2, 4, 5
	mxDouble, mxUint64                 = 6, 15
	mxOpaque                           = 17 // an object, such as a table or a string, which has no dimensions
	complexFlag                        = 0x800
)

// The versions that a header can state.
const (
	Version5  = 0x100
	Version73 = 0x200 // an HDF5 file
)

// Version reads the start of a file. It returns 0 if that is not a MAT file's header.
func Version(start []byte) uint16 {
	if order := byteOrder(start); order != nil {
		return order.Uint16(start[124:])
	}
	return 0
}

func byteOrder(start []byte) binary.ByteOrder {
	if len(start) < headerBytes {
		return nil
	}
	return map[string]binary.ByteOrder{"IM": binary.LittleEndian, "MI": binary.BigEndian}[string(start[126:128])]
}

// Parse lists a file's variables, with each cell and struct replaced by its members.
// A large array stays in the file until it is loaded.
func Parse(file *io.SectionReader) ([]array.Variable, error) {
	header, _ := array.Start(file, headerBytes) // without one, there is no version
	if Version(header) != Version5 {
		return nil, errors.New("this is not a MAT file of version 5 or later; in MATLAB, save it with -v7")
	}
	var p parser
	for all := (elements{order: byteOrder(header), file: file, at: headerBytes, end: file.Size()}); all.size() > 0; {
		offset := all.at
		if err := p.outermost(&all); err != nil {
			return nil, fmt.Errorf("the variable at byte %d: %w", offset, err)
		}
	}
	return p.variables, nil
}

type parser struct {
	budget    array.Budget
	variables []array.Variable
}

// outermost reads the next array of a file, and tests its checksum unless that is left to its source.
func (p *parser) outermost(file *elements) error {
	m, err := file.matrix(&p.budget, true)
	if err != nil {
		return err
	}
	before := len(p.variables)
	err = p.variable(m, "", 0)
	if m.verify == nil || err == nil && len(p.variables) > before && p.variables[before].Source != nil {
		return err
	}
	return cmp.Or(m.verify(true), err)
}

// member reads the next array of a cell or a struct.
func (p *parser) member(of *elements, path string, depth int) error {
	m, err := of.matrix(&p.budget, false)
	if err != nil {
		return err
	}
	return p.variable(m, path, depth)
}

// variable reads an array. At depth 0 it has a name of its own.
func (p *parser) variable(m *elements, path string, depth int) error {
	if m.size() == 0 && depth > 0 { // how an empty member is stored
		return p.add(array.New(path, nil, array.Fortran, nil, nil))
	}
	_, flags, err := m.bytes()
	if err != nil || len(flags) < 4 {
		return array.ErrDamaged
	}
	class := m.order.Uint32(flags) & 0xff
	var shape []int
	if class != mxOpaque {
		if shape, err = m.lengths(); err != nil {
			return err
		}
	}
	_, name, err := m.bytes()
	if err != nil {
		return err
	}
	if depth == 0 {
		if path = string(name); path == "" { // MATLAB's own records
			return nil
		}
	}
	switch {
	case class == mxCell || class == mxStruct:
		return p.members(m, path, shape, class == mxStruct, depth)
	case class == mxChar:
		return p.add(array.Other(path, "text"))
	case class == mxSparse:
		return p.add(array.Other(path, "a sparse matrix"))
	case class < mxDouble || class > mxUint64:
		return p.add(array.Other(path, "a MATLAB object"))
	}
	v, err := m.numbers(path, shape, &p.budget)
	if err == nil && m.order.Uint32(flags)&complexFlag != 0 {
		v, err = p.withImaginary(v, m, shape)
	}
	if err != nil {
		return err
	}
	return p.add(v)
}

func (p *parser) withImaginary(v array.Variable, m *elements, shape []int) (array.Variable, error) {
	imaginary, err := m.numbers(v.Path, shape, &p.budget)
	if err == nil {
		imaginary, err = imaginary.Loaded()
	}
	if err == nil {
		v, err = v.Loaded()
	}
	if err != nil {
		return v, err
	}
	return array.New(v.Path, v.Shape, array.C, v.Values, imaginary.Values), nil
}

func (p *parser) add(v array.Variable) error {
	p.variables = append(p.variables, v)
	return p.budget.Variable(v.Path)
}

// members reads a cell or a struct. Its elements are numbered as MATLAB's single index does.
func (p *parser) members(m *elements, path string, shape []int, isStruct bool, depth int) error {
	count := 1
	for _, length := range shape {
		count = min(count*min(length, array.MaxMembers+1), array.MaxMembers+1)
	}
	if v, tooLarge := array.TooLarge(path, count, depth); tooLarge {
		return p.add(v)
	}
	if err := p.budget.Variable(path); err != nil {
		return err
	}
	if !isStruct {
		for i := range count {
			if err := p.member(m, array.Join(path, i+1), depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	width, err := m.lengths()
	if err != nil {
		return err
	}
	_, names, err := m.bytes()
	if err != nil || len(width) != 1 || len(names) > 0 && (width[0] == 0 || len(names)%width[0] != 0) {
		return array.ErrDamaged
	}
	for i := range count {
		element := path
		if count > 1 {
			element = array.Join(path, i+1)
		}
		for at := 0; at < len(names); at += width[0] {
			name, _, _ := bytes.Cut(names[at:at+width[0]], []byte{0})
			if err := p.member(m, array.Join(element, string(name)), depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}
