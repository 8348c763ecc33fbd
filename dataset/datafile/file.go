package datafile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// StandardInput is the path that stands for the program's standard input.
const StandardInput = "-"

// The limits on one table, beside those in package array. docs/data.md states them.
const (
	maxLineBytes = 1 << 20
	maxColumns   = 50_000
	maxFields    = 1000
)

var errDamagedGzip = errors.New("the gzip stream is damaged or cut short")

// A file reads a file or a pipe, unpacked, and fails past the limit on size.
type file struct {
	*bufio.Reader
	name, path string // name is for messages
	raw        *io.SectionReader
	close      func()
	isRegular  bool // its path can be opened again
	isPacked   bool
	mayBeHuge  bool  // it is packed, and could be past a limit
	size       int64 // what it is expected to hold; 0 if that is not known
}

func openFile(path string) (*file, error) {
	f, opened := &file{name: "standard input", path: path, close: func() {}}, os.Stdin
	var err error
	if path != StandardInput {
		f.name = path
		if opened, err = os.Open(path); err != nil { //nolint:gosec // The user names the file.
			return nil, f.failed(err)
		}
		f.close = func() { _ = opened.Close() } // it was only read
	}
	if f.raw, err = f.measure(opened); err == nil {
		err = f.start()
	}
	if err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

// measure returns the bytes that are left to read, as they are stored.
func (f *file) measure(opened *os.File) (*io.SectionReader, error) {
	info, err := opened.Stat()
	switch {
	case err != nil:
		return nil, f.failed(err)
	case info.IsDir():
		return nil, fault.Input("%s is a folder; name the files in it", f.name)
	case !info.Mode().IsRegular():
		return f.spool(opened)
	}
	f.isRegular = f.path != StandardInput
	from, _ := opened.Seek(0, io.SeekCurrent) // a shell may have read the start of standard input
	return io.NewSectionReader(opened, from, max(info.Size()-from, 0)), nil
}

// start reads from the first byte.
func (f *file) start() error {
	stored := f.raw.Size()
	f.size, f.Reader = stored, bufio.NewReader(io.NewSectionReader(f.raw, 0, stored))
	if f.isPacked = strings.HasPrefix(f.peek(), "\x1f\x8b"); !f.isPacked && f.isRegular {
		return nil // it may be read in parts
	}
	if err := f.checkSize(); err != nil || !f.isPacked {
		return err
	}
	// A gzip file ends with its unpacked size. In a cut file, those bytes could be anything.
	var trailer [4]byte
	_, _ = f.raw.ReadAt(trailer[:], stored-4) // a shorter file fails below
	if f.size = int64(binary.LittleEndian.Uint32(trailer[:])); f.size > array.MaxDeflation*stored {
		f.size = 0
	} else if f.size > array.MaxBytes {
		return fault.Input("%s is cut short, or else %w", f.name, array.ErrTooManyBytes)
	}
	// A number takes two bytes at least, and the size is stored modulo 4 GiB.
	f.mayBeHuge = f.size >= 2*array.MaxNumbers || array.MaxDeflation*stored >= 1<<32
	unpacked, err := gzip.NewReader(f.Reader)
	if err != nil {
		return f.failed(err)
	}
	f.Reader = bufio.NewReader(&limited{unpacked, array.MaxBytes})
	return nil
}

// checkSize is for a file that is read whole.
func (f *file) checkSize() error {
	if f.raw.Size() > array.MaxBytes {
		return fault.Input("%s is over the limit of %d GiB for one file; save a part of the data", f.name, array.MaxBytes>>30)
	}
	return nil
}

// onClose adds a job for close to do first.
func (f *file) onClose(job func()) {
	rest := f.close
	f.close = func() { job(); rest() }
}

// peek returns the first bytes, which are enough to tell the format. A later read reports any error.
func (f *file) peek() string {
	start, _ := f.Peek(128)
	return string(start)
}

func (f *file) readAll() ([]byte, error) {
	if err := f.checkSize(); err != nil {
		return nil, err
	}
	if f.mayBeHuge { // so unpack it once without keeping it
		if _, err := f.countRows(math.MaxInt); err != nil {
			return nil, err
		}
	}
	content := bytes.NewBuffer(make([]byte, 0, f.size+bytes.MinRead))
	if _, err := content.ReadFrom(f); err != nil {
		return nil, f.failed(err)
	}
	return content.Bytes(), nil
}

// failed turns an error in reading into a message.
func (f *file) failed(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if f.isPacked && !errors.Is(err, array.ErrTooManyBytes) {
		err = errDamagedGzip
	}
	return fault.Input("%s: %w", f.name, err)
}

// limited is like io.LimitedReader, but fails where that would end the data early.
type limited struct {
	reader io.Reader
	left   int
}

func (l *limited) Read(into []byte) (int, error) {
	n, err := l.reader.Read(into)
	if l.left -= n; l.left < 0 {
		return n, array.ErrTooManyBytes
	}
	return n, err
}

func tooManyNumbers(source string) error {
	return fault.Input("%s is over the limit of %d million numbers; set data.window, or save a part of the data", source, array.MaxNumbers/1_000_000)
}
