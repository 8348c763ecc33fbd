package workbook

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
)

// read makes a workbook whose one sheet has some rows, and reads it.
func read(t *testing.T, properties, rows string) (string, error) {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range map[string]string{
		mainPart: `<workbook xmlns:r="r">` + properties + `<sheets><sheet name="Plot" r:id="b"/><sheet name="Run" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="r/worksheet" Target="/xl/sheets/One.xml"/>
			<Relationship Id="b" Type="r/chartsheet" Target="plot.xml"/><Relationship Id="c" Type="r/sharedStrings" Target="../xl/texts.xml"/></Relationships>`,
		"xl/texts.xml": `<sst><si><t>a_x000A_"b"</t></si><si><r><rPr><b/></rPr><t>u</t></r><r><t xml:space="preserve"> (&#181;m)</t></r><rPh><t>you</t></rPh></si></sst>`,
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-409]d\ mmm"/><numFmt numFmtId="165" formatCode="0.0 &quot;days&quot;"/></numFmts>
			<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></styleSheet>`,
		"xl/sheets/one.xml": `<?xml version="1.0"?><x:worksheet><x:sheetData>` + rows + `</x:sheetData></x:worksheet>`,
	} {
		part, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		if err == nil {
			_, err = io.WriteString(part, content)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	sheet, err := Read(array.InMemory(file.Bytes()), "run")
	return string(sheet.Text), err
}

var sheets = map[string]string{
	`<row r="2"><c r="B2"><v>1</v></c></row><row><c><v>2</v></c><c s="3"/><c r="D3" s="1"/></row><row/>`:                   "\n\t1\n2\t\n\n",
	`<row><c t="s"><v>0</v></c><c t='s'><v>1</v></c><c t="inlineStr"><is><t>a &lt; b</t></is></c></row>`:                   "a 'b'\tu (µm)\ta < b\n",
	`<row><c s="1"><v>45351.5</v></c><c s="2"><v>2</v></c><c s="3"><v>2</v></c><c s="1" t="e"><v>#N/A</v></c></row>`:       "2024-02-29T12:00:00Z\t1900-01-01T00:00:00Z\t2\t#N/A\n",
	"<x:row\n note='a>b'> <x:c><f>A1>2</f><!-- <v>7</v> --><x:v>1<![CDATA[2]]></x:v></x:c><c t='b'><v>1</v></c> </x:row >": "12\t1\n",
}

func TestCellsAsWritersSpellThem(t *testing.T) {
	for rows, want := range sheets {
		if got, err := read(t, "", rows); got != want || err != nil {
			t.Errorf("%s gives %q, %v", rows, got, err)
		}
	}
	if got, err := read(t, `<workbookPr date1904="1"/>`, `<row><c s="1"><v>1</v></c></row>`); got != "1904-01-02T00:00:00Z\n" {
		t.Error(got, err)
	}
}

func TestDamagedSheets(t *testing.T) {
	for _, rows := range []string{
		`<row><c t="s"><v>2</v></c></row>`, `<row r="1048577"/>`, `<row><c r="XFE1"><v>1</v></c></row>`, `<row><c><v>1</c></row>`,
		`<row><c r="B1"><v>1</v></c><c r="A1"><v>1</v></c></row>`, `<row r="1/>`, `<!-- <row/>`,
	} {
		if got, err := read(t, "", rows); !errors.Is(err, array.ErrDamaged) {
			t.Errorf("%s gives %q, %v", rows, got, err)
		}
	}
	if _, err := read(t, "", `<row><c r="XFD1"><v>1</v></c></row><row r="1000000"/>`); !errors.Is(err, array.ErrTooManyNumbers) {
		t.Error(err)
	}
}

func FuzzSheet(f *testing.F) {
	for rows := range sheets {
		f.Add(rows)
	}
	f.Fuzz(func(t *testing.T, rows string) {
		text, _ := read(t, "", rows)
		widths := map[int]bool{}
		for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' }) {
			if widths[strings.Count(line, "\t")] = true; len(widths) > 1 {
				t.Fatalf("the rows are ragged: %q", text)
			}
		}
	})
}

// FuzzScanner holds the scanner to encoding/xml, on whatever that accepts.
func FuzzScanner(f *testing.F) {
	for rows := range sheets {
		f.Add(rows)
	}
	f.Fuzz(func(t *testing.T, inside string) {
		document := "<a>" + inside + "</a>"
		var want, got strings.Builder
		for decoder, depth := xml.NewDecoder(strings.NewReader(document)), 0; depth > 0 || want.Len() == 0; {
			token, err := decoder.Token()
			switch token := token.(type) {
			case xml.StartElement:
				if depth++; !strings.Contains(token.Name.Local, ":") {
					fmt.Fprint(&want, token.Name.Local, depth, len(token.Attr), " ")
					continue
				}
				return
			case xml.EndElement:
				depth--
			case xml.Directive:
				return
			}
			if err != nil {
				return
			}
		}
		for s := (&scanner{rest: document}); (s.depth > 0 || got.Len() == 0) && !s.isDamaged; {
			if s.step(nil) {
				count := 0
				for name, _ := s.attribute(); name != ""; name, _ = s.attribute() {
					count++
				}
				fmt.Fprint(&got, s.name, s.depth, count, " ")
			}
		}
		if got.String() != want.String() {
			t.Errorf("got %s, want %s", &got, &want)
		}
	})
}

func FuzzShowsDate(f *testing.F) {
	known := map[string]bool{
		"yyyy": true, "[h]:mm": true, "mm:ss.0": true, "[$-F800]dddd": true, "DD.MM.YY": true,
		"General": false, "GENERAL": false, "0.0 m": false, "0.00E+00": false, "# ?/?": false, "[Red]0": false, `"day "0`: false, "@": false, "": false,
	}
	for code := range known {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		got := showsDate(code)
		if want, isKnown := known[code]; isKnown && got != want {
			t.Errorf("%q gives %v", code, got)
		}
	})
}
