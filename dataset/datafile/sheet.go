package datafile

import (
	"bytes"
	"fmt"
	"io"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/workbook"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// readSheet reads a table from a workbook. A message's line is the sheet's row.
func readSheet(name string, file *io.SectionReader, rules textRules) (*table, error) {
	sheet, err := workbook.Read(file, rules.sheet)
	if err != nil {
		return nil, fault.Input("%s: %w", name, err)
	}
	arrange := rules.arrange
	rules.arrange = func(path string, head []line) (layout, error) {
		found, err := arrange(path, head)
		if found.header != nil && found.separator == "\t" {
			// A note beside the table is a column with no name, and no ragged row.
			found.header, found.width = append(found.header, make([]string, max(sheet.Width-found.width, 0))...), max(sheet.Width, found.width)
		}
		return found, err
	}
	t, err := parseBytes(name, sheet.Text, rules)
	if err == nil {
		t.remarks = append(t.remarks, fmt.Sprintf("sheet %q", sheet.Name))
	}
	return t, err
}

func parseBytes(name string, text []byte, rules textRules) (*table, error) {
	failed := func(err error) error { return fault.Input("%s: %w", name, err) }
	return parseText(newChunker(name, bytes.NewReader(text), failed), rules, func(int) (int, error) { return 0, nil })
}
