package hdf5

import (
	"encoding/binary"
	"slices"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
)

// A deferred is a large dataset that the worker keeps open, and reads on request.
type deferred struct {
	Dataset    id
	Shape      []int
	Order      array.Order
	Dimensions []string
	Packing    *array.Packing
	// Chunk is the shape of its chunks, if it has any.
	Chunk []int
	// Type is set for little-endian numbers that need no libhdf5. They lie at Offset, or else in deflated chunks.
	Type       array.Type
	Offset     int64
	IsShuffled bool
}

func (w *walker) leave(b block, stored id, packing *array.Packing, dimensions []string) *deferred {
	w.H5Iinc_ref(b.dataset)
	d := &deferred{Dataset: b.dataset, Shape: b.shape, Order: b.order, Dimensions: dimensions, Packing: packing, Offset: w.H5Dget_offset(b.dataset)}
	// With a user block, some versions give an offset to data that was never written.
	isKnown := d.Offset > 0 && w.H5Dget_storage_size(b.dataset) > 0
	var chunk [array.MaxRank]uint64
	if creation := w.H5Dget_create_plist(b.dataset); w.H5Pget_layout(creation) == chunkedLayout && int(w.H5Pget_chunk(creation, array.MaxRank, &chunk[0])) == len(b.shape) {
		for _, length := range chunk[:len(b.shape)] {
			d.Chunk = append(d.Chunk, int(min(max(length, 1), array.MaxStored)))
		}
		isKnown, d.IsShuffled = w.isDeflated(creation, stored)
		isKnown = isKnown && isWorthUnpacking(d.Chunk) && w.H5Dread_chunk != nil && w.H5Dget_chunk_storage_size != nil
	}
	usual := []id{w.H5T_IEEE_F64LE_g, w.H5T_IEEE_F32LE_g, w.H5T_STD_I16LE_g, w.H5T_STD_U16LE_g, w.H5T_STD_I32LE_g}
	if isKnown && slices.ContainsFunc(usual, func(t id) bool { return w.H5Tequal(stored, t) > 0 }) {
		d.Type = w.numberType(stored)
	}
	return d
}

// isDeflated reports whether that is a dataset's one filter, or follows a shuffle of each number's bytes.
func (lib *library) isDeflated(creation, stored id) (isDeflated, isShuffled bool) {
	filter := func(index int32) (kind int32, setting uint32) {
		var flags, abilities uint32
		var name [1]byte
		count := uintptr(1)
		kind = lib.H5Pget_filter2(creation, uint32(index), &flags, &count, &setting, 1, &name[0], &abilities)
		return kind, setting
	}
	count := lib.H5Pget_nfilters(creation)
	if count != 1 && count != 2 {
		return false, false
	}
	first, size := filter(0)
	last, _ := filter(count - 1)
	isShuffled = first == shuffleFilter && uintptr(size) == lib.H5Tget_size(stored)
	return last == deflateFilter && (count == 1 || isShuffled), isShuffled
}

// variable completes the worker's, with a way to read its values.
func (d *deferred) variable(v array.Variable, f *File) (array.Variable, error) {
	source := array.Plain{File: f.plain, Offset: d.Offset, Type: d.Type, Bytes: binary.LittleEndian, Packing: d.Packing}.Source(d.Shape, d.Order)
	if d.Type == "" || d.Chunk != nil {
		f.isNeeded = true
		source.Grain, source.NewReader = d.Chunk, func() array.BoxReader {
			chunks := chunkReader{deferred: d, file: f}
			return func(into []float64, start, count []int) (err error) {
				if d.Type == "" || !chunks.read(into, start, count) {
					err = f.ask(request{Dataset: d.Dataset, Starts: [][]int{start}, Count: count}, func(int) []byte { return array.Memory(into) })
				}
				d.Packing.Unpack(into)
				return err
			}
		}
	}
	whole, err := source.Variable(v.Path, &f.budget)
	whole.Unit = v.Unit
	return whole.WithDimensions(d.Dimensions, d.Shape), err
}
