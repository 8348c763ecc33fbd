package datafile

import (
	"math"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/internal/fault"
)

// A layout says how a text table is arranged.
type layout struct {
	filter    rowFilter
	separator separator
	header    []string // nil if there is none
	units     []string // the row below the header, if it is one of units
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
func findLayout(path string, head []line, options Options) (layout, error) {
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
	at, header := findHeader(above, sep, found.width, usual.cells, options)
	if header == nil && options.AcrossColumns != "" {
		return withPositionsRow(found, path, head[rows[0].index])
	} else if header == nil {
		return found, nil
	}
	found.header, found.width, found.firstLine = header, len(header), above[at].number+1
	// A row of units may stand between the header and the data.
	if below := above[at+1:]; len(below) > 0 {
		if cells, _ := sep.split(below[0].text, nil); !slices.ContainsFunc(cells, isValue) {
			if found.firstLine = below[0].number + 1; len(withoutTrailingBlanks(cells)) <= found.width && len(cells) >= found.width {
				found.units = cells
			}
		}
	}
	return found, nil
}

// withPositionsRow takes a wide table's first row for its header, though that has no word.
func withPositionsRow(l layout, path string, first line) (layout, error) {
	cells, _ := l.separator.split(first.text, nil)
	if l.header, l.firstLine = cells[:l.width], first.number+1; !arePositions(l.header[1:]) {
		return l, fault.Input("%s:%d: data.across_columns needs a first row of positions in order, after a cell for the corner", path, first.number)
	}
	l.header[0] = ""
	return l, nil
}

// arePositions reports whether the cells are several numbers, all rising or all falling.
func arePositions(cells []string) bool {
	values := make([]float64, len(cells))
	for i, cell := range cells {
		if values[i], _ = parseCell(cell); math.IsNaN(values[i]) || i > 1 && (values[i]-values[i-1])*(values[1]-values[0]) <= 0 {
			return false
		}
	}
	return len(values) > 1
}

// isWideHeader reports whether the names are a corner and then positions, for a table that names no time.
func isWideHeader(names []string, options Options) bool {
	return len(names) > 2 && (options.AcrossColumns != "" || isSpaceName(names[0]) || cornerOfTwo().MatchString(names[0])) &&
		!slices.ContainsFunc(names[1:], func(name string) bool { return !numberInName.MatchString(name) })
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
		if _, isComment := l.comment(); isComment || sep != blanks && !strings.Contains(l.text, string(sep)) {
			continue
		}
		cells, _ = sep.split(l.text, cells) // a broken line is reported when the rows are read
		if len(cells) < 2 {                 // as with most wrong separators, and a whole line is slow to judge
			continue
		}
		values, texts := 0, 0
		for _, cell := range cells {
			if _, k := parseCell(cell); k.isValue() {
				values++
			} else if k != missing {
				texts++
			}
		}
		// A wide table's header has numbers too.
		if values >= 2 && (texts != 1 || !isTimeName(cells[0], "") || !arePositions(withoutTrailingBlanks(cells)[1:])) {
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
func findHeader(above []line, sep separator, least, most int, options Options) (at int, header []string) {
	bestRank, timeName := 0, options.timeHeader()
	for i, l := range above {
		text, isComment := l.comment()
		for _, names := range headerReadings(text, sep) {
			fits := least <= len(names) && len(names) <= most
			hasTime := slices.ContainsFunc(names, func(name string) bool { return isTimeName(name, timeName) })
			allNames := !slices.ContainsFunc(names, func(name string) bool { return name != "" && !startsWithLetter(name) })
			rank := 0
			switch {
			case hasTime && fits && allNames:
				rank = 5
			case fits && (hasTime || isWideHeader(names, options)):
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
	// What is in brackets is set aside, and put back once the line is split.
	const mark = "\x00"
	bracketed := units.FindAllString(text, -1)
	for _, sep := range []separator{sep, ",", blanks} {
		before, next := len(readings), 0
		if add(sep, units.ReplaceAllString(text, mark)); len(readings) == before {
			continue
		}
		for i, name := range readings[before] {
			parts := strings.Split(name, mark)
			for p := range parts[1:] {
				parts[p], next = parts[p]+bracketed[next], next+1
			}
			readings[before][i] = strings.TrimSpace(strings.Join(parts, ""))
		}
	}
	return readings
}

func isValue(cell string) bool {
	_, k := parseCell(cell)
	return k.isValue()
}
