package datafile

import (
	"strings"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/memory"
)

// The layout is judged on the file's first lines, up to these many lines and bytes.
const (
	headLines = 500
	headBytes = 1 << 20
)

// textRules are the ways to find a table's layout, and to name its columns if it has no header.
type textRules struct {
	arrange func(path string, head []line) (layout, error)
	name    func(path string, width int) ([]string, error)
	sheet   string // of a workbook
	// filter, if set, picks the rows to pass over in a table with some headers.
	filter func(headers []string) rowFilter
}

// sampleRules read a table of measurements.
func sampleRules(options Options) textRules {
	rules := textRules{
		func(path string, head []line) (layout, error) { return findLayout(path, head, options) },
		func(path string, width int) ([]string, error) { return nameColumns(path, width, options) },
		options.Sheet, nil,
	}
	if len(options.window()) > 0 {
		rules.filter = func(headers []string) rowFilter { return newRowFilter(headers, options) }
	}
	return rules
}

func (f *file) readText(rules textRules) (*table, error) {
	if err := f.checkSize(); err != nil && rules.filter == nil {
		return nil, err
	}
	return parseText(newChunker(f.name, f, f.failed), rules, func(width int) (int, error) {
		// Unpacking twice pays only where the limit may be passed.
		if f.isPacked && !f.mayBeHuge {
			return 0, nil
		}
		rows, err := f.countRows(array.MaxNumbers / width)
		if err == nil && rows > array.MaxNumbers/width {
			err = tooManyNumbers(f.name)
		}
		return min(rows, int(f.size)/width), err
	})
}

// parseText reads a table. expectedRows says how many rows to make room for.
func parseText(from *chunker, rules textRules, expectedRows func(width int) (int, error)) (*table, error) {
	head, pieces, err := firstLines(from)
	if err != nil {
		return nil, err
	}
	layout, err := rules.arrange(from.name, head)
	if err != nil {
		return nil, err
	}
	if layout.width > maxColumns {
		return nil, fault.Input("%s has %d columns, over the limit of %d; %s", from.name, layout.width, maxColumns, useLongFormat)
	}
	names := layout.header
	if names == nil {
		if names, err = rules.name(from.name, layout.width); err != nil {
			return nil, err
		}
	}
	if rules.filter != nil {
		layout.filter = rules.filter(names)
	}
	rows := 0
	if layout.filter == nil {
		if rows, err = expectedRows(layout.width); err != nil {
			return nil, err
		}
	}
	columns := make([]textColumn, len(names))
	for i, name := range names {
		columns[i] = textColumn{header: name, values: memory.Make[float64](rows)[:0]}
	}
	dropped, err := layout.readRows(from, pieces, columns)
	if err != nil {
		return nil, err
	}
	t := &table{source: from.name, isHeadless: layout.header == nil && names[0] == "", columns: finishColumns(from.name, columns, layout.units)}
	if dropped > 0 {
		t.remarks = append(t.remarks, plural(dropped, "row")+" outside the window not read")
	}
	return t, nil
}

// firstLines also returns the chunks that it has read.
func firstLines(from *chunker) (head []line, pieces []*piece, err error) {
	size, p := 0, &piece{}
	for !from.ended {
		if err := from.fill(&p.chunk); err != nil {
			return nil, nil, err
		}
		if strings.TrimSpace(p.text()) == "" {
			continue
		}
		pieces = append(pieces, p)
		for l := range lines(p.text(), p.before) {
			head = append(head, line{l.number, strings.Clone(l.text)})
			if size += len(l.text); len(head) == headLines || size > headBytes && len(head) > 2 {
				return head, pieces, nil
			}
		}
		p = &piece{}
	}
	if len(head) == 0 {
		return nil, nil, fault.Input("%s is empty", from.name)
	}
	return head, pieces, nil
}
