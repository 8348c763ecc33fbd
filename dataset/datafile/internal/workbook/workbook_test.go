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

	"github.com/xuri/excelize/v2"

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
		"xl/texts.xml": `<sst><si><t>a_x000A_"b"</t></si><si><r><rPr><b/></rPr><t>u</t></r><r><t xml:space="preserve"> (&#181;m)</t></r><rPh><t>you</t></rPh></si>` +
			"<si/><si><t>°C\r\n</t></si></sst>",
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
	`<row><c t="s"><v>2</v></c><c t="s"><v> 3 </v></c><c t="str" s="1"><f>B1</f><v>7</v></c></row>`:                        "\t°C \t7\n",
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
		`<row><c t="s"><v>4</v></c></row>`, `<row r="1048577"/>`, `<row><c r="XFE1"><v>1</v></c></row>`, `<row><c><v>1</c></row>`,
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

// FuzzDocument holds the walk to encoding/xml, on whatever that accepts.
func FuzzDocument(f *testing.F) {
	for rows := range sheets {
		f.Add(rows)
	}
	f.Fuzz(func(t *testing.T, inside string) {
		whole := "<a>" + inside + "</a>"
		var want, got strings.Builder
		decoder := xml.NewDecoder(strings.NewReader(whole))
		_, _ = decoder.Token() // the outermost element
		for depth := 1; depth > 0; {
			token, err := decoder.Token()
			switch token := token.(type) {
			case xml.StartElement:
				if depth++; strings.Contains(token.Name.Local, ":") {
					return
				}
				fmt.Fprint(&want, token.Name.Local, depth, len(token.Attr), " ")
			case xml.EndElement:
				depth--
			case xml.Directive, xml.ProcInst: // which no sheet has inside it
				return
			}
			if err != nil || strings.Contains(inside, "\x00") { // it lets a comment hold a null
				return
			}
		}
		for d := open([]byte(whole)); d.within(1); {
			depth, count := d.depth, 0
			for range d.attributes {
				count++
			}
			fmt.Fprint(&got, string(d.name), depth, count, " ")
		}
		if got.String() != want.String() {
			t.Errorf("got %s, want %s", &got, &want)
		}
	})
}

func FuzzShowsDate(f *testing.F) {
	known := map[string]bool{
		"yyyy": true, "[h]:mm": true, "mm:ss.0": true, "[$-F800]dddd": true, "DD.MM.YY": true,
		"Standard": false, "G/標準": false, "@ m": false, "000-0000": false, "yyyymmdd": true, "yyyy年m月d日": true,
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

func TestACellsFormatTellsADate(t *testing.T) {
	for _, c := range []struct {
		format string
		value  float64
		want   string
	}{
		{"yyyy-mm-dd", 45000, "2023-03-15T00:00:00Z"},
		{"m/d", 45000, "2023-03-15T00:00:00Z"},
		{"yyyy", 45000, "2023-03-15T00:00:00Z"},
		{"0", 1905, "1905"}, // that day is in 1905 too
		{"# ?/?", 2.75, "2.75"},
		{"# ??/??", -0.3, "-0.3"},
	} {
		book := excelize.NewFile()
		style, _ := book.NewStyle(&excelize.Style{CustomNumFmt: &c.format}) // a failure here shows in the text
		_ = book.SetCellValue("Sheet1", "A1", c.value)
		_ = book.SetCellStyle("Sheet1", "A1", "A1", style)
		content, err := book.WriteToBuffer()
		if err != nil {
			t.Fatal(err)
		}
		if sheet, err := Read(array.InMemory(content.Bytes()), "Sheet1"); err != nil || string(sheet.Text) != c.want+"\n" {
			t.Errorf("%g as %s gives %q, %v", c.value, c.format, sheet.Text, err)
		}
	}
}
