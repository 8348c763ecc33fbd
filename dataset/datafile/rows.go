package datafile

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// A piece is a chunk, with what one core has made of it.
type piece struct {
	chunk
	columns []textColumn
	cells   []string // of the last row
	dropped int      // the rows outside the window
	err     error
}

// readRows parses chunks side by side, starting with those given, and joins them in order. It counts the rows outside the window.
func (l *layout) readRows(from *chunker, pieces []*piece, columns []textColumn) (dropped int, err error) {
	const mostPieces = 16
	for filled := len(pieces); ; filled = 0 {
		for len(pieces) < min(4*runtime.GOMAXPROCS(0), mostPieces) && !from.ended {
			pieces = append(pieces, &piece{})
		}
		var parsing sync.WaitGroup
		for i, p := range pieces {
			if i >= filled {
				p.err = from.fill(&p.chunk)
			}
			if p.err != nil {
				break
			}
			parsing.Go(func() { p.err = l.parse(from.name, p) })
		}
		parsing.Wait()
		for _, p := range pieces {
			if p.err != nil {
				return 0, p.err
			}
			if len(columns[0].values)+len(p.columns[0].values) > array.MaxNumbers/len(columns) {
				return 0, tooManyNumbers(from.name)
			}
			for i := range columns {
				columns[i].extend(&p.columns[i])
			}
			dropped, p.dropped = dropped+p.dropped, 0
		}
		if from.ended {
			return dropped, nil
		}
	}
}

func (l *layout) parse(path string, p *piece) error {
	if p.columns == nil {
		p.columns = make([]textColumn, l.width)
	}
	for i := range p.columns {
		p.columns[i] = textColumn{values: slices.Grow(p.columns[i].values[:0], min(p.lines+1, len(p.bytes)/l.width))}
	}
	header := withoutTrailingBlanks(l.header)
	mayBePlain := l.filter == nil && (header == nil || slices.ContainsFunc(header, func(name string) bool { return !isValue(name) }))
	for from, wait, patience := newCursor(p.text(), p.before), 0, 0; from.rest != ""; wait-- {
		// Where rows are not plain, ever fewer are tried.
		if wait <= 0 && mayBePlain && from.before >= l.firstLine {
			for l.addPlainRow(&from, p.columns) {
				patience = 0
			}
			wait, patience = patience, min(2*patience+1, 255)
		}
		if err := l.addRow(path, from.next(), header, p); err != nil {
			return err
		}
	}
	return nil
}

// addPlainRow is a quick way to do what addRow does, for a line of short numbers that tell nothing new about their columns.
// It leaves any other alone.
func (l *layout) addPlainRow(from *cursor, columns []textColumn) bool {
	text, mark := from.rest, l.separator[0]
	for i := range columns {
		for text != "" && text[0] == ' ' {
			text = text[1:]
		}
		c := &columns[i]
		value, length, hasPoint := c.lastValue, len(c.lastNumber), false
		if !c.repeats || !strings.HasPrefix(text, c.lastNumber) {
			value, length, hasPoint = scanShort(text)
		}
		gap := 0
		if i == len(columns)-1 {
			gap = lineEnd(text[length:])
		} else if length < len(text) && text[length] == mark {
			gap = 1
		}
		if length == 0 || gap == 0 || c.count[number] == 0 || c.point.line == 0 && hasPoint || len(from.rest)-len(text)+length > maxLineBytes {
			for taken := range i {
				c = &columns[taken]
				c.values = c.values[:len(c.values)-1]
				c.count[number]--
			}
			return false
		}
		c.repeats, c.lastNumber, c.lastValue = value == c.lastValue, text[:length], value
		text, c.values = text[length+gap:], append(c.values, value)
		c.count[number]++
	}
	from.rest = text
	from.before++
	return true
}

func (l *layout) addRow(path string, row line, header []string, p *piece) (err error) {
	if trimmed(row.text) == "" || row.number < l.firstLine {
		return nil
	} else if _, isComment := row.comment(); isComment {
		return nil
	}
	if len(row.text) > maxLineBytes {
		return lineTooLong(path, row.number)
	}
	if p.cells, err = l.separator.split(row.text, p.cells); err != nil {
		return fault.Input("%s:%d: %w", path, row.number, err)
	}
	switch filled := withoutTrailingBlanks(p.cells); {
	case len(filled) == 0 || slices.Equal(filled, header): // it comes again where files were joined
	case len(filled) > l.width || len(p.cells) < l.width:
		return fault.Input("%s:%d: %s", path, row.number, l.whyRagged(filled))
	case l.filter != nil && row.number > wholeLines && l.filter.drops(p.cells):
		p.dropped++
	default:
		for i := range p.columns {
			p.columns[i].add(p.cells[i], row.number)
		}
	}
	return nil
}

func (l *layout) whyRagged(cells []string) string {
	why := fmt.Sprintf("the row has %s, but the table has %s", plural(len(cells), "cell"), plural(l.width, "column"))
	switch {
	case len(cells) < l.width:
		return why + "; write NaN for a missing value, and start a comment with #"
	case l.separator == ",":
		return why + "; if commas also stand inside numbers, separate the cells with semicolons"
	}
	return why + "; give every column a name"
}
