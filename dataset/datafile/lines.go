package datafile

import (
	"encoding/csv"
	"errors"
	"iter"
	"slices"
	"strings"
)

// A line is a line of text that is not blank, numbered from 1.
type line struct {
	number int
	text   string
}

// lines splits text at LF, CRLF or CR, and leaves blank lines out. So many lines came before it.
func lines(text string, before int) iter.Seq[line] {
	return func(yield func(line) bool) {
		for from := newCursor(text, before); from.rest != ""; {
			if l := from.next(); trimmed(l.text) != "" && !yield(l) {
				return
			}
		}
	}
}

// A cursor is at the start of a line.
type cursor struct {
	rest       string
	before     int // the lines that it has passed
	hasReturns bool
}

func newCursor(text string, before int) cursor {
	return cursor{text, before, strings.Contains(text, "\r")}
}

// next passes a line, which may be blank.
func (c *cursor) next() line {
	text, end := c.rest, 0
	if c.hasReturns {
		for end < len(text) && text[end] != '\r' && text[end] != '\n' {
			end++
		}
	} else if end = strings.IndexByte(text, '\n'); end < 0 {
		end = len(text)
	}
	c.rest, c.before = text[end+lineEnd(text[end:]):], c.before+1
	return line{c.before, text[:end]}
}

// lineEnd measures the LF, CRLF or CR that some text starts with.
func lineEnd(text string) int {
	switch {
	case text == "" || text[0] != '\n' && text[0] != '\r':
		return 0
	case text[0] == '\r' && len(text) > 1 && text[1] == '\n':
		return 2
	}
	return 1
}

// A spreadsheet's errors start as a comment does, but stand in rows of data.
var spreadsheetErrors = []string{"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"}

// comment returns the line without its comment mark, and whether it had one.
func (l line) comment() (text string, isComment bool) {
	const marks = "#%`"
	if first := l.text[0]; '+' <= first && first <= '9' { // most lines start with a number
		return l.text, false
	}
	text = strings.TrimLeft(l.text, " \t")
	if text == "" || strings.IndexByte(marks, text[0]) < 0 ||
		slices.ContainsFunc(spreadsheetErrors, func(e string) bool { return strings.HasPrefix(text, e) }) {
		return l.text, false
	}
	return strings.TrimLeft(text, marks), true
}

// A separator parts the cells of a row.
type separator string

// blanks stands for any run of spaces and tabs.
const blanks separator = " "

// separators is in order of preference: a table with semicolons or tabs may
// have commas inside its cells, and any table may have spaces.
var separators = []separator{";", "\t", "|", ",", blanks}

// split appends the trimmed cells of a row to cells[:0].
func (s separator) split(row string, cells []string) ([]string, error) {
	cells = cells[:0]
	if s == blanks && !strings.Contains(row, `"`) {
		return slices.AppendSeq(cells, strings.FieldsSeq(row)), nil
	}
	// Cells are too short for strings.Index to pay.
	start, mark := 0, s[0]
	for i := range len(row) {
		switch row[i] {
		case mark:
			cells, start = append(cells, trimmed(row[start:i])), i+1
		case '"':
			return s.splitQuoted(row)
		}
	}
	return append(cells, trimmed(row[start:])), nil
}

// trimmed saves the call for a cell with visible ASCII at each end.
func trimmed(cell string) string {
	if cell != "" && cell[0]-'!' < 94 && cell[len(cell)-1]-'!' < 94 {
		return cell
	}
	return strings.TrimSpace(cell)
}

func (s separator) splitQuoted(row string) ([]string, error) {
	if s == blanks {
		row = strings.Join(strings.Fields(row), " ")
	}
	reader := csv.NewReader(strings.NewReader(row))
	reader.Comma, reader.TrimLeadingSpace, reader.LazyQuotes = rune(s[0]), s != "\t", true
	cells, err := reader.Read()
	if err != nil {
		return nil, err
	}
	if strings.Count(row, `"`)%2 == 1 && !strings.Contains(strings.Join(cells, ""), `"`) {
		return nil, errors.New("a quote is not closed; a cell cannot hold a line break")
	}
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return cells, nil
}

// withoutTrailingBlanks drops the empty cells that trailing separators leave.
func withoutTrailingBlanks(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}
