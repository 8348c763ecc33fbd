package datafile

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/memory"
)

// chunkBytes is small enough to stay in a core's cache.
const chunkBytes = 256 << 10

// A chunk is whole lines of text.
type chunk struct {
	bytes []byte
	// It has so many lines, and so many of the file come before it.
	lines, before int
}

// text is valid only until the chunk is filled again. A copy would double the memory in use.
func (c *chunk) text() string { return unsafe.String(unsafe.SliceData(c.bytes), len(c.bytes)) }

// A chunker cuts a stream of text into chunks, so that it is never in memory whole.
type chunker struct {
	name   string
	reader io.Reader
	failed func(error) error
	rest   []byte // the start of the next line
	lines  int
	size   int // of the next read
	ended  bool
}

func newChunker(name string, reader io.Reader, failed func(error) error) *chunker {
	return &chunker{name: name, reader: transform.NewReader(reader, unicode.BOMOverride(transform.Nop)), failed: failed, size: chunkBytes / 16}
}

// fill replaces c with the next chunk, which is empty past the end.
func (r *chunker) fill(c *chunk) error {
	buffer, end := c.bytes[:0], 0
	buffer = append(buffer, r.rest...)
	for end == 0 && !r.ended {
		if len(buffer) > maxLineBytes {
			return lineTooLong(r.name, r.lines+1)
		}
		from, to := len(buffer), len(buffer)+r.size
		if r.size = min(r.size+r.size/4, chunkBytes); cap(buffer) < to { // so that a small file has several chunks too
			buffer = append(memory.Make[byte](to + to/16)[:0], buffer...)
		}
		for len(buffer) < to && !r.ended {
			// Not io.ReadFull, whose error at a stream's end is that of a cut gzip stream.
			n, err := r.reader.Read(buffer[len(buffer):to])
			if buffer, r.ended = buffer[:len(buffer)+n], errors.Is(err, io.EOF); err != nil && !r.ended {
				return r.failed(err)
			}
		}
		if bytes.IndexByte(buffer[from:], 0) >= 0 {
			return fault.Input("%s is not a text table; %s", r.name, useAnotherFormat)
		}
		// A last CR may be half of a CRLF.
		end = bytes.LastIndexAny(bytes.TrimSuffix(buffer, []byte("\r")), "\r\n") + 1
	}
	if r.ended {
		end = len(buffer)
	}
	c.bytes, c.before, r.rest = buffer[:end], r.lines, append(r.rest[:0], buffer[end:]...)
	c.lines = countLineEnds(c.text())
	r.lines += c.lines
	return nil
}

func countLineEnds(text string) int {
	count := strings.Count(text, "\n")
	if returns := strings.Count(text, "\r"); returns > 0 {
		count += returns - strings.Count(text, "\r\n")
	}
	return count
}

// countRows reads a file once more, for a bound on its rows. That is quick, and lets
// columns be allocated once. It stops once the count is over most.
func (f *file) countRows(most int) (int, error) {
	again := *f
	if err := again.start(); err != nil {
		return 0, err
	}
	var feeds, returns int
	for buffer := memory.Make[byte](int(min(chunkBytes, f.size+bytes.MinRead))); max(feeds, returns) <= most; {
		n, err := again.Read(buffer)
		feeds, returns = feeds+bytes.Count(buffer[:n], []byte("\n")), returns+bytes.Count(buffer[:n], []byte("\r"))
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return 0, f.failed(err)
		}
	}
	return max(feeds, returns) + 1, nil
}

func lineTooLong(name string, number int) error {
	return fault.Input("%s:%d: the line is over the limit of %d MiB; %s", name, number, maxLineBytes>>20, useLongFormat)
}
