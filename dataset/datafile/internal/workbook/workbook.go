// Package workbook turns a sheet of an .xlsx file into tab-separated text, so that
// titles, headers and missing values follow the rules of any other table.
package workbook

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Is reports whether a zip file is a workbook.
func Is(file *io.SectionReader) bool {
	archive, err := zip.NewReader(file, file.Size())
	return err == nil && slices.ContainsFunc(archive.File, func(member *zip.File) bool { return strings.HasSuffix(member.Name, mainPart) })
}

// A Sheet has a line of text for each row, empty ones included, so that their numbers agree.
type Sheet struct {
	Name  string
	Text  []byte
	Width int
}

// fewestRows is how many rows with a number make a sheet one of data.
const fewestRows = 2

// Read returns the sheet of a name or, with no name, the only one that has rows of numbers.
func Read(file *io.SectionReader, name string) (found Sheet, err error) {
	b, err := openBook(file)
	if err != nil {
		return found, err
	}
	var names, candidates []string
	for _, sheet := range b.sheets {
		if names = append(names, sheet.name); name != "" && !strings.EqualFold(name, sheet.name) {
			continue
		}
		r, err := b.readSheet(b.parts[sheet.part])
		delete(b.parts, sheet.part) // or many sheets of one part could take any time
		if err != nil {
			return found, fmt.Errorf("sheet %q: %w", sheet.name, err)
		}
		if r.rowsOfNumbers >= fewestRows || name != "" {
			found, candidates = Sheet{sheet.name, r.padded(), r.width}, append(candidates, sheet.name)
		}
	}
	switch {
	case len(candidates) > 1:
		return found, fmt.Errorf("the sheets %.200q all have rows of numbers; say which: --set data.sheet=NAME", candidates)
	case len(candidates) == 1:
		return found, nil
	case name != "":
		return found, fmt.Errorf("data.sheet names %q, but the sheets are %q", name, names)
	}
	return found, errors.New("no sheet has rows of numbers; a formula has a value only once a spreadsheet program has saved it")
}
