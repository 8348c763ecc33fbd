// Package netcdf reads NetCDF's classic formats, CDF-1, CDF-2 and CDF-5, by
// Unidata's "File Format Specifications".
package netcdf

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
)

// HasMagic reports whether a file starts as a classic one does.
func HasMagic(start string) bool {
	return len(start) >= 4 && slices.Contains([]string{"CDF\x01", "CDF\x02", "CDF\x05"}, start[:4])
}

// Parse lists a file's variables, unpacked, with NaN for missing values.
func Parse(content []byte) ([]array.Variable, error) {
	if !HasMagic(string(content[:min(len(content), 4)])) {
		return nil, errors.New("this is not a NetCDF file")
	}
	r := reader{rest: content[4:], version: content[3]}
	h := r.header()
	if r.err != nil {
		return nil, fmt.Errorf("the header, at byte %d: %w", len(content)-len(r.rest), r.err)
	}
	stride, firstRecord := h.recordBytes(len(content))
	if h.records == streaming {
		h.records = max(len(content)-firstRecord, 0) / max(stride, 1)
	}
	var variables []array.Variable
	isBounds := map[string]bool{}
	for _, v := range h.variables {
		read, err := v.read(content, h.records, stride, &r.budget)
		if err != nil {
			return nil, fmt.Errorf("the variable %.40q at byte %d: %w", v.name, v.begin, err)
		}
		variables, isBounds[v.attributes["bounds"].Text] = append(variables, read), true
	}
	return array.WithoutBounds(variables, isBounds), nil
}

// recordBytes returns the distance from one record to the next, and where the first begins.
func (h header) recordBytes(fileBytes int) (stride, first int) {
	var sizes []int
	first = fileBytes
	for _, v := range h.variables {
		if v.isRecord {
			sizes, first = append(sizes, v.slabBytes()), min(first, v.begin)
		}
	}
	if len(sizes) == 1 { // a lone record variable is not padded
		return sizes[0], first
	}
	for _, size := range sizes {
		stride = min(stride+padded(size), tooLarge)
	}
	return stride, first
}

// slabBytes is the size of the variable, or of one of its records.
func (v variable) slabBytes() int {
	size := float64(max(v.stored.Size(), 1))
	for d, length := range v.shape {
		if d > 0 || !v.isRecord {
			size = min(size*float64(length), tooLarge)
		}
	}
	return int(size)
}

func (v variable) read(content []byte, records, stride int, budget *array.Budget) (array.Variable, error) {
	if v.stored == text {
		return array.Other(v.name, "text"), nil
	}
	slabs, size := 1, v.slabBytes()
	if v.isRecord {
		slabs, v.shape[0] = records, records
	}
	count, err := budget.Numbers(v.shape)
	if err != nil {
		return array.Variable{}, err
	}
	var data []byte
	if count > 0 {
		if float64(v.begin)+float64(slabs-1)*float64(stride)+float64(size) > float64(len(content)) {
			return array.Variable{}, array.ErrDamaged
		}
		data = content[v.begin : v.begin+size]
		if slabs > 1 {
			data = make([]byte, 0, slabs*size)
			for at := v.begin; len(data) < slabs*size; at += stride {
				data = append(data, content[at:at+size]...)
			}
		}
	}
	values, _ := v.stored.Decode(binary.BigEndian, data)
	attributes := array.Attributes(func(name string) array.Attribute { return v.attributes[name] })
	attributes.Unpack(values, v.stored, true)
	read := array.New(v.name, v.shape, array.C, values, nil).WithDimensions(v.dimensions, v.shape)
	read.Unit = attributes.Unit()
	return read, nil
}
