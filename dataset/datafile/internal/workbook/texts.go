package workbook

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
)

func (b *book) readTexts(part string) error {
	if b.parts[part] == "" {
		return nil
	}
	s := open(b.parts[part])
	for s.child(1) {
		if s.name == "si" {
			b.texts = append(b.texts, richText(s))
		}
	}
	if s.isDamaged {
		return fmt.Errorf("%.40q: %w", part[1:], array.ErrDamaged)
	}
	return nil
}

// richText joins the runs of a string that has just begun, without any phonetic guide.
func richText(s *scanner) string {
	var runs []string
	for own := s.depth; s.child(own); {
		for isRun, inner := s.name == "r", s.depth; isRun && s.child(inner); {
			if s.name == "t" {
				runs = append(runs, s.text())
			}
		}
		if s.name == "t" && s.depth > own {
			runs = append(runs, s.text())
		}
	}
	return plain(strings.Join(runs, ""))
}

var (
	// A character that XML cannot hold is written as _x000D_.
	escaped = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)
	// Cells hold no separator, line break or quote of the text that they go into.
	plainCell = strings.NewReplacer("\t", " ", "\n", " ", "\r", " ", "\x00", " ", `"`, "'")
)

func plain(text string) string {
	if strings.Contains(text, "_x") {
		text = escaped.ReplaceAllStringFunc(text, func(code string) string {
			character, _ := strconv.ParseUint(code[2:6], 16, 16) // it has matched
			return string(rune(character))
		})
	}
	return plainCell.Replace(text)
}
