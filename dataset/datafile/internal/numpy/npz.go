package numpy

import (
	"archive/zip"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/internal/memory"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// ParseArchive lists the arrays of a .npz file.
func ParseArchive(file *io.SectionReader) ([]array.Variable, error) {
	var budget array.Budget
	inPlace := func(member *zip.File) bool {
		return member.Method == zip.Store && member.UncompressedSize64 <= uint64(file.Size())
	}
	archive, err := budget.OpenZip(file, inPlace)
	if err != nil {
		return nil, err
	}
	members := slices.DeleteFunc(archive.File, func(member *zip.File) bool { return !strings.HasSuffix(member.Name, ".npy") })
	opened, failures := make([]npyFile, len(members)), make([]error, len(members))
	parallel.Each(len(members), int(file.Size()/64), func(i int) {
		if inPlace(members[i]) {
			opened[i], failures[i] = storedMember(file, members[i])
		} else {
			opened[i], failures[i] = packedMember(members[i])
		}
	})
	var variables []array.Variable
	for i, member := range members {
		found, err := []array.Variable(nil), array.ErrDamaged
		if failures[i] == nil {
			found, err = parse(strings.ReplaceAll(strings.TrimSuffix(member.Name, ".npy"), "/", "."), opened[i], &budget)
			err = cmp.Or(opened[i].causeOf(err), err)
		}
		if err != nil {
			return nil, fmt.Errorf("%.40q: %w", member.Name, err)
		}
		variables = append(variables, found...)
	}
	return variables, nil
}

// An npyFile may lie in an archive.
type npyFile struct {
	content *io.SectionReader
	// verify is nil if it has no checksum.
	verify func(isWhole bool) error
	// isStored is set if it lies in an archive as it is, so that its size has not been allowed for.
	isStored bool
}

// causeOf returns the damage that may be behind an error.
func (m npyFile) causeOf(err error) error {
	if err == nil {
		return nil
	}
	return m.verify(false)
}

func packedMember(entry *zip.File) (npyFile, error) {
	stream, err := array.Unzip(entry)
	if err != nil {
		return npyFile{}, err
	}
	return npyFile{content: stream.File(), verify: stream.Verify}, nil
}

func storedMember(file *io.SectionReader, entry *zip.File) (npyFile, error) {
	offset, err := entry.DataOffset()
	return npyFile{io.NewSectionReader(file, offset, int64(entry.UncompressedSize64)), func(isWhole bool) error {
		if !isWhole {
			return nil
		}
		// Reading to the end tests the checksum. The wrapper makes the copy use this buffer, which is larger than its own.
		content, err := entry.Open()
		if err == nil {
			_, err = io.CopyBuffer(struct{ io.Writer }{io.Discard}, content, memory.Make[byte](int(min(entry.UncompressedSize64+1, 1<<17))))
		}
		if err != nil {
			return array.ErrDamaged
		}
		return nil
	}, true}, err
}
