package array

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// An Attribute is a variable's metadata, in NetCDF and HDF5: numbers, or else text.
type Attribute struct {
	Type    Type
	Numbers []float64
	Text    string
}

// Attributes looks one up by name. One that is absent is zero.
type Attributes func(name string) Attribute

// defaultFills are what NetCDF puts where nothing was written. Bytes have none that counts as missing.
var defaultFills = map[Type]float64{
	"i2": -32767, "u2": 65535, "i4": -2147483647, "u4": 4294967295, "i8": -9223372036854775806, "u8": 18446744073709551614,
	"f4": float64(float32(9.9692099683868690e+36)), "f8": 9.9692099683868690e+36,
}

// A Packing says how stored values become real ones.
type Packing struct {
	// Wrap is what a negative number lacks, in a signed type that stands for an unsigned one.
	Wrap float64
	// A value is missing if it is one of Marks, or lies outside Low to High.
	Marks                    []float64
	Low, High, Scale, Offset float64
}

// Packing follows the attribute conventions of the NetCDF User's Guide. It is nil if they change nothing.
func (attributes Attributes) Packing(stored Type, isNetCDF bool) *Packing {
	isFloat := func(t Type) bool { return t == "f4" || t == "f8" }
	wrap := 0.0
	if attributes("_Unsigned").Text == "true" && stored[0] == 'i' {
		wrap = math.Ldexp(1, 8*stored.Size())
	}
	asStored := func(value float64) float64 {
		if stored == "f4" {
			return float64(float32(value))
		} else if value < 0 {
			return value + wrap
		}
		return value
	}
	missing := slices.Concat(attributes("_FillValue").Numbers, attributes("missing_value").Numbers)
	if fill, ok := defaultFills[stored]; ok && isNetCDF && wrap == 0 && attributes("_FillValue").Numbers == nil {
		missing = append(missing, fill)
	}
	missing = slices.DeleteFunc(missing, math.IsNaN) // xarray's mark, which needs no change
	marks := missing[:min(len(missing), MaxMembers)]
	for i, mark := range marks {
		marks[i] = asStored(mark)
	}
	// Some writers give the range of packed integers in real units, which its type betrays.
	bound := func(name string, index int, otherwise float64) float64 {
		if a := attributes(name); index < len(a.Numbers) && (isFloat(stored) || !isFloat(a.Type)) {
			return asStored(a.Numbers[index])
		}
		return otherwise
	}
	low, high := bound("valid_range", 0, bound("valid_min", 0, math.Inf(-1))), bound("valid_range", 1, bound("valid_max", 0, math.Inf(1)))
	scale, offset := slices.Concat(attributes("scale_factor").Numbers, []float64{1})[0], slices.Concat(attributes("add_offset").Numbers, []float64{0})[0]
	if wrap == 0 && len(marks) == 0 && math.IsInf(low, -1) && math.IsInf(high, 1) && scale == 1 && offset == 0 {
		return nil
	}
	return &Packing{wrap, marks, low, high, scale, offset}
}

// Unpack changes the values in place.
func (p *Packing) Unpack(values []float64) {
	if p == nil {
		return
	}
	wrap, marks, low, high, scale, offset := p.Wrap, p.Marks, p.Low, p.High, p.Scale, p.Offset
	if wrap == 0 && len(marks) == 1 && math.IsInf(low, -1) && math.IsInf(high, 1) { // as in most files
		if scale == 1 && offset == 0 && floats.Dot(values, values) < marks[0]*marks[0]/2 { // a quick proof that a huge mark is absent
			return
		}
		mark := marks[0]
		for i, value := range values {
			if value == mark {
				value = math.NaN()
			}
			values[i] = value*scale + offset
		}
		return
	}
	for i, value := range values {
		if wrap > 0 && value < 0 {
			value += wrap
		}
		if value < low || value > high || slices.Contains(marks, value) {
			value = math.NaN()
		}
		values[i] = value*scale + offset
	}
}

// Unit is what the attributes call the unit, if anything.
func (attributes Attributes) Unit() string {
	return cmp.Or(attributes("units").Text, attributes("unit").Text, attributes("Units").Text, attributes("UNITS").Text)
}

// WithDimensions names the dimensions of the shape that v was made with.
func (v Variable) WithDimensions(names []string, shape []int) Variable {
	for d, name := range names {
		if shape[d] != 1 && v.Len() > 0 {
			v.Dimensions = append(v.Dimensions, name)
		}
	}
	return v
}

// WithoutBounds passes over the variables at the given paths, which hold the edges
// of a coordinate's cells and would look like fields.
func WithoutBounds(variables []Variable, isBounds map[string]bool) []Variable {
	for i, v := range variables {
		if isBounds[v.Path] {
			variables[i] = Variable{Path: v.Path, Unusable: errors.New("holds the bounds of a coordinate")}
		}
	}
	return variables
}
