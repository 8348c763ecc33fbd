package hdf5

import (
	"bufio"
	"cmp"
	"encoding/gob"
	"io"
	"os"
	"unsafe"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
)

// workerVariable is set in the environment of the second copy.
const workerVariable = "DEEPMOD_HDF5_WORKER"

// A request is one of three things that the first copy asks for.
type request struct {
	// Path opens a file, and is answered with messages.
	Path string
	// Starts asks for boxes of a deferred dataset, with a Count, or else for chunks as they are stored, of up to MostBytes.
	// Each answer is a length, which is 0 for a failure, and so many bytes.
	Dataset   id
	Starts    [][]int
	Count     []int
	MostBytes int
	// Close is answered with whether libhdf5 has let go of everything.
	Close bool
}

// A message carries a variable or, at the end, the outcome. Errors travel as text.
type message struct {
	Variable        array.Variable
	Unusable        string
	Deferred        *deferred
	Last, NoLibrary bool
	Failure         string
}

func init() {
	if os.Getenv(workerVariable) == "" {
		return
	}
	requests := make(chan request, 1)
	go func() {
		for decoder := gob.NewDecoder(os.Stdin); ; {
			var r request
			if decoder.Decode(&r) != nil { // the pipe closes if the first copy ends
				os.Exit(1)
			}
			requests <- r
		}
	}()
	if serve(requests, os.Stdout) != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

func serve(requests <-chan request, to io.Writer) error {
	output := bufio.NewWriter(to)
	encoder := gob.NewEncoder(output)
	lib, err := loadLibrary()
	if err != nil {
		<-requests
		return cmp.Or(encoder.Encode(message{Last: true, NoLibrary: true}), output.Flush())
	}
	for spare := []float64(nil); err == nil; {
		r := <-requests
		switch {
		case r.Path != "":
			err = lib.list(r.Path, encoder)
		case r.Close:
			spare, err = nil, encoder.Encode(lib.H5close() >= 0)
		}
		for i := 0; i < len(r.Starts) && err == nil; i++ {
			content := lib.read(r, r.Starts[i], &spare)
			if err = encoder.Encode(len(content)); err == nil {
				_, err = output.Write(content)
			}
		}
		if err = cmp.Or(err, output.Flush()); r.Close && !lib.open() {
			return ErrNoLibrary
		}
	}
	return err
}

func (lib *library) list(path string, to *gob.Encoder) error {
	w, err := lib.readFile(path)
	if err != nil {
		return to.Encode(message{Last: true, Failure: err.Error()})
	}
	for i, v := range w.variables {
		m := message{Variable: v, Deferred: w.deferred[i]}
		if v.Unusable != nil {
			m.Variable.Unusable, m.Unusable = nil, v.Unusable.Error()
		}
		if err := to.Encode(m); err != nil {
			return err
		}
	}
	return to.Encode(message{Last: true})
}

// read answers in spare's memory. It returns nil if it fails.
func (lib *library) read(r request, from []int, spare *[]float64) []byte {
	var start, count [array.MaxRank]uint64
	for d := range from {
		start[d] = uint64(from[d])
	}
	if r.Count == nil {
		var size uint64
		var skippedFilters uint32
		if lib.H5Dget_chunk_storage_size(r.Dataset, &start[0], &size) < 0 || size == 0 || size > uint64(r.MostBytes) {
			return nil
		}
		*spare = array.AtLeast(*spare, int(size+7)/8)
		if lib.H5Dread_chunk(r.Dataset, defaults, &start[0], &skippedFilters, unsafe.Pointer(&(*spare)[0])) < 0 || skippedFilters != 0 {
			return nil
		}
		return array.Memory(*spare)[:size]
	}
	for d := range r.Count {
		count[d] = uint64(r.Count[d])
	}
	// libhdf5 leaves alone what was never written, if the file has no value to fill it with.
	*spare = array.AtLeast(*spare, array.Product(r.Count))
	clear(*spare)
	inFile, inMemory := lib.H5Dget_space(r.Dataset), lib.H5Screate_simple(int32(len(r.Count)), &count[0], nil)
	defer lib.H5Sclose(inFile)
	defer lib.H5Sclose(inMemory)
	if inMemory < 0 || lib.H5Sselect_hyperslab(inFile, selectOnly, &start[0], nil, &count[0], nil) < 0 ||
		lib.H5Dread(r.Dataset, lib.H5T_NATIVE_DOUBLE_g, inMemory, inFile, defaults, unsafe.Pointer(&(*spare)[0])) < 0 {
		return nil
	}
	return array.Memory(*spare)
}
