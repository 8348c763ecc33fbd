package hdf5

import (
	"bytes"
	"strconv"
	"strings"
	"unsafe"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
)

// Types and spaces are never closed, here or elsewhere: H5close lets go of them all.

func (lib *library) attributes(object id) array.Attributes {
	return func(name string) (found array.Attribute) {
		attribute := lib.openAttribute(object, name)
		if attribute < 0 {
			return found
		}
		defer lib.H5Aclose(attribute)
		stored, count := lib.H5Aget_type(attribute), lib.H5Sget_simple_extent_npoints(lib.H5Aget_space(attribute))
		switch found.Type = lib.numberType(stored); {
		case count == 1 && lib.H5Tget_class(stored) == stringClass:
			found.Text = lib.text(attribute, stored)
		case count >= 1 && count <= array.MaxMembers && found.Type != "":
			if numbers := make([]float64, count); lib.H5Aread(attribute, lib.H5T_NATIVE_DOUBLE_g, unsafe.Pointer(&numbers[0])) >= 0 {
				found.Numbers = numbers
			}
		}
		return found
	}
}

// openAttribute asks first, because libhdf5 takes far longer to fail.
func (lib *library) openAttribute(object id, name string) id {
	if lib.H5Aexists(object, name) == 0 {
		return -1
	}
	return lib.H5Aopen(object, name, defaults)
}

// numberType is empty for a type that is not one of real numbers.
func (lib *library) numberType(stored id) array.Type {
	size := array.Type(strconv.Itoa(int(lib.H5Tget_size(stored))))
	switch class := lib.H5Tget_class(stored); {
	case class == floatClass:
		return "f" + size
	case class == integerClass && lib.H5Tget_sign(stored) == 0:
		return "u" + size
	case class == integerClass:
		return "i" + size
	}
	return ""
}

func (lib *library) text(attribute, stored id) string {
	const longest = 1 << 12
	if lib.H5Tis_variable_str(stored) > 0 {
		var start *byte
		if lib.H5Aread(attribute, stored, unsafe.Pointer(&start)) < 0 || start == nil {
			return ""
		}
		length := 0
		for length < longest && *(*byte)(unsafe.Add(unsafe.Pointer(start), length)) != 0 {
			length++
		}
		return string(unsafe.Slice(start, length))
	}
	buffer := make([]byte, longest)
	if lib.H5Tget_size(stored) > longest || lib.H5Aread(attribute, stored, unsafe.Pointer(&buffer[0])) < 0 {
		return ""
	}
	return strings.TrimSpace(untilZero(buffer))
}

func untilZero(buffer []byte) string {
	text, _, _ := bytes.Cut(buffer, []byte{0})
	return string(text)
}

// dimensions returns the path of the dimension scale along each axis, which is how
// NetCDF-4 names its dimensions. It returns nil unless every axis has one.
func (lib *library) dimensions(dataset id, path string, rank int) []string {
	if rank == 1 && lib.attributes(dataset)("CLASS").Text == "DIMENSION_SCALE" {
		return []string{path}
	}
	attribute := lib.openAttribute(dataset, "DIMENSION_LIST")
	if attribute < 0 {
		return nil
	}
	defer lib.H5Aclose(attribute)
	scales := make([]struct { // hvl_t
		count uintptr
		first *uint64
	}, rank)
	if rank == 0 || lib.H5Sget_simple_extent_npoints(lib.H5Aget_space(attribute)) != int64(rank) ||
		lib.H5Aread(attribute, lib.H5Tvlen_create(lib.H5T_STD_REF_OBJ_g), unsafe.Pointer(&scales[0])) < 0 {
		return nil
	}
	var paths []string
	for _, scale := range scales {
		name := make([]byte, 1<<10)
		if scale.count == 0 || lib.H5Iget_name(lib.H5Rdereference2(dataset, defaults, objectReference, scale.first), &name[0], uintptr(len(name))) <= 0 {
			return nil
		}
		paths = append(paths, strings.ReplaceAll(strings.TrimPrefix(untilZero(name), "/"), "/", "."))
	}
	return paths
}
