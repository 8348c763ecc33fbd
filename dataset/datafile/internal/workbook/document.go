package workbook

import (
	"html"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"
)

// A document walks the elements of a long part. Its lexer is ten times as fast as encoding/xml.
type document struct {
	lexer *xml.Lexer
	// depth counts the elements that are open, and name is that of the last to begin, without its prefix.
	depth     int
	name      []byte
	isDamaged bool
}

// open moves into a part's outermost element, if it has any content.
func open(part []byte) *document {
	d := &document{lexer: xml.NewLexer(parse.NewInputBytes(part))}
	if len(part) > 0 {
		d.within(0)
	}
	return d
}

func (d *document) next() xml.TokenType {
	token, _ := d.lexer.Next()
	switch token { //nolint:exhaustive // The others change no depth.
	case xml.StartTagToken:
		d.depth++
	case xml.EndTagToken, xml.StartTagCloseVoidToken:
		d.depth--
	case xml.ErrorToken: // or the end, with an element still open
		d.isDamaged = true
	}
	return token
}

func (d *document) isOpen(depth int) bool { return d.depth >= depth && !d.isDamaged }

// within moves to the next element inside the open one at some depth. It reports false once that has ended.
func (d *document) within(depth int) bool {
	for d.isOpen(depth) {
		if d.next() == xml.StartTagToken {
			d.name = d.lexer.Text()
			for i, c := range d.name {
				if c == ':' {
					d.name = d.name[i+1:]
					break
				}
			}
			return true
		}
	}
	return false
}

// attributes yields the names and values of the element that has just begun.
func (d *document) attributes(yield func(name, value []byte) bool) {
	for d.next() == xml.AttributeToken {
		if quoted := d.lexer.AttrVal(); len(quoted) >= 2 && !yield(d.lexer.Text(), quoted[1:len(quoted)-1]) {
			return
		}
	}
}

// appendText adds the text of the element that has just begun, and ends it.
func (d *document) appendText(to []byte) []byte {
	for own := d.depth; d.isOpen(own); {
		token := d.next()
		if text := d.lexer.Text(); token == xml.TextToken && slices.ContainsFunc(text, func(c byte) bool { return c == '&' || c == '\r' }) {
			to = append(to, html.UnescapeString(strings.ReplaceAll(string(text), "\r\n", "\n"))...)
		} else if token == xml.TextToken || token == xml.CDATAToken {
			to = append(to, text...)
		}
	}
	return to
}
