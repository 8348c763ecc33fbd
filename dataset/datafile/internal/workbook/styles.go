package workbook

import (
	"slices"
	"strings"
	"unicode"

	"github.com/xuri/nfp"
)

// readStyles finds those that show a date or a time. Only that tells a count of days from any other number.
func (b *book) readStyles(part string) error {
	type numberFormat struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Formats []numberFormat `xml:"numFmts>numFmt"`
		Cells   []numberFormat `xml:"cellXfs>xf"`
	}
	err := b.decode(part, &styles)
	defined := map[int]bool{}
	for _, format := range styles.Formats {
		defined[format.ID] = showsDate(format.Code)
	}
	for _, style := range styles.Cells {
		isDate, isDefined := defined[style.ID]
		b.isDate = append(b.isDate, isDate || !isDefined && isBuiltInDate(style.ID))
	}
	return err
}

// isBuiltInDate follows section 18.8.30, with its East Asian and Thai formats.
func isBuiltInDate(id int) bool {
	return slices.ContainsFunc([][2]int{{14, 22}, {27, 36}, {45, 47}, {50, 58}, {71, 81}}, func(ends [2]int) bool { return ends[0] <= id && id <= ends[1] })
}

// isWord is true of General in other languages, such as Standard.
func isWord(code string) bool {
	start := []rune(strings.TrimRightFunc(code, unicode.IsLower))
	return len(start) == 1 && unicode.IsUpper(start[0]) && string(start) != code
}

// showsDate is false for a number with a unit that is not in quotes, as in 0.0 m.
func showsDate(code string) bool {
	const longest = 255 // Excel's limit, past which the parser is slow
	parser := nfp.NumberFormatParser()
	for _, section := range parser.Parse(code[:min(len(code), longest)]) {
		for _, token := range section.Items {
			switch token.TType {
			case nfp.TokenTypeDateTimes, nfp.TokenTypeElapsedDateTimes:
				if strings.ContainsAny(token.TValue, "ymdhsYMDHS") { // and not an era alone, as in Japanese for General
					return !isWord(code)
				}
			case nfp.TokenTypeGeneral, nfp.TokenTypeTextPlaceHolder, nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeHashPlaceHolder, nfp.TokenTypeDigitalPlaceHolder:
				return false
			}
		}
	}
	return false
}
