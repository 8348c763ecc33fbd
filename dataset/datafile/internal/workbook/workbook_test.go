package workbook

import (
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
)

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
