// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"cmp"
	"io"
	"os"
)

// partSuffix ends the name of a file that is not whole yet.
const partSuffix = ".part"

// Write replaces a file, which has one writer at a time. If that is killed,
// it leaves a part beside the file, which the next Write takes over.
func Write(path string, content []byte) error {
	return Stream(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// Stream is [Write] for content that is made as it is written.
func Stream(path string, write func(io.Writer) error) error {
	part, err := os.Create(path + partSuffix) //nolint:gosec // The caller names the file.
	if err != nil {
		return err
	}
	if err = cmp.Or(write(part), part.Sync(), part.Close()); err == nil {
		err = os.Rename(part.Name(), path)
	}
	if err != nil {
		_ = os.Remove(part.Name())
	}
	return err
}
