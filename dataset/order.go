package dataset

import (
	"cmp"
	"math"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/memory"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// Sorted returns the data with each field's samples ordered by their
// coordinates, time first, and then by value. Shuffled rows sort to the same
// bits. Samples that are in order already are shared with d, not copied.
func (d *Dataset) Sorted() *Dataset {
	return d.mapSamples(func(_ int, s Samples) Samples { return s.Sorted() })
}

// Sorted is [Dataset.Sorted] for one field's samples.
func (s Samples) Sorted() Samples {
	if s.inOrder(0, 0, len(s.Values)) {
		return s
	}
	return s.sortedCopy()
}

// inOrder checks some rows that agree in the coordinates before one. It reads a column at a time, which is quick.
func (s Samples) inOrder(coordinate, from, to int) bool {
	if coordinate == len(s.At) {
		for i := from + 1; i < to; i++ {
			if s.compare(i-1, i) > 0 {
				return false
			}
		}
		return true
	}
	at := s.At[coordinate][:to]
	for end := from + 1; from < to; from, end = end, end+1 {
		for end < len(at) && at[end] == at[from] {
			end++
		}
		if end < len(at) && !(at[end] > at[from]) || end-from > 1 && !s.inOrder(coordinate+1, from, end) {
			return false
		}
	}
	return true
}

// sortedCopy deals the samples into buckets by time, each small enough to sort within the cache.
// That is nearly linear where values are spread evenly, and little slower than one sort where they are not.
func (s Samples) sortedCopy() Samples {
	const perBucket = 1024
	times, workers := s.At[0], min(runtime.GOMAXPROCS(0), len(s.Values)/(16*perBucket)+1)
	b := newBuckets(floats.Min(times), floats.Max(times), len(times)/perBucket+1)
	// Each worker deals a share of the rows, to places of its own in every bucket.
	share := func(worker int) (from, to int) {
		return worker * len(times) / workers, (worker + 1) * len(times) / workers
	}
	places := make([][]int, workers)
	parallel.Each(workers, len(times), func(worker int) {
		from, to := share(worker)
		counts := make([]int, b.count)
		for _, time := range times[from:to] {
			counts[b.of(time)]++
		}
		places[worker] = counts
	})
	starts := make([]int, b.count+1)
	for bucket := range b.count {
		end := starts[bucket]
		for _, own := range places {
			own[bucket], end = end, end+own[bucket]
		}
		starts[bucket+1] = end
	}
	dealt := s.withColumns(func([]float64) []float64 { return memory.Make[float64](len(times)) })
	sources, columns := s.columns(), dealt.columns()
	parallel.Each(workers, len(times), func(worker int) {
		from, to := share(worker)
		for c, column := range columns {
			next, source := slices.Clone(places[worker]), sources[c]
			for i := from; i < to; i++ {
				place := &next[b.of(times[i])]
				column[*place] = source[i]
				*place++
			}
		}
	})
	parallel.Each(workers, len(times), func(worker int) {
		own := sorter{Samples: dealt, columns: columns}
		for bucket := worker; bucket < b.count; bucket += workers {
			own.sortInPlace(starts[bucket], starts[bucket+1])
		}
	})
	return dealt
}

// buckets cut a range evenly. A greater value never falls in an earlier one.
type buckets struct {
	low, scale float64
	count      int
}

func newBuckets(low, high float64, count int) buckets {
	if scale := float64(count) / (high - low); !notFinite(scale) && scale > 0 {
		return buckets{low, scale, count}
	}
	return buckets{count: 1}
}

func (b buckets) of(value float64) int { return min(int((value-b.low)*b.scale), b.count-1) }

// A sorter orders stretches of samples, with memory that it uses again.
type sorter struct {
	Samples
	columns     [][]float64
	rows, spare []int
	moved       []float64
	ends        [sortLevels][]int
}

// sortLevels is how often rows are dealt, at most, before they are compared.
const sortLevels = 5

func (s *sorter) sortInPlace(from, to int) {
	s.rows = s.rows[:0]
	for row := from; row < to; row++ {
		s.rows = append(s.rows, row)
	}
	s.sort(s.rows, 0)
	for _, column := range s.columns {
		s.moved = s.moved[:0]
		for _, row := range s.rows {
			s.moved = append(s.moved, column[row])
		}
		copy(column[from:], s.moved)
	}
}

// sort deals the rows by the first column in which they differ, and then sorts each bucket.
func (s *sorter) sort(rows []int, level int) {
	const few = 8
	if len(rows) <= few || level == sortLevels {
		slices.SortFunc(rows, s.compare)
		return
	}
	keys, b := s.firstKeys(rows)
	s.ends[level] = append(s.ends[level][:0], make([]int, b.count+1)...)
	s.spare = append(s.spare[:0], rows...)
	ends := s.ends[level]
	for _, row := range rows {
		ends[b.of(keys[row])+1]++
	}
	for bucket := range b.count {
		ends[bucket+1] += ends[bucket]
	}
	for _, row := range s.spare {
		place := &ends[b.of(keys[row])] // it moves from the bucket's start to its end
		rows[*place] = row
		*place++
	}
	start := 0
	for _, end := range ends {
		if end-start > 1 {
			s.sort(rows[start:end], level+1)
		}
		start = end
	}
}

// firstKeys returns the first column in which some rows differ, with a bucket for each row.
func (s *sorter) firstKeys(rows []int) (keys []float64, b buckets) {
	for _, keys = range s.columns[:len(s.At)+1] {
		low, high := keys[rows[0]], keys[rows[0]]
		for _, row := range rows {
			if key := keys[row]; key < low {
				low = key
			} else if key > high {
				high = key
			}
		}
		if b = newBuckets(low, high, len(rows)); low < high {
			break
		}
	}
	return keys, b
}

func (s Samples) compare(i, j int) int {
	for _, at := range s.At {
		if at[i] != at[j] {
			return cmp.Compare(at[i], at[j])
		}
	}
	// The bits tell 0 from -0.
	a, b := s.Values[i], s.Values[j]
	order := cmp.Or(cmp.Compare(a, b), cmp.Compare(math.Float64bits(a), math.Float64bits(b)))
	if order == 0 && s.Deviations != nil {
		return cmp.Compare(s.Deviations[i], s.Deviations[j])
	}
	return order
}

// take copies the given samples, in the given order.
func (s Samples) take(rows []int) Samples {
	return s.withColumns(func(from []float64) []float64 {
		to := make([]float64, len(rows))
		for i, row := range rows {
			to[i] = from[row]
		}
		return to
	})
}

func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
