package hdf5

import (
	"bufio"
	"cmp"
	"encoding/gob"
	"os"
	"time"
	"unsafe"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
)

// workerVariable is set in the environment of the second copy.
const workerVariable = "DEEPMOD_HDF5_WORKER"

// A request is one of three things that the first copy asks for, once it has said where libhdf5 may be.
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
	if os.Getenv(workerVariable) != "" {
		_ = serve(bufio.NewReader(os.Stdin), bufio.NewWriter(os.Stdout)) // the first copy sees that it has ended
		os.Exit(1)
	}
}

// serve answers until a pipe closes, as both do if the first copy ends.
func serve(input *bufio.Reader, output *bufio.Writer) error {
	requests, answers := gob.NewDecoder(input), gob.NewEncoder(output)
	var libraries []string
	if err := requests.Decode(&libraries); err != nil {
		return err
	}
	lib, missing := loadLibrary(libraries)
	for spare := []float64(nil); ; {
		var r request
		err := requests.Decode(&r)
		if err != nil {
			return err
		} else if missing != nil {
			return cmp.Or(answers.Encode(message{Last: true, NoLibrary: true}), output.Flush())
		}
		stopWatching := exitIfClosed(input)
		switch {
		case r.Path != "":
			err = lib.list(r.Path, answers)
		case r.Close:
			spare, err = nil, answers.Encode(lib.H5close() >= 0)
		}
		for i := 0; i < len(r.Starts) && err == nil; i++ {
			content := lib.read(r, r.Starts[i], &spare)
			if err = answers.Encode(len(content)); err == nil {
				_, err = output.Write(content)
			}
		}
		if err = cmp.Or(err, output.Flush()); err != nil || r.Close && !lib.open() {
			return err
		}
		stopWatching()
	}
}

const longRequest = 100 * time.Millisecond

// exitIfClosed keeps a libhdf5 that hangs from outliving the first copy. It watches only
// during a long request, because to pass each between threads would slow the short ones.
func exitIfClosed(input *bufio.Reader) (stop func()) {
	hasMore := make(chan struct{})
	watch := time.AfterFunc(longRequest, func() {
		if _, err := input.Peek(1); err != nil {
			os.Exit(1)
		}
		close(hasMore)
	})
	return func() {
		if !watch.Stop() {
			<-hasMore
		}
	}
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
