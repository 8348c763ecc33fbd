package main

import (
	"archive/zip"
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/atomicfile"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// A table is some columns, at the points of a grid or at scattered ones.
type table struct {
	coordinates, names []string
	// at has each coordinate's values: along its axis if isGrid is set, and else at each point.
	at      [][]float64
	isGrid  bool
	columns [][]float64
}

// checkTableName refuses a format that cannot be written, before any work is done for it.
func checkTableName(path string) error {
	if extension := strings.ToLower(filepath.Ext(path)); path != "" && extension != ".csv" && extension != ".npz" {
		return fault.Input("--out %s must end in .csv or .npz", path)
	}
	return nil
}

// save writes a file that appears whole or not at all. With no path, it writes CSV to standard output.
func (t table) save(ctx context.Context, env *environment, path string) error {
	// A name is letters and digits, so it needs no quotes and is no formula in a spreadsheet.
	for _, name := range slices.Concat(t.coordinates, t.names) {
		if field, along, _ := strings.Cut(name, "_"); !dataset.ValidName(field + along) {
			return fault.Input("the run is damaged: %q is no name of a coordinate or a field", name)
		}
	}
	unknown := 0
	for _, value := range t.columns[0] {
		if math.IsNaN(value) {
			unknown++
		}
	}
	if unknown > 0 {
		env.say("%d of the %d points are outside the record or in a hole of it, and have NaN.", unknown, len(t.columns[0]))
	}
	if path == "" {
		return t.writeCSV(ctx, env.stdout)
	}
	write := t.writeCSV
	if strings.EqualFold(filepath.Ext(path), ".npz") {
		write = t.writeNPZ
	}
	if err := atomicfile.Stream(path, func(w io.Writer) error { return write(ctx, w) }); errors.Is(err, fs.ErrPermission) {
		return fault.Input("cannot write %s: %w", path, fs.ErrPermission)
	} else if err != nil {
		return err
	}
	env.say("Wrote %s at %d points to %s", strings.Join(t.names, ", "), len(t.columns[0]), path)
	return nil
}

func (t table) writeCSV(ctx context.Context, w io.Writer) error {
	out := bufio.NewWriterSize(w, 1<<16) // which keeps its first error for Flush
	_, _ = out.WriteString(strings.Join(slices.Concat(t.coordinates, t.names), ",") + "\n")
	strides := make([]int, len(t.at))
	for c := range strides {
		if strides[c] = 1; t.isGrid {
			strides[c] = dataset.Grid{Axes: t.at}.Stride(c)
		}
	}
	for i := range t.columns[0] {
		line := out.AvailableBuffer()
		for c, at := range t.at {
			line = append(strconv.AppendFloat(line, at[i/strides[c]%len(at)], 'g', -1, 64), ',')
		}
		for _, column := range t.columns {
			line = append(strconv.AppendFloat(line, column[i], 'g', -1, 64), ',')
		}
		line[len(line)-1] = '\n'
		if _, err := out.Write(line); cmp.Or(err, ctx.Err()) != nil {
			return cmp.Or(err, ctx.Err())
		}
	}
	return out.Flush()
}

func (t table) writeNPZ(ctx context.Context, w io.Writer) (err error) {
	archive, shape := zip.NewWriter(w), []int{len(t.columns[0])}
	if t.isGrid {
		shape = nil
		for _, at := range t.at {
			shape = append(shape, len(at))
		}
	}
	for c := 0; c < len(t.at) && err == nil; c++ {
		err = writeNPY(archive, t.coordinates[c], t.at[c], len(t.at[c]))
	}
	for k := 0; k < len(t.columns) && err == nil; k++ {
		err = cmp.Or(writeNPY(archive, t.names[k], t.columns[k], shape...), ctx.Err())
	}
	return cmp.Or(err, archive.Close())
}

// writeNPY adds an array in version 1.0 of NumPy's format. npyio takes a microsecond for each number of one with three axes.
func writeNPY(archive *zip.Writer, name string, values []float64, shape ...int) error {
	const magic, alignment = "\x93NUMPY\x01\x00", 64
	var lengths []byte
	for _, length := range shape {
		lengths = append(strconv.AppendInt(lengths, int64(length), 10), ',')
	}
	header := "{'descr': '<f8', 'fortran_order': False, 'shape': (" + string(lengths) + ")}"
	header += strings.Repeat(" ", alignment-1-(len(magic)+2+len(header))%alignment) + "\n"
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: name + ".npy", Method: zip.Store})
	if err == nil {
		_, err = entry.Write(append(binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(header))), header...))
	}
	for part := range slices.Chunk(values, 1<<13) {
		if err == nil {
			err = binary.Write(entry, binary.LittleEndian, part)
		}
	}
	return err
}
