package datafile

import (
	"slices"

	"github.com/deepmod-go/deepmod/internal/fault"
)

// A layout says how a text table is arranged.
type layout struct {
	separator separator
	header    []string // nil if there is none
	width     int      // the cells in a row, less trailing empty ones
	firstLine int      // where the rows of data start
}

// A rowShape tells rows of data from the titles and settings above them.
type rowShape struct{ cells, texts int }

// A row is a line of data that a separator splits into two values or more.
type row struct {
	index int // among the lines examined
	shape rowShape
	width int
}

// findLayout works the layout out from the first lines of a file.
func findLayout(path string, head []line, timeName string) (layout, error) {
	sep, rows := findSeparator(head)
	if len(rows) == 0 {
		return layout{}, fault.Input("%s has no rows of numbers; a table needs a column of times and a column of values", path)
	}
	found := layout{separator: sep, firstLine: head[rows[0].index].number}
	usual := usualShape(rows)
	rows = slices.DeleteFunc(rows, func(r row) bool { return r.shape != usual })
	for _, r := range rows {
		found.width = max(found.width, r.width)
	}
	above := head[:rows[0].index]
	at, header := findHeader(above, sep, found.width, usual.cells, timeName)
	if header == nil {
		return found, nil
	}
	found.header, found.width, found.firstLine = header, len(header), above[at].number+1
	// A row of units may stand between the header and the data.
	if below := above[at+1:]; len(below) > 0 {
		if cells, _ := sep.split(below[0].text, nil); !slices.ContainsFunc(cells, isValue) {
			found.firstLine = below[0].number + 1
		}
	}
	return found, nil
}

// findSeparator prefers the separator that leaves most rows with nothing but
// values, and then the one that gives most rows at all.
func findSeparator(head []line) (best separator, bestRows []row) {
	bestClean := -1
	for _, sep := range separators {
		rows, clean := rowsOfData(head, sep), 0
		for _, r := range rows {
			if r.shape.texts == 0 {
				clean++
			}
		}
		// A stray line of numbers must not outvote a table with a text column.
		if 2*clean < len(head) {
			clean = 0
		}
		if clean > bestClean || clean == bestClean && len(rows) > len(bestRows) {
			best, bestRows, bestClean = sep, rows, clean
		}
	}
	return best, bestRows
}

func rowsOfData(head []line, sep separator) []row {
	var rows []row
	var cells []string
	for i, l := range head {
		if _, isComment := l.comment(); isComment {
			continue
		}
		cells, _ = sep.split(l.text, cells) // a broken line is reported when the rows are read
		values, texts := 0, 0
		for _, cell := range cells {
			if _, k := parseCell(cell); k.isValue() {
				values++
			} else if k != missing {
				texts++
			}
		}
		if values >= 2 {
			rows = append(rows, row{i, rowShape{len(cells), texts}, len(withoutTrailingBlanks(cells))})
		}
	}
	return rows
}

func usualShape(rows []row) rowShape {
	counts := map[rowShape]int{}
	usual := rows[0].shape
	for _, r := range rows {
		if counts[r.shape]++; counts[r.shape] >= counts[usual] {
			usual = r.shape
		}
	}
	return usual
}

// findHeader picks the line above the data that names its columns: the lowest
// of those that are likeliest. Rows have from least to most cells.
func findHeader(above []line, sep separator, least, most int, timeName string) (at int, header []string) {
	bestRank := 0
	for i, l := range above {
		text, isComment := l.comment()
		for _, names := range headerReadings(text, sep) {
			fits := least <= len(names) && len(names) <= most
			hasTime := slices.ContainsFunc(names, func(name string) bool { return isTimeName(name, timeName) })
			allNames := !slices.ContainsFunc(names, func(name string) bool { return name != "" && !isWord(name) })
			rank := 0
			switch {
			case hasTime && fits && allNames:
				rank = 5
			case hasTime && fits:
				rank = 4
			case fits && allNames && !isComment:
				rank = 3
			case hasTime && len(names) >= 2 && !isComment:
				rank = 2 // so that the mismatch is reported
			case fits && allNames:
				rank = 1
			}
			// Without a time to go by, the upper of two adjacent lines has the names and the lower the units.
			isUnits := rank == 3 && bestRank == 3 && above[at].number == l.number-1
			if rank > bestRank || rank > 0 && rank == bestRank && i > at && !isUnits {
				at, header, bestRank = i, names, rank
			}
		}
	}
	return at, header
}

// headerReadings lists the ways to split a header. One that was typed into a
// comment need not use the data's separator, and units may hold a separator.
func headerReadings(text string, sep separator) [][]string {
	var readings [][]string
	add := func(sep separator, text string) {
		if names, err := sep.split(text, nil); err == nil {
			readings = append(readings, withoutTrailingBlanks(names))
		}
	}
	if sep != blanks {
		add(sep, text)
	}
	for _, sep := range []separator{sep, ",", blanks} {
		add(sep, units.ReplaceAllString(text, ""))
	}
	return readings
}

func isValue(cell string) bool {
	_, k := parseCell(cell)
	return k.isValue()
}

// isWord goes by the first letter alone, because Na is a name as well as a missing value.
func isWord(cell string) bool { return startsWithLetter.MatchString(cell) }
