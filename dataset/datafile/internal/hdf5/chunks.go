package hdf5

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/dataset/datafile/internal/pipe"
	"github.com/deepmod-go/deepmod/internal/memory"
)

// A chunkReader unpacks a dataset's chunks in this process, where every core can, and at twice libhdf5's speed.
// It only has to know the usual case: libhdf5 reads any box at which it fails.
type chunkReader struct {
	*deferred
	file             *File
	packed           [][]byte
	unpacked, sorted []byte
	numbers          []float64
	inflater         io.ReadCloser
}

// isWorthUnpacking is false for chunks so small that starting on each costs more than it saves, or too large to hold.
func isWorthUnpacking(chunk []int) bool {
	count, err := array.Count(chunk)
	return err == nil && 1<<10 <= count && count <= 1<<23
}

func (r *chunkReader) read(into []float64, start, count []int) bool {
	first, across := make([]int, len(start)), make([]int, len(start))
	for d, length := range r.Chunk {
		first[d] = start[d] / length
		across[d] = (start[d]+count[d]-1)/length + 1 - first[d]
	}
	corners, acrossStrides := make([][]int, array.Product(across)), array.C.Strides(across)
	for i := range corners {
		for d, length := range r.Chunk {
			corners[i] = append(corners[i], (first[d]+i/acrossStrides[d]%across[d])*length)
		}
	}
	overlap, boxStrides, chunkStrides := make([]int, len(start)), array.C.Strides(count), array.C.Strides(r.Chunk)
	for batch := range slices.Chunk(corners, 1+pipe.Wide/r.chunkBytes()) {
		if !r.fetch(batch) {
			return false
		}
		for i, corner := range batch {
			if !r.unpack(r.packed[i]) {
				return false
			}
			inBox, inChunk := 0, 0
			for d, length := range r.Chunk {
				from := max(corner[d], start[d])
				overlap[d] = min(corner[d]+length, start[d]+count[d]) - from
				inBox, inChunk = inBox+(from-start[d])*boxStrides[d], inChunk+(from-corner[d])*chunkStrides[d]
			}
			array.Move(into[inBox:], r.numbers[inChunk:], overlap, boxStrides, chunkStrides)
		}
	}
	return true
}

func (r *chunkReader) chunkBytes() int { return array.Product(r.Chunk) * r.Type.Size() }

// fetch sets packed to the chunks that start at some corners. One request for several lets the cores work apart.
func (r *chunkReader) fetch(corners [][]int) bool {
	most, next := 2*r.chunkBytes(), 0
	return r.file.ask(request{Dataset: r.Dataset, Starts: corners, MostBytes: most}, func(length int) []byte {
		if next++; next > len(r.packed) {
			r.packed = append(r.packed, memory.Make[byte](most))
		}
		r.packed[next-1] = r.packed[next-1][:min(length, most)]
		return r.packed[next-1]
	}) == nil
}

// unpack sets the numbers to those of a chunk.
func (r *chunkReader) unpack(packed []byte) bool {
	count, size := array.Product(r.Chunk), r.Type.Size()
	if r.unpacked = array.AtLeast(r.unpacked, count*size); !r.inflate(packed) {
		return false
	}
	content := r.unpacked
	if r.IsShuffled { // it has every number's first byte, then every second, and so on
		r.sorted = array.AtLeast(r.sorted, len(content))
		for place := range size {
			to := r.sorted[place:]
			for i, b := range content[place*count:][:count] {
				to[i*size] = b
			}
		}
		content = r.sorted
	}
	r.numbers = array.AtLeast(r.numbers, count)
	r.Type.DecodeInto(r.numbers, binary.LittleEndian, content, size)
	return true
}

func (r *chunkReader) inflate(packed []byte) bool {
	var err error
	if used, ok := r.inflater.(zlib.Resetter); ok {
		err = used.Reset(bytes.NewBuffer(packed), nil)
	} else {
		r.inflater, err = zlib.NewReader(bytes.NewBuffer(packed))
	}
	if err == nil {
		_, err = io.ReadFull(r.inflater, r.unpacked)
	}
	return err == nil && array.EndsSoon(r.inflater)
}
