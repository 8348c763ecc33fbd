package main

import (
	"fmt"
	"slices"
	"strings"
)

type (
	// A vector is the number of a vector register.
	vector int
	// An integer is a back end's handle on a general register.
	integer any
	// A precision is the size of a floating-point number, in bytes.
	precision int
)

const (
	single precision = 4
	double precision = 8
)

// An address is base + index + offset, in bytes. It has an index or an offset,
// never both, because NEON has no such mode.
type address struct {
	base, index integer
	offset      int
}

func at(base integer, offset int) address { return address{base: base, offset: offset} }

// A function is a kernel's name and arguments. Every argument takes 8 bytes.
type function struct {
	name           string
	precision      precision // of the arithmetic
	pointers, ints []string  // a pointer is "name type"
}

func (f function) signature() string {
	return fmt.Sprintf("(%s, %s int)", strings.Join(f.pointers, ", "), strings.Join(f.ints, ", "))
}

// offset returns where an argument lies in the frame.
func (f function) offset(name string) int {
	return 8 * slices.IndexFunc(slices.Concat(f.pointers, f.ints), func(argument string) bool {
		return strings.Fields(argument)[0] == name
	})
}

// A backend is all that an instruction set has to provide.
type backend interface {
	arrayBackend

	Suffix() string
	VectorBytes() int
	VectorRegisters() int

	Begin(f function)
	End()
	Mark(label string)
	JumpIfLess(r integer, n int, label string)
	JumpIfAtLeast(r integer, n int, label string)

	Argument(name string) integer
	Clone(r integer) integer
	Release(r ...integer)
	AddConstant(r integer, n int)
	AddInteger(r, other integer)

	Zero(d vector)
	LoadVector(d vector, a address)
	StoreVector(a address, s vector)
	// Prefetch starts to bring an address into the cache. Any address will do.
	Prefetch(a address)
	// StoreWidened converts singles to doubles and stores them. It destroys spare.
	StoreWidened(a address, s, spare vector)
	// LoadConstant fills d from memory that holds a single four times.
	LoadConstant(d vector, a address)
	// LoadScalar reads one number, for use as AddScaled's scale only.
	LoadScalar(d vector, a address)
	AddScaled(sum, v, scale vector)
	AddProduct(sum, a, b vector)
	SubProduct(sum, a, b vector)
	// MulAdd puts a·b + c in a or in spare. It returns which, and the other.
	MulAdd(a, b, c, spare vector) (result, free vector)
	Sub(d, a, b vector)
	Mul(d, a, b vector)
	Xor(d, a, b vector)
	// ParityToSign moves each lane's lowest bit into its sign, and clears the rest.
	ParityToSign(d, a vector)
	// AddSums adds the sum of each vector's lanes to consecutive numbers in
	// memory. It takes one vector or four, and destroys them and spare.
	AddSums(a address, vectors []vector, spare vector)
}
