package array

import (
	"archive/zip"
	"bytes"
)

// ZipMagic starts every zip file that has a member.
const ZipMagic = "PK\x03\x04"

// OpenZip allows for all that an archive unpacks to. Package zip fails on a
// member that is larger than it claims.
func (b *Budget) OpenZip(content []byte) (*zip.Reader, error) {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, ErrDamaged
	}
	if len(archive.File) > MaxVariables {
		return nil, ErrTooManyVariables
	}
	for _, member := range archive.File {
		if err := b.Unpack(member.UncompressedSize64); err != nil {
			return nil, err
		}
		if member.UncompressedSize64 > MaxDeflation*uint64(len(content)) {
			return nil, ErrDamaged
		}
	}
	return archive, nil
}
