package sparsity

import (
	"encoding/binary"
	"slices"
)

// A Support lists columns, in ascending order.
type Support []int

// Within returns the places of a support's columns among some, leaving out those that have none.
func (s Support) Within(columns Support) (places Support) {
	for _, j := range s {
		if place, ok := slices.BinarySearch(columns, j); ok {
			places = append(places, place)
		}
	}
	return places
}

// Among is the reverse of [Support.Within].
func (s Support) Among(columns Support) Support { return pick(columns, s) }

// With returns the union of s and some columns.
func (s Support) With(columns ...int) Support {
	union := slices.Concat(s, columns)
	slices.Sort(union)
	return slices.Compact(union)
}

// Without returns what is left of s after some columns are taken out.
func (s Support) Without(columns ...int) Support {
	return slices.DeleteFunc(slices.Clone(s), func(j int) bool { return slices.Contains(columns, j) })
}

func (s Support) key() string {
	key := make([]byte, 0, 64) // on the stack
	for _, j := range s {
		key = binary.AppendUvarint(key, uint64(j))
	}
	return string(key)
}

// A set holds supports by their keys.
type set map[string]bool

// add reports whether the support is new.
func (s set) add(support Support) bool {
	before := len(s)
	s[support.key()] = true
	return len(s) > before
}

// pick returns the entries for some columns, or nil if there are none for any.
func pick[T any](entries []T, columns Support) []T {
	if entries == nil {
		return nil
	}
	picked := make([]T, len(columns))
	for i, j := range columns {
		picked[i] = entries[j]
	}
	return picked
}
