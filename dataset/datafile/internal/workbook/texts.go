package workbook

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// readTexts lists the strings that cells share.
func (b *book) readTexts(part string) error {
	d := open(b.parts[part])
	for b.textEnds = []int{0}; d.within(1); {
		if string(d.name) == "si" {
			b.texts = appendRichText(b.texts, d)
			b.textEnds = append(b.textEnds, len(b.texts))
		}
	}
	if d.isDamaged {
		return damaged(part)
	}
	return nil
}

// appendRichText joins the runs of a string that has just begun.
func appendRichText(to []byte, d *document) []byte {
	for own := d.depth; d.within(own); {
		switch string(d.name) {
		case "t":
			to = d.appendText(to)
		case "rPh": // a phonetic guide
			d.appendText(nil)
		}
	}
	return to
}

var (
	// A character that XML cannot hold is written as _x000D_.
	escaped = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)
	// Cells hold no separator, line break or quote of the text that they go into.
	plainCell = strings.NewReplacer("\t", " ", "\n", " ", "\r", " ", "\x00", " ", `"`, "'")
)

// plain makes a value fit to be a cell of a line.
func plain(value []byte) []byte {
	if !slices.ContainsFunc(value, func(c byte) bool { return c <= '"' && c != ' ' || c == '_' }) {
		return value
	}
	return []byte(plainCell.Replace(escaped.ReplaceAllStringFunc(string(value), func(code string) string {
		character, _ := strconv.ParseUint(code[2:6], 16, 16) // it has matched
		return string(rune(character))
	})))
}
