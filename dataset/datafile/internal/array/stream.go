package array

import (
	"bufio"
	"errors"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/deepmod-go/deepmod/internal/memory"
)

// A Stream is a compressed part of a file. A large one unpacks on a core of its own, while its start is in use.
type Stream struct {
	content  []byte
	progress sync.Cond
	ready    int // the bytes of content that are set
	ended    bool
	err      error
}

// NewStream takes a reader that has size bytes, or a few more, and tests their checksum at its end.
func NewStream(unpacked io.Reader, size int) *Stream {
	// The XML lexer ends its input with a null, and would copy it all for want of room.
	s := &Stream{content: memory.Make[byte](size + 1)[:size], progress: sync.Cond{L: new(sync.Mutex)}}
	// A file may have thousands of middling ones, and each holds some memory while it waits for a core.
	if size < shortStream || size < streamStep && int(unpacking.Load()) >= runtime.GOMAXPROCS(0) {
		s.fill(unpacked)
		return s
	}
	unpacking.Add(1)
	go func() {
		defer unpacking.Add(-1)
		s.fill(unpacked)
	}()
	return s
}

const shortStream, streamStep = 1 << 16, 1 << 20

// unpacking counts the streams that have a goroutine.
var unpacking atomic.Int32

func (s *Stream) fill(unpacked io.Reader) {
	for ready, ended := 0, false; !ended; {
		// The steps start short, because a header is wanted at once.
		n, err := io.ReadFull(unpacked, s.content[ready:min(ready+min(ready+512, streamStep), len(s.content))])
		if ready += n; err != nil {
			ended = true
		} else if ended = ready == len(s.content); ended {
			if !EndsSoon(unpacked) {
				err = ErrDamaged
			}
		}
		s.progress.L.Lock()
		if s.ready, s.ended = ready, ended; err != nil {
			s.err = ErrDamaged
		}
		s.progress.L.Unlock()
		s.progress.Broadcast()
	}
}

// EndsSoon reads past any padding to a stream's end, where its checksum is tested, and reports whether all is well.
func EndsSoon(unpacked io.Reader) bool {
	const padding = 8
	_, err := io.CopyN(io.Discard, unpacked, padding)
	return errors.Is(err, io.EOF)
}

// await returns the content once it has some length, or has ended.
func (s *Stream) await(length int) ([]byte, error) {
	s.progress.L.Lock()
	defer s.progress.L.Unlock()
	for s.ready < length && !s.ended {
		s.progress.Wait()
	}
	return s.content[:s.ready], s.err
}

// All waits for the whole content, and fails if it is damaged.
func (s *Stream) All() ([]byte, error) { return s.await(len(s.content) + 1) }

// Verify is for a [Source]. A checksum comes at no cost here, so it is tested for a part too.
func (s *Stream) Verify(bool) error {
	_, err := s.All()
	return err
}

// File reads the content as it comes.
func (s *Stream) File() *io.SectionReader { return io.NewSectionReader(s, 0, int64(len(s.content))) }

// ReadAt waits for the bytes. Only Verify tells that they are right.
func (s *Stream) ReadAt(into []byte, offset int64) (int, error) {
	content, _ := s.await(int(offset) + len(into))
	if n := copy(into, content[min(int(offset), len(content)):]); n < len(into) {
		return n, ErrDamaged
	}
	return len(into), nil
}

// Buffered saves most of the calls that a decompressor would make to read a large part of a file.
func Buffered(packed io.Reader) *bufio.Reader {
	size := int64(1 << 16)
	if part, ok := packed.(*io.SectionReader); ok {
		size = min(size, part.Size())
	}
	return bufio.NewReaderSize(packed, int(size))
}
