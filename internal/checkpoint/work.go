package checkpoint

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"runtime/debug"
	"sync"

	"github.com/deepmod-go/deepmod/internal/kernel"
)

// work is what follows the header, before its checksum.
type work struct {
	Build   string
	Entries map[string][]byte
}

// build identifies the program and its kernels. Any others would compute other bits, and
// work from both would give a result that neither gives alone. It is empty if it is not known.
var build = sync.OnceValue(func() string {
	path, _ := os.Executable()    // or else it does not open
	program, err := os.Open(path) //nolint:gosec // It is this program.
	if err != nil {
		return ""
	}
	defer program.Close()
	hash := crc32.NewIEEE() // the program is large, and nobody gains by forging this
	if _, err := io.Copy(hash, program); err != nil {
		return ""
	}
	info, _ := debug.ReadBuildInfo() // the file may have been upgraded since it was started
	_, _ = fmt.Fprint(hash, info)
	return fmt.Sprintf("%x %s", hash.Sum(nil), kernel.Name())
})

func appendWork(header []byte, entries map[string][]byte) ([]byte, error) {
	if len(entries) == 0 {
		return header, nil
	}
	content := bytes.NewBuffer(bytes.Clone(header))
	err := gob.NewEncoder(content).Encode(work{build(), entries})
	return binary.LittleEndian.AppendUint32(content.Bytes(), crc32.ChecksumIEEE(content.Bytes())), err
}

// readWork returns no entries if they are damaged or another build's. They can all be made again.
func readWork(path string) map[string][]byte {
	content, _ := os.ReadFile(path) //nolint:gosec // The user names the file.
	_, encoded, _ := bytes.Cut(content, []byte("\n"))
	end := len(content) - crc32.Size
	if len(encoded) < crc32.Size || binary.LittleEndian.Uint32(content[end:]) != crc32.ChecksumIEEE(content[:end]) {
		return nil
	}
	var w work
	if gob.NewDecoder(bytes.NewReader(encoded)).Decode(&w) != nil || w.Build != build() || w.Build == "" {
		return nil
	}
	return w.Entries
}

// HasWork reports whether a checkpoint holds work that this program can take up.
func HasWork(path string) bool { return len(readWork(path)) > 0 }
