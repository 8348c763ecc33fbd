package datafile

import (
	"encoding/binary"
	"math"
	"slices"
)

// A span is the rows from start up to end.
type span struct{ start, end int }

func (s span) length() int { return s.end - s.start }

// Shuffled rows rise for two or three times by chance, but not for this many again and again.
const leastTimesInBlock = 4

// timeBlocks cuts the rows where time starts again, if they are ordered blocks
// that each run through the same stretch of time. Otherwise they are one block.
func timeBlocks(times []float64) []span {
	whole := []span{{0, len(times)}}
	if neverFalls(times) {
		return whole
	}
	direction := timeDirection(times)
	var blocks []span
	start, distinct := 0, 1
	for row := 1; row <= len(times); row++ {
		if row < len(times) {
			step := (times[row] - times[row-1]) * direction
			if step > 0 {
				distinct++
			}
			if step >= 0 {
				continue
			}
		}
		block := span{start, row}
		if distinct < leastTimesInBlock || len(blocks) > 0 && !overlapInTime(times, blocks[0], block) {
			return whole
		}
		blocks, start, distinct = append(blocks, block), row, 1
	}
	if len(blocks) == 0 {
		return whole
	}
	return blocks
}

// timeDirection is -1 for a file that puts the newest row first, and otherwise 1.
func timeDirection(times []float64) float64 {
	balance := 0
	for row := 1; row < len(times); row++ {
		balance += oneIf(times[row] > times[row-1]) - oneIf(times[row] < times[row-1])
	}
	return math.Copysign(1, float64(balance))
}

// oneIf compiles to no branch, which shuffled rows would upset.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// neverFalls is false if a value is missing. It is twice as fast as slices.IsSorted.
func neverFalls(values []float64) bool {
	last := math.Inf(-1)
	for _, value := range values {
		if !(value >= last) {
			return false
		}
		last = value
	}
	return true
}

// overlapInTime reports whether two ordered blocks share half of the shorter one's time.
func overlapInTime(times []float64, a, b span) bool {
	ends := func(s span) (low, high float64) {
		return min(times[s.start], times[s.end-1]), max(times[s.start], times[s.end-1])
	}
	lowA, highA := ends(a)
	lowB, highB := ends(b)
	return min(highA, highB)-max(lowA, lowB) >= min(highA-lowA, highB-lowB)/2
}

// splitRuns returns the rows of each experiment. A block at a new position, or
// of other fields, is another sensor's record of the same experiment. So a block
// joins the first experiment that lacks its fields at its position.
func splitRuns(times []float64, space [][]float64, fields []quantity) [][]span {
	blocks := timeBlocks(times)
	if len(blocks) == 1 {
		return [][]span{blocks}
	}
	labels := slices.DeleteFunc(slices.Clone(space), func(at []float64) bool { return !labelsBlocks(at, blocks) })
	var runs [][]span
	nextRun := map[string][]int{} // for each field, by position
	for _, block := range blocks {
		var position []byte
		for _, at := range labels {
			position = binary.LittleEndian.AppendUint64(position, math.Float64bits(at[block.start]+0)) // -0 + 0 is 0
		}
		next := nextRun[string(position)]
		if next == nil {
			next = make([]int, len(fields))
			nextRun[string(position)] = next
		}
		var measured []int
		run := 0
		for f, field := range fields {
			if slices.ContainsFunc(field.readings, func(values []float64) bool { return slices.ContainsFunc(values[block.start:block.end], isPresent) }) {
				measured, run = append(measured, f), max(run, next[f])
			}
		}
		for _, f := range measured {
			next[f] = run + 1
		}
		if run == len(runs) {
			runs = append(runs, nil)
		}
		runs[run] = append(runs[run], block)
	}
	return runs
}

func isPresent(value float64) bool { return !math.IsNaN(value) }

// labelsBlocks reports whether a column keeps one value within most blocks.
func labelsBlocks(values []float64, blocks []span) bool {
	constant := 0
	for _, block := range blocks {
		if isConstant(values[block.start:block.end]) {
			constant++
		}
	}
	return 2*constant > len(blocks)
}

// isConstant passes over missing values.
func isConstant(values []float64) bool {
	first := slices.IndexFunc(values, isPresent)
	return !slices.ContainsFunc(values, func(v float64) bool { return !math.IsNaN(v) && v != values[first] })
}
