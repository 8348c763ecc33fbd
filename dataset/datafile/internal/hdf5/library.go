package hdf5

import (
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"unsafe"

	"github.com/deepmod-go/deepmod/internal/sharedlib"
)

// An id is libhdf5's hid_t, which has 64 bits from version 1.10 on. A negative one is a failure.
type id int64

// The values of libhdf5's enumerations.
const (
	defaults, readOnly, everything                                       = 0, 0, 0
	groupObject, datasetObject                                           = 2, 5
	integerClass, floatClass, stringClass, compoundClass, referenceClass = 0, 1, 3, 6, 7
	chunkedLayout, virtualLayout                                         = 2, 3
	deflateFilter, shuffleFilter                                         = 1, 2
	byName, rising, objectReference, selectOnly                          = 0, 0, 0, 0
)

type groupInfo struct {
	_     int32
	links uint64
	_     [2]int64
}

// A library has a field for each function in use, under its own name. They are
// those whose signatures are the same in every version from 1.10 on. One that
// some versions lack has a tag, with any later name for it.
//
//nolint:revive // The names are libhdf5's.
type library struct {
	H5open       func() int32
	H5close      func() int32
	H5Eset_auto2 func(stack id, report, data uintptr) int32
	H5Fopen      func(path string, flags uint32, access id) id

	H5Oopen            func(at id, name string, access id) id
	H5Oclose           func(object id) int32
	H5Iget_type        func(object id) int32
	H5Iinc_ref         func(object id) int32
	H5Iget_name        func(object id, name *byte, size uintptr) int
	H5Rdereference2    func(at, access id, kind int32, reference *uint64) id
	H5Gget_info        func(group id, info *groupInfo) int32
	H5Lget_name_by_idx func(at id, group string, index, order int32, n uint64, name *byte, size uintptr, access id) int
	H5Lget_val         func(at id, name string, value *byte, size uintptr, access id) int32

	H5Dget_space          func(dataset id) id
	H5Dget_type           func(dataset id) id
	H5Dget_create_plist   func(dataset id) id
	H5Dread               func(dataset, memoryType, memorySpace, fileSpace, transfer id, into unsafe.Pointer) int32
	H5Dget_storage_size   func(dataset id) uint64
	H5Dget_offset         func(dataset id) int64
	H5Pget_chunk          func(list id, rank int32, lengths *uint64) int32
	H5Pget_nfilters       func(list id) int32
	H5Pget_filter2        func(list id, index uint32, flags *uint32, count *uintptr, settings *uint32, nameSize uintptr, name *byte, abilities *uint32) int32
	H5Pget_layout         func(list id) int32
	H5Pget_external_count func(list id) int32

	H5Dget_chunk_storage_size func(dataset id, corner, size *uint64) int32                                                  `or:""`
	H5Dread_chunk             func(dataset, transfer id, corner *uint64, skippedFilters *uint32, into unsafe.Pointer) int32 `or:"H5Dread_chunk1"`

	H5Sget_simple_extent_dims    func(space id, lengths, limits *uint64) int32
	H5Sget_simple_extent_npoints func(space id) int64
	H5Screate_simple             func(rank int32, lengths, limits *uint64) id
	H5Sselect_hyperslab          func(space id, operation int32, start, stride, count, block *uint64) int32
	H5Sclose                     func(space id) int32

	H5Aexists    func(object id, name string) int32
	H5Aopen      func(object id, name string, access id) id
	H5Aclose     func(attribute id) int32
	H5Aget_space func(attribute id) id
	H5Aget_type  func(attribute id) id
	H5Aread      func(attribute, memoryType id, into unsafe.Pointer) int32

	H5Tget_class        func(datatype id) int32
	H5Tequal            func(first, second id) int32
	H5Tget_size         func(datatype id) uintptr
	H5Tget_sign         func(datatype id) int32
	H5Tis_variable_str  func(datatype id) int32
	H5Tget_nmembers     func(datatype id) int32
	H5Tget_member_name  func(datatype id, member uint32) string
	H5Tget_member_class func(datatype id, member uint32) int32
	H5Tcreate           func(class int32, size uintptr) id
	H5Tinsert           func(datatype id, name string, offset uintptr, member id) int32
	H5Tvlen_create      func(base id) id

	H5T_NATIVE_DOUBLE_g, H5T_STD_REF_OBJ_g, H5T_IEEE_F32LE_g, H5T_IEEE_F64LE_g id
	H5T_STD_I16LE_g, H5T_STD_U16LE_g, H5T_STD_I32LE_g                          id

	// constants has the address of each of those, by the field that holds its value.
	constants map[*id]uintptr
}

// candidates lists where libhdf5 may be, in the order to try.
func candidates() []string {
	if chosen := os.Getenv(LibraryVariable); chosen != "" {
		return []string{chosen}
	}
	plain, patterns := "libhdf5.so", []string{
		"/usr/lib/*-linux-gnu/libhdf5_serial.so.*", "/usr/lib64/libhdf5.so.*", "/usr/lib/libhdf5.so.*", "/usr/local/lib/libhdf5.so.*",
	}
	folder := "lib"
	switch runtime.GOOS {
	case "darwin":
		plain, patterns = "libhdf5.dylib", []string{"/opt/homebrew/lib/libhdf5.dylib", "/usr/local/lib/libhdf5.dylib", "/opt/local/lib/libhdf5.dylib"}
	case "windows":
		plain, patterns, folder = "hdf5.dll", nil, filepath.Join("Library", "bin")
	}
	var found []string
	if conda := os.Getenv("CONDA_PREFIX"); conda != "" {
		found = append(found, filepath.Join(conda, folder, plain))
	}
	found = append(found, plain)
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(pattern) // the patterns are well formed
		slices.Reverse(matches)
		found = append(found, matches...)
	}
	return found
}

func loadLibrary(paths []string) (*library, error) {
	for _, path := range paths {
		if lookUp, err := sharedlib.Open(path); err == nil {
			if lib := (&library{constants: map[*id]uintptr{}}); lib.bind(lookUp) && lib.open() {
				return lib, nil
			}
		}
	}
	return nil, ErrNoLibrary
}

// bind fills each field from the symbol of its name.
func (lib *library) bind(lookUp func(symbol string) (uintptr, error)) bool {
	for field, value := range reflect.ValueOf(lib).Elem().Fields() {
		if !field.IsExported() {
			continue
		}
		address, err := lookUp(field.Name)
		later, isOptional := field.Tag.Lookup("or")
		if err != nil && later != "" {
			address, err = lookUp(later)
		}
		switch constant, isConstant := reflect.TypeAssert[*id](value.Addr()); {
		case err != nil && !isOptional:
			return false
		case err != nil:
		case isConstant:
			lib.constants[constant] = address
		default:
			sharedlib.Bind(value.Addr().Interface(), address)
		}
	}
	return true
}

// open starts the library afresh, which gives the constants their values. It is to print no errors.
func (lib *library) open() bool {
	if lib.H5open() < 0 || lib.H5Eset_auto2(defaults, 0, 0) < 0 {
		return false
	}
	for constant, address := range lib.constants {
		*constant = **(**id)(unsafe.Pointer(&address))
	}
	return true
}
