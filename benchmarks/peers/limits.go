package main

import (
	"os"
	"unsafe"

	"github.com/deepmod-go/deepmod/internal/memory"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// fileLimit is the least that a reader must do: bring in the bytes of a file, and write three columns.
func (j job) fileLimit() (task, error) {
	info, err := os.Stat(j.Files[0])
	if err != nil {
		return nil, err
	}
	return byTurns(func(shares bool) error {
		file, err := os.Open(j.Files[0])
		if err != nil {
			return err
		}
		fillThree(j.Numbers, shares, func(slab []float64, column, start int) {
			if offset := 8 * int64(column*j.Numbers+start); offset < info.Size() && (column == 0 || info.Size()-offset >= 8*int64(len(slab))) {
				_, _ = file.ReadAt(unsafe.Slice((*byte)(unsafe.Pointer(&slab[0])), 8*len(slab)), offset) // it may end early
			} else {
				clear(slab)
			}
		})
		return file.Close()
	}), nil
}

// fieldLimit is the least that three derivatives take: a copy of the field for each.
func (j job) fieldLimit() (task, error) {
	field := make([]float64, j.Numbers)
	for i := range field {
		field[i] = float64(i)
	}
	return byTurns(func(shares bool) error {
		fillThree(j.Numbers, shares, func(slab []float64, _, start int) { copy(slab, field[start:]) })
		return nil
	}), nil
}

// byTurns works on all cores and on one, so that the faster way counts.
func byTurns(work func(shares bool) error) task {
	shares := false
	return func() (func() []float64, error) {
		shares = !shares
		return func() []float64 { return []float64{} }, work(shares)
	}
}

// fillThree makes three arrays, and has them filled a slab at a time.
func fillThree(numbers int, shares bool, fill func(slab []float64, column, start int)) {
	columns, shared := [][]float64{memory.Make[float64](numbers), memory.Make[float64](numbers), memory.Make[float64](numbers)}, 0
	if shares {
		shared = 3 * numbers
	}
	parallel.Each(3*((numbers+parallel.Slab-1)/parallel.Slab), shared, func(task int) {
		column, start := task%3, task/3*parallel.Slab
		fill(columns[column][start:min(start+parallel.Slab, numbers)], column, start)
	})
}
