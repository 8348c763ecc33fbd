package workbook

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"golang.org/x/net/html/charset"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

const mainPart = "xl/workbook.xml"

// A book has what its sheets share. Its parts are those of ECMA-376, "Office Open XML File Formats".
type book struct {
	// parts has each member of the archive, by partName.
	parts  map[string][]byte
	sheets []sheetEntry
	// Shared string i lies in texts from textEnds[i] to the next.
	texts    []byte
	textEnds []int
	// isDate has an entry for each style of cell.
	isDate []bool
	epoch  time.Time // what dates count from
}

type sheetEntry struct{ name, part string }

func partName(name string) string {
	return strings.ToLower(path.Join("/", strings.ReplaceAll(name, `\`, "/")))
}

func damaged(part string) error {
	return fmt.Errorf("%.40q: %w", strings.TrimPrefix(part, "/"), array.ErrDamaged)
}

func openBook(file *io.SectionReader) (*book, error) {
	parts, main, err := unpack(file)
	if err != nil {
		return nil, err
	}
	b := &book{parts: parts, epoch: time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)}
	var contents struct {
		Properties struct {
			Date1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name string `xml:"name,attr"`
			Link string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	var links struct {
		All []struct {
			ID           string `xml:"Id,attr"`
			Type, Target string `xml:",attr"`
		} `xml:"Relationship"`
	}
	folder, name := path.Split(main)
	if err := cmp.Or(b.decode(main, &contents), b.decode(folder+"_rels/"+name+".rels", &links)); err != nil {
		return nil, err
	}
	if contents.Properties.Date1904 {
		b.epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	byID, byKind := map[string]string{}, map[string]string{"styles": folder + "styles.xml", "sharedStrings": folder + "sharedstrings.xml"}
	for _, link := range links.All {
		if !path.IsAbs(link.Target) {
			link.Target = folder + link.Target
		}
		byID[link.ID], byKind[path.Base(link.Type)] = partName(link.Target), partName(link.Target)
	}
	for _, sheet := range contents.Sheets {
		b.sheets = append(b.sheets, sheetEntry{sheet.Name, byID[sheet.Link]})
	}
	return b, cmp.Or(b.readStyles(byKind["styles"]), b.readTexts(byKind["sharedStrings"]))
}

// unpack tests every checksum, and finds the part that lists the sheets.
func unpack(file *io.SectionReader) (parts map[string][]byte, main string, err error) {
	archive, err := new(array.Budget).OpenZip(file, nil)
	if err != nil {
		return nil, "", err
	}
	contents, failures := make([][]byte, len(archive.File)), make([]error, len(archive.File))
	parallel.Each(len(contents), int(file.Size()), func(i int) { contents[i], failures[i] = unpackPart(archive.File[i]) })
	parts = map[string][]byte{}
	for i, member := range archive.File {
		if failures[i] != nil {
			return nil, "", damaged(member.Name)
		}
		name := partName(member.Name)
		if parts[name] = contents[i]; main == "" && strings.HasSuffix(name, mainPart) {
			main = name
		}
	}
	return parts, main, nil
}

func unpackPart(member *zip.File) ([]byte, error) {
	stream, err := array.Unzip(member)
	if err != nil {
		return nil, err
	}
	return stream.All()
}

// decode reads one of the short parts. One that is absent leaves into as it is.
func (b *book) decode(part string, into any) error {
	decoder := xml.NewDecoder(bytes.NewReader(b.parts[part]))
	decoder.CharsetReader = charset.NewReaderLabel
	if len(b.parts[part]) > 0 && decoder.Decode(into) != nil {
		return damaged(part)
	}
	return nil
}
