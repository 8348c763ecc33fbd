package datafile

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var numberInName = regexp.MustCompile(`[-−]?(\d+([.,]\d+)?|\B\.\d+)([eE][-+]?\d+)?`)

// A numbering is the number that sets each of some names apart, as in V1, V2 and V10.
type numbering struct {
	values []float64
	// before and after are the rest of the first name.
	before, after string
}

// findNumbering reports false unless the names differ in one number, and in no other.
func findNumbering(names []string) (n numbering, ok bool) {
	places := make([][][]int, len(names))
	for i, name := range names {
		if places[i] = numberInName.FindAllStringIndex(name, -1); len(places[i]) != len(places[0]) {
			return n, false
		}
	}
	for k := range places[0] {
		values, dashes := make([]float64, len(names)), true
		for i, name := range names {
			from, to := places[i][k][0], places[i][k][1]
			values[i], _ = parseCell(name[from:to])
			last, _ := utf8.DecodeLastRuneInString(name[:from])
			dashes = dashes && name[from] == '-' && (unicode.IsLetter(last) || unicode.IsDigit(last))
		}
		if isConstant(values) {
			continue
		}
		if ok || slices.ContainsFunc(values, math.IsNaN) {
			return n, false
		}
		// In node-1 and node-2 the dash is no minus, because every name has it after a word.
		for i := 0; dashes && i < len(values); i++ {
			values[i] = -values[i]
		}
		n, ok = numbering{values, names[0][:places[0][k][0]], names[0][places[0][k][1]:]}, true
	}
	return n, ok
}

// pattern is a name with a mark for each number.
func pattern(name string) string {
	return strings.Join(strings.Fields(numberInName.ReplaceAllString(name, "#")), "")
}
