package array

import (
	"archive/zip"
	"io"

	"github.com/klauspost/compress/flate"
)

// ZipMagic starts every zip file that has a member.
const ZipMagic = "PK\x03\x04"

// OpenZip allows for all that an archive unpacks to, but for the members that inPlace reports, which are read
// where they lie. Package zip fails on a member that is larger than it claims.
func (b *Budget) OpenZip(file *io.SectionReader, inPlace func(*zip.File) bool) (*zip.Reader, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, ErrDamaged
	}
	archive.RegisterDecompressor(zip.Deflate, func(packed io.Reader) io.ReadCloser { // three times as fast as the standard one
		return flate.NewReader(Buffered(packed))
	})
	if len(archive.File) > MaxVariables {
		return nil, ErrTooManyVariables
	}
	for _, member := range archive.File {
		if inPlace != nil && inPlace(member) {
			continue
		}
		if err := b.Unpack(member.UncompressedSize64); err != nil {
			return nil, err
		}
		if member.UncompressedSize64 > MaxDeflation*uint64(file.Size()) {
			return nil, ErrDamaged
		}
	}
	return archive, nil
}

// Unzip starts to unpack a member of an archive that [Budget.OpenZip] has allowed for.
func Unzip(member *zip.File) (*Stream, error) {
	unpacked, err := member.Open()
	if err != nil {
		return nil, ErrDamaged
	}
	return NewStream(unpacked, int(member.UncompressedSize64)), nil
}
