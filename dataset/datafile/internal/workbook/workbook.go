// Package workbook turns a sheet of an .xlsx file into tab-separated text, so that
// titles, headers and missing values follow the rules of any other table.
package workbook

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
)

// Is reports whether a zip file is a workbook.
func Is(file *io.SectionReader) bool {
	archive, err := zip.NewReader(file, file.Size())
	return err == nil && slices.ContainsFunc(archive.File, func(member *zip.File) bool { return strings.HasSuffix(member.Name, "xl/workbook.xml") })
}

// A Sheet has a line of text for each row, empty ones included, so that their numbers agree.
type Sheet struct {
	Name  string
	Text  []byte
	Width int
}

// A date is stored as a count of days, and only the way it is shown tells it from a number.
var shownAsDate = regexp.MustCompile(`(?i)\d[-/:]\d|\d\.\d+\.\d|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`)

var shownAsFraction = regexp.MustCompile(`^-?(?:(\d+) +)?(\d+)/(\d+)$`)

// Cells hold no separator, line break or quote of the text that they go into.
var plainCell = strings.NewReplacer("\t", " ", "\n", " ", "\r", " ", "\x00", " ", `"`, "'")

// Read returns the sheet of a name or, with no name, the only one that has rows of numbers.
func Read(file *io.SectionReader, name string) (found Sheet, err error) {
	if err := checkArchive(file); err != nil {
		return found, err
	}
	defer func() {
		if recover() != nil { // excelize trusts some of a file's indices
			err = array.ErrDamaged
		}
	}()
	book, err := excelize.OpenReader(io.NewSectionReader(file, 0, file.Size()), excelize.Options{UnzipSizeLimit: array.MaxBytes, UnzipXMLSizeLimit: array.MaxBytes})
	if err != nil {
		return found, array.ErrDamaged
	}
	defer func() { _ = book.Close() }() // it was only read
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if properties, err := book.GetWorkbookProps(); err == nil && properties.Date1904 != nil && *properties.Date1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	var candidates []string
	for _, sheet := range book.GetSheetList() {
		if name != "" && !strings.EqualFold(name, sheet) {
			continue
		}
		r := sheetReader{book: book, name: sheet, epoch: epoch}
		if err := r.read(); err != nil {
			return found, fmt.Errorf("sheet %q: %w", sheet, err)
		}
		if r.rowsOfNumbers >= 2 || name != "" {
			found, candidates = r.sheet(), append(candidates, sheet)
		}
	}
	switch {
	case len(candidates) > 1:
		return found, fmt.Errorf("the sheets %.200q all have rows of numbers; say which: --set data.sheet=NAME", candidates)
	case len(candidates) == 1:
		return found, nil
	case name != "":
		return found, fmt.Errorf("data.sheet names %q, but the sheets are %q", name, book.GetSheetList())
	}
	return found, errors.New("no sheet has rows of numbers; a formula has a value only once a spreadsheet program has saved it")
}

// checkArchive tests every checksum, because excelize reads a damaged member as far as it goes.
func checkArchive(file *io.SectionReader) error {
	archive, err := new(array.Budget).OpenZip(file, nil)
	if err != nil {
		return err
	}
	for _, member := range archive.File {
		stream, err := member.Open()
		if err == nil {
			_, err = io.Copy(io.Discard, stream)
		}
		if err != nil {
			return fmt.Errorf("%.40q: %w", member.Name, array.ErrDamaged)
		}
	}
	return nil
}

type sheetReader struct {
	book          *excelize.File
	name          string
	lines         []string
	width         int
	bytes         int
	rowsOfNumbers int
	epoch         time.Time // what dates count from
}

func (r *sheetReader) read() error {
	// Values as they are shown are rounded, and serve only to tell dates.
	const rowsToTellDates = 500
	stored, err := r.book.Rows(r.name)
	if _, isChart := errors.AsType[excelize.ErrSheetNotExist](err); isChart {
		return nil
	} else if err != nil {
		return array.ErrDamaged
	}
	shown, err := r.book.Rows(r.name)
	if err != nil {
		return array.ErrDamaged
	}
	isDate := map[int]bool{}
	for stored.Next() {
		cells, err := stored.Columns(excelize.Options{RawCellValue: true})
		var texts []string
		if err == nil && r.rowsOfNumbers < rowsToTellDates && shown.Next() {
			texts, err = shown.Columns()
		}
		if err != nil {
			return fmt.Errorf("row %d: %w", len(r.lines)+1, array.ErrDamaged)
		}
		r.add(cells, texts, isDate)
		if r.width*len(r.lines) > array.MaxNumbers {
			return array.ErrTooManyNumbers
		} else if r.bytes > array.MaxBytes {
			return array.ErrTooManyBytes
		}
	}
	return errors.Join(stored.Close(), shown.Close())
}

// add takes a row's cells as they are stored and, among the first rows, as they are shown.
func (r *sheetReader) add(cells, shown []string, isDate map[int]bool) {
	numbers := 0
	for i, cell := range cells {
		days, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
		if cells[i] = plainCell.Replace(cell); err != nil {
			continue
		}
		if numbers++; i < len(shown) {
			isDate[i] = r.isDate(days, shown[i])
		}
		if isDate[i] {
			cells[i] = r.date(days)
		}
	}
	if numbers > 0 {
		r.rowsOfNumbers++
	}
	line := strings.Join(cells, "\t")
	r.lines, r.width, r.bytes = append(r.lines, line), max(r.width, len(cells)), r.bytes+len(line)
}

// isDate tells a date by the way it is shown. 3/4 may be a day or a fraction, and 2024 a year.
func (r *sheetReader) isDate(days float64, shown string) bool {
	if parts := shownAsFraction.FindStringSubmatch(strings.TrimSpace(shown)); parts != nil {
		number := func(i int) float64 {
			x, _ := strconv.ParseFloat(parts[i], 64) // no whole part is 0
			return x
		}
		return math.Abs(number(1)+number(2)/number(3)-math.Abs(days)) > 1
	}
	return shownAsDate.MatchString(shown) || days > 0 && len(shown) == 4 && shown == r.date(days)[:4] && shown != strconv.Itoa(int(math.Round(days)))
}

// date keeps milliseconds, which are the most that Excel does. excelize would round to seconds.
func (r *sheetReader) date(days float64) string {
	return time.UnixMilli(r.epoch.UnixMilli() + int64(math.Round(days*24*60*60*1000))).UTC().Format(time.RFC3339Nano)
}

func (r *sheetReader) sheet() Sheet {
	var text bytes.Buffer
	for _, line := range r.lines {
		if line != "" {
			text.WriteString(line + strings.Repeat("\t", r.width-1-strings.Count(line, "\t")))
		}
		text.WriteByte('\n')
	}
	return Sheet{r.name, text.Bytes(), r.width}
}
