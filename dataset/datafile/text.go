package datafile

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/deepmod-go/deepmod/internal/fault"
)

// The layout is judged on the file's first lines, up to these many lines and bytes.
const (
	headLines = 500
	headBytes = 1 << 20
)

// parseSamples reads a table that has a row for each sample.
func parseSamples(path string, content []byte, options Options) (*table, error) {
	return parseText(path, content,
		func(path string, head []line) (layout, error) { return findLayout(path, head, options.timeHeader()) },
		func(width int) ([]string, error) { return nameColumns(path, width, options) })
}

// parseText reads a table, given ways to find its layout and to name the columns where it has no header.
func parseText(path string, content []byte, arrange func(path string, head []line) (layout, error), name func(width int) ([]string, error)) (*table, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(content))
	if err != nil {
		return nil, fault.Input("%s: %w", path, err)
	}
	if strings.Contains(text, "\x00") {
		return nil, fault.Input("%s is not a text table; %s", path, useAnotherFormat)
	}
	head, err := firstLines(path, text)
	if err != nil {
		return nil, err
	}
	layout, err := arrange(path, head)
	if err != nil {
		return nil, err
	}
	rows := max(strings.Count(text, "\n"), strings.Count(text, "\r")) + 1
	switch {
	case layout.width > maxColumns:
		return nil, fault.Input("%s has %d columns, over the limit of %d; %s", path, layout.width, maxColumns, useLongFormat)
	case rows > maxNumbers/layout.width:
		return nil, tooManyNumbers(path)
	}
	names := layout.header
	if names == nil {
		if names, err = name(layout.width); err != nil {
			return nil, err
		}
	}
	columns := make([]textColumn, len(names))
	for i, name := range names {
		columns[i] = textColumn{header: name, values: make([]float64, 0, min(rows, len(text)/len(names)))}
	}
	if err := readRows(path, text, layout, columns); err != nil {
		return nil, err
	}
	return &table{source: path, isHeadless: layout.header == nil && names[0] == "", columns: finishColumns(path, columns)}, nil
}

func firstLines(path, text string) ([]line, error) {
	var head []line
	size := 0
	for l := range lines(text) {
		if len(l.text) > maxLineBytes {
			return nil, lineTooLong(path, l)
		}
		head = append(head, l)
		if size += len(l.text); len(head) == headLines || size > headBytes {
			break
		}
	}
	if len(head) == 0 {
		return nil, fault.Input("%s is empty", path)
	}
	return head, nil
}

func readRows(path, text string, layout layout, columns []textColumn) error {
	var cells []string
	for l := range lines(text) {
		if _, isComment := l.comment(); isComment || l.number < layout.firstLine {
			continue
		}
		if len(l.text) > maxLineBytes {
			return lineTooLong(path, l)
		}
		var err error
		if cells, err = layout.separator.split(l.text, cells); err != nil {
			return fault.Input("%s:%d: %w", path, l.number, err)
		}
		filled := withoutTrailingBlanks(cells)
		// The header comes again where files were joined.
		if len(filled) == 0 || slices.Equal(filled, layout.header) {
			continue
		}
		if len(filled) > len(columns) || len(cells) < len(columns) {
			return fault.Input("%s:%d: %s", path, l.number, layout.whyRagged(filled))
		}
		for i := range columns {
			columns[i].add(cells[i], l.number)
		}
	}
	return nil
}

func (l layout) whyRagged(cells []string) string {
	why := fmt.Sprintf("the row has %s, but the table has %s", plural(len(cells), "cell"), plural(l.width, "column"))
	switch {
	case len(cells) < l.width:
		return why + "; write NaN for a missing value, and start a comment with #"
	case l.separator == ",":
		return why + "; if commas also stand inside numbers, separate the cells with semicolons"
	}
	return why + "; give every column a name"
}

func lineTooLong(path string, l line) error {
	return fault.Input("%s:%d: the line is over the limit of %d MiB; %s", path, l.number, maxLineBytes>>20, useLongFormat)
}
