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
	const atOnce = 1 << 15
	// The hash is the slower half, and has a core to itself. Of the buffers, one is being filled, one waits and one is being read.
	chunks, sum := make(chan []byte, 1), make(chan []byte)
	go func() {
		hash := sha256.New()
		for chunk := range chunks {
			_, _ = hash.Write(chunk) // it cannot fail
		}
		sum <- hash.Sum(nil)
	}()
	var buffers [3][]byte
	chunks <- fmt.Appendln(nil, d.Coordinates, d.Fields, d.Inputs)
	for _, experiment := range d.Experiments {
		for _, s := range experiment.Samples {
			chunks <- fmt.Appendln(nil, len(s.Values), len(s.Deviations))
			for _, column := range s.Sorted().columns() {
				for part := range slices.Chunk(column, atOnce) {
					encoded := slices.Grow(buffers[0][:0], 8*len(part))[:8*len(part)]
					for i, value := range part {
						binary.LittleEndian.PutUint64(encoded[8*i:], math.Float64bits(value+0)) // -0 + 0 is 0
					}
					buffers = [3][]byte{buffers[1], buffers[2], encoded}
					chunks <- encoded
				}
			}
		}
	}
	close(chunks)
	return fmt.Sprintf("sha256:%x", <-sum)
}
