package dataset

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// Hash identifies the names and the numbers, whatever the order of the samples. Units play
// no part. Stored runs hold it, so the same data gives the same text in every release.
func (d *Dataset) Hash() string {
	const atOnce = 4096
	hash := sha256.New() // writing to it cannot fail
	_, _ = fmt.Fprintln(hash, d.Coordinates, d.Fields, d.Inputs)
	encoded := make([]byte, 8*atOnce)
	for _, experiment := range d.Experiments {
		for _, s := range experiment.Samples {
			_, _ = fmt.Fprintln(hash, len(s.Values), len(s.Deviations))
			for _, column := range s.Sorted().columns() {
				for part := range slices.Chunk(column, atOnce) {
					for i, value := range part {
						binary.LittleEndian.PutUint64(encoded[8*i:], math.Float64bits(value+0)) // -0 + 0 is 0
					}
					_, _ = hash.Write(encoded[:8*len(part)])
				}
			}
		}
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}
