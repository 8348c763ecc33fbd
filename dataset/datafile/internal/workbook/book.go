package workbook

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"strings"
	"time"
	"unsafe"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

const mainPart = "xl/workbook.xml"

// A book has what its sheets share. Its parts are those of ECMA-376, "Office Open XML File Formats".
type book struct {
	// parts has each member of the archive, by partName.
	parts  map[string]string
	sheets []sheetEntry
	// texts are the shared strings, and isDate has an entry for each style of cell.
	texts  []string
	isDate []bool
	epoch  time.Time // what dates count from
}

// A sheetEntry has no part if it is a chart.
type sheetEntry struct{ name, part string }

func partName(name string) string {
	return strings.ToLower(path.Join("/", strings.ReplaceAll(name, `\`, "/")))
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
	worksheets, shared := map[string]string{}, map[string]string{"styles": folder + "styles.xml", "sharedStrings": folder + "sharedstrings.xml"}
	for _, link := range links.All {
		part := partName(link.Target)
		if !path.IsAbs(link.Target) {
			part = partName(folder + link.Target)
		}
		if kind := path.Base(link.Type); kind == "worksheet" {
			worksheets[link.ID] = part
		} else {
			shared[kind] = part
		}
	}
	for _, sheet := range contents.Sheets {
		b.sheets = append(b.sheets, sheetEntry{sheet.Name, worksheets[sheet.Link]})
	}
	return b, cmp.Or(b.readStyles(shared["styles"]), b.readTexts(shared["sharedStrings"]))
}

// unpack tests every checksum, and finds the part that lists the sheets.
func unpack(file *io.SectionReader) (parts map[string]string, main string, err error) {
	archive, err := new(array.Budget).OpenZip(file, nil)
	if err != nil {
		return nil, "", err
	}
	contents, failures := make([][]byte, len(archive.File)), make([]error, len(archive.File))
	parallel.Each(len(contents), int(file.Size()), func(i int) {
		stream, err := array.Unzip(archive.File[i])
		if err == nil {
			contents[i], err = stream.All()
		}
		failures[i] = err
	})
	parts = map[string]string{}
	for i, member := range archive.File {
		if failures[i] != nil {
			return nil, "", fmt.Errorf("%.40q: %w", member.Name, failures[i])
		}
		name := partName(member.Name)
		if parts[name] = unsafe.String(unsafe.SliceData(contents[i]), len(contents[i])); main == "" && strings.HasSuffix(name, mainPart) {
			main = name
		}
	}
	return parts, main, nil
}

// decode reads one of the short parts. One that is absent leaves into as it is.
func (b *book) decode(part string, into any) error {
	decoder := xml.NewDecoder(strings.NewReader(b.parts[part]))
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil } // whatever it claims
	if b.parts[part] != "" && decoder.Decode(into) != nil {
		return fmt.Errorf("%.40q: %w", part[1:], array.ErrDamaged)
	}
	return nil
}
