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
	*document
	lines         []byte
	rows, width   int
	narrowest     int // of the rows that are not empty
	rowsOfNumbers int // up to fewestRows
	spare         []byte
}

// readSheet finds no rows in a chart.
func (b *book) readSheet(part []byte) (*sheetReader, error) {
	r := &sheetReader{book: b, document: open(part), lines: make([]byte, 0, len(part)/3), narrowest: maxColumns}
	for r.within(1) {
		for isData := string(r.name) == "sheetData"; isData && r.within(2); {
			if string(r.name) != "row" {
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

// row reads the one that has just begun. It follows the last, unless it has a number.
func (r *sheetReader) row() error {
	own, width, hasNumber := r.depth, 0, false
	for name, value := range r.attributes {
		if string(name) == "r" {
			number, _ := strconv.Atoi(string(value))
			for r.isDamaged = number > maxRows; !r.isDamaged && r.rows < number-1; r.rows++ {
				r.lines = append(r.lines, '\n')
			}
		}
	}
	for c := (cell{}); r.within(own); {
		if string(r.name) != "c" {
			continue
		}
		if c = r.cell(c.column + 1); len(c.value) == 0 {
			continue
		} else if r.isDamaged = r.isDamaged || c.column <= width || c.column > maxColumns; r.isDamaged {
			break
		}
		for range c.column - max(width, 1) {
			r.lines = append(r.lines, '\t')
		}
		if r.lines, width = append(r.lines, c.value...), c.column; len(r.lines) > array.MaxBytes {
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
	if r.lines, r.rows = append(r.lines, '\n'), r.rows+1; int64(r.rows)*int64(r.width) > array.MaxNumbers {
		return array.ErrTooManyNumbers
	}
	return nil
}

func isNumber(text []byte) bool {
	_, err := strconv.ParseFloat(strings.Replace(string(text), ",", ".", 1), 64)
	return err == nil
}

// A cell's value lasts until the next is read.
type cell struct {
	column int // from 1
	value  []byte
	isDate bool
}

// cell reads the one that has just begun. It lies in the given column, unless it says otherwise.
func (r *sheetReader) cell(column int) cell {
	own, style, isNumeric, isShared := r.depth, 0, true, false
	for name, value := range r.attributes {
		switch string(name) {
		case "r":
			column = columnOf(value)
		case "t":
			isNumeric, isShared = string(value) == "n", string(value) == "s"
		case "s":
			style, _ = strconv.Atoi(string(value)) // otherwise it is the default
		}
	}
	for r.spare = r.spare[:0]; r.within(own); {
		switch string(r.name) {
		case "v":
			r.spare = r.appendText(r.spare[:0])
		case "is":
			r.spare = appendRichText(r.spare[:0], r.document)
		}
	}
	value := r.spare
	if isShared && len(value) > 0 {
		index, err := strconv.Atoi(string(bytes.TrimSpace(value)))
		if r.isDamaged = r.isDamaged || err != nil || index < 0 || index >= len(r.textEnds)-1; !r.isDamaged {
			value = r.texts[r.textEnds[index]:r.textEnds[index+1]]
		}
	} else if isNumeric && uint(style) < uint(len(r.isDate)) && r.isDate[style] {
		if days, err := strconv.ParseFloat(string(bytes.TrimSpace(value)), 64); err == nil {
			r.spare = r.date(days).AppendFormat(value[:0], time.RFC3339Nano)
			return cell{column, r.spare, true}
		}
	}
	return cell{column, plain(value), false}
}

// columnOf takes a cell's name, such as AB12.
func columnOf(name []byte) (column int) {
	for _, c := range name {
		if letter := c | 0x20 - 'a'; letter < 26 && column <= maxColumns {
			column = 26*column + int(letter) + 1
		}
	}
	return column
}

// date keeps milliseconds, which are the most that Excel does.
func (b *book) date(days float64) time.Time {
	return time.UnixMilli(b.epoch.UnixMilli() + int64(math.Round(days*24*60*60*1000))).UTC()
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
