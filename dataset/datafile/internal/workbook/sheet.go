package workbook

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
)

// The size of Excel's sheets.
const (
	maxRows    = 1 << 20
	maxColumns = 1 << 14
)

// A sheetReader writes each row of a sheet as a line, up to its last filled cell.
type sheetReader struct {
	*book
	*scanner
	lines         []byte
	rows, width   int
	narrowest     int // of the rows that are not empty
	rowsOfNumbers int
}

func (b *book) readSheet(part string) (*sheetReader, error) {
	r := &sheetReader{book: b, scanner: open(b.parts[part]), lines: make([]byte, 0, len(b.parts[part])/3), narrowest: maxColumns}
	for r.child(1) {
		for isData := r.name == "sheetData"; isData && r.child(2); {
			if r.name != "row" {
				continue
			}
			if err := r.row(); err != nil {
				return nil, err
			}
		}
	}
	if r.isDamaged {
		return nil, fmt.Errorf("row %d: %w", r.rows+1, array.ErrDamaged)
	}
	return r, nil
}

func (r *sheetReader) row() error {
	for name, value := r.attribute(); name != ""; name, value = r.attribute() {
		if name == "r" {
			number, _ := strconv.Atoi(value) // without one, it follows the last
			for r.isDamaged = number > maxRows; !r.isDamaged && r.rows < number-1; r.rows++ {
				r.lines = append(r.lines, '\n')
			}
			break
		}
	}
	column, width, hasNumber := 0, 0, false
	for r.child(3) {
		if r.name != "c" {
			continue
		}
		c := r.cell(column + 1)
		if column = c.column; column <= width || column > maxColumns {
			r.isDamaged = true
		}
		if c.value == "" || r.isDamaged {
			continue
		}
		for range column - max(width, 1) {
			r.lines = append(r.lines, '\t')
		}
		if r.lines, width = append(r.lines, c.value...), column; len(r.lines) > array.MaxBytes {
			return array.ErrTooManyBytes
		}
		hasNumber = hasNumber || r.rowsOfNumbers < fewestRows && (c.isDate || isNumber(c.value))
	}
	if r.isDamaged {
		return nil // the caller says so
	}
	if hasNumber {
		r.rowsOfNumbers++
	}
	if width > 0 {
		r.width, r.narrowest = max(r.width, width), min(r.narrowest, width)
	}
	if r.lines, r.rows = append(r.lines, '\n'), r.rows+1; r.rows > array.MaxNumbers/max(r.width, 1) {
		return array.ErrTooManyNumbers
	}
	return nil
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return err == nil
}

type cell struct {
	column int // from 1
	value  string
	isDate bool
}

// cell reads the one that has just begun. It lies in the given column, unless it says otherwise.
func (r *sheetReader) cell(column int) (c cell) {
	c.column = column
	kind, style := "n", 0
	for name, value := r.attribute(); name != ""; name, value = r.attribute() {
		switch name {
		case "r":
			c.column = columnOf(value)
		case "t":
			kind = value
		case "s":
			style, _ = strconv.Atoi(value) // otherwise it is the default
		}
	}
	for r.child(4) {
		switch r.name {
		case "v":
			c.value = r.text()
		case "is":
			c.value, kind = richText(r.scanner), "is"
		}
	}
	switch {
	case c.value == "" || kind == "is":
	case kind == "s":
		index, err := strconv.Atoi(strings.TrimSpace(c.value))
		if r.isDamaged = r.isDamaged || err != nil || index < 0 || index >= len(r.texts); !r.isDamaged {
			c.value = r.texts[index]
		}
	case kind == "n" && uint(style) < uint(len(r.isDate)) && r.isDate[style]:
		if days, err := strconv.ParseFloat(strings.TrimSpace(c.value), 64); err == nil {
			return cell{c.column, r.date(days), true}
		}
		fallthrough
	default:
		c.value = plain(c.value)
	}
	return c
}

// columnOf takes a cell's name, such as AB12.
func columnOf(name string) (column int) {
	for i := 0; i < len(name) && column <= maxColumns; i++ {
		if letter := name[i] | 0x20 - 'a'; letter < 26 {
			column = 26*column + int(letter) + 1
		}
	}
	return column
}

// date keeps milliseconds, which are the most that Excel does.
func (b *book) date(days float64) string {
	return time.UnixMilli(b.epoch.UnixMilli() + int64(math.Round(days*24*60*60*1000))).UTC().Format(time.RFC3339Nano)
}

// padded gives every line that is not empty as many cells as the widest.
func (r *sheetReader) padded() []byte {
	if r.narrowest >= r.width {
		return r.lines
	}
	text, tabs := make([]byte, 0, len(r.lines)), bytes.Repeat([]byte{'\t'}, r.width-1)
	for line := range bytes.Lines(r.lines) {
		if line = line[:len(line)-1]; len(line) > 0 {
			text = append(append(text, line...), tabs[bytes.Count(line, tabs[:1]):]...)
		}
		text = append(text, '\n')
	}
	return text
}
