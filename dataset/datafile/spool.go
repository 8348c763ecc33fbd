package datafile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/dataset/datafile/internal/pipe"
)

// inMemory is the most of a pipe's bytes that are kept without a temporary file.
const inMemory = 16 << 20

// spool takes in a whole pipe, up to just past the limit. It can then be measured
// before any of it is parsed, and one that is too large costs no memory.
func (f *file) spool(from io.Reader) (*io.SectionReader, error) {
	pipe.Widen(from)
	var start bytes.Buffer
	if size, err := io.CopyN(&start, from, inMemory); errors.Is(err, io.EOF) {
		return io.NewSectionReader(bytes.NewReader(start.Bytes()), 0, size), nil
	} else if err != nil {
		return nil, f.failed(err)
	}
	kept, err := os.CreateTemp("", "deepmod-*")
	var size int64
	if err == nil {
		// Removed at once where the system allows, so that not even a kill leaves it behind.
		_, closePipe := os.Remove(kept.Name()), f.close
		f.close = func() {
			closePipe()
			_, _ = kept.Close(), os.Remove(kept.Name())
		}
		// The wrappers make the copy use this buffer, which is larger than its own.
		all := struct{ io.Reader }{io.MultiReader(&start, io.LimitReader(from, array.MaxBytes+1-inMemory))}
		size, err = io.CopyBuffer(struct{ io.Writer }{kept}, all, make([]byte, pipe.Wide/4))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: keeping it in a temporary file: %w", f.name, err)
	}
	return io.NewSectionReader(kept, 0, size), nil
}
