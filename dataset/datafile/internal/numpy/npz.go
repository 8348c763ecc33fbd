package numpy

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
)

// ParseArchive lists the arrays of a .npz file.
func ParseArchive(content []byte) ([]array.Variable, error) {
	var budget array.Budget
	archive, err := budget.OpenZip(content)
	if err != nil {
		return nil, err
	}
	var variables []array.Variable
	for _, member := range archive.File {
		name, isArray := strings.CutSuffix(member.Name, ".npy")
		if !isArray {
			continue
		}
		var found []array.Variable
		unpacked, err := unzip(member)
		if err == nil {
			found, err = parse(strings.ReplaceAll(name, "/", "."), unpacked, &budget)
		}
		if err != nil {
			return nil, fmt.Errorf("%.40q: %w", member.Name, err)
		}
		variables = append(variables, found...)
	}
	return variables, nil
}

func unzip(member *zip.File) ([]byte, error) {
	stream, err := member.Open()
	if err != nil {
		return nil, array.ErrDamaged
	}
	unpacked := bytes.NewBuffer(make([]byte, 0, member.UncompressedSize64+bytes.MinRead))
	if _, err := unpacked.ReadFrom(stream); err != nil {
		return nil, array.ErrDamaged
	}
	return unpacked.Bytes(), stream.Close()
}
