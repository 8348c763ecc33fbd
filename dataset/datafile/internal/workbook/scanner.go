package workbook

import (
	"html"
	"strings"
)

// A scanner walks the elements of an XML document. It takes no memory and checks
// little, which makes it over ten times as fast as encoding/xml. Names lose their prefixes.
type scanner struct {
	rest string
	// depth counts the elements that are open.
	depth int
	// name and attributes are those of the last element that began.
	name, attributes string
	isEmpty          bool // it ended in the same tag
	isDamaged        bool
}

// child moves to the next element that lies directly in the one at some depth. It reports false once that has ended.
func (s *scanner) child(parent int) bool {
	for s.depth >= parent && !s.isDamaged {
		if s.step(nil) && s.depth == parent+1 {
			return true
		}
	}
	return false
}

// text returns the text in the element that has just begun, and ends it.
func (s *scanner) text() string {
	var text string
	var parts []string
	for own := s.depth; s.depth >= own && !s.isDamaged; {
		var part string
		if s.step(&part); text == "" {
			text = part
		} else if part != "" {
			parts = append(parts, part)
		}
	}
	if parts != nil {
		return text + strings.Join(parts, "")
	}
	return text
}

// step passes one tag or run of text, and reports whether an element began. text may be nil.
func (s *scanner) step(text *string) bool {
	switch {
	case s.isEmpty:
		s.isEmpty = false
		s.depth--
	case len(s.rest) < len("<a>"):
		s.isDamaged = true
	case s.rest[0] != '<':
		end, hasEntity := 0, false
		for rest := s.rest; end < len(rest) && rest[end] != '<'; end++ {
			hasEntity = hasEntity || rest[end] == '&'
		}
		if text != nil {
			if *text = s.rest[:end]; hasEntity {
				*text = html.UnescapeString(*text)
			}
		}
		s.rest = s.rest[end:]
	case s.rest[1] == '/':
		s.rest = s.rest[s.tagEnd(2):]
		s.depth--
	case s.rest[1] != '!' && s.rest[1] != '?':
		s.begin()
		return !s.isDamaged
	case s.rest[1] == '?':
		s.between("<?", "?>")
	case strings.HasPrefix(s.rest, "<!--"):
		s.between("<!--", "-->")
	default: // a workbook may not have a DOCTYPE
		if raw := s.between("<![CDATA[", "]]>"); text != nil {
			*text = raw
		}
	}
	return false
}

func (s *scanner) between(start, end string) string {
	rest, begins := strings.CutPrefix(s.rest, start)
	inside, rest, ends := strings.Cut(rest, end)
	s.rest, s.isDamaged = rest, !begins || !ends
	return inside
}

func (s *scanner) begin() {
	rest, start, at := s.rest, 1, 1
	for ; at < len(rest) && rest[at] > ' ' && rest[at] != '>' && rest[at] != '/'; at++ {
		if rest[at] == ':' {
			start = at + 1
		}
	}
	if end := s.tagEnd(at); !s.isDamaged {
		s.name, s.attributes, s.isEmpty, s.rest = rest[start:at], rest[at:end-1], rest[end-2] == '/', rest[end:]
		s.depth++
	}
}

// tagEnd finds what follows the first > that is not in quotes.
func (s *scanner) tagEnd(at int) int {
	for rest := s.rest; at < len(rest); at++ {
		switch c := rest[at]; c {
		case '>':
			return at + 1
		case '"', '\'':
			for at++; at < len(rest) && rest[at] != c; {
				at++
			}
		}
	}
	s.isDamaged = true
	return len(s.rest)
}

// attribute takes the next of the last element's attributes. Its name is empty if none is left.
func (s *scanner) attribute() (name, value string) {
	all, start := s.attributes, 0
	for start < len(all) && all[start] <= ' ' {
		start++
	}
	at := start
	for at < len(all) && all[at] > ' ' && all[at] != '=' {
		at++
	}
	name = all[start:at]
	for at < len(all) && all[at] != '"' && all[at] != '\'' {
		at++
	}
	for end := at + 1; end < len(all); end++ {
		if all[end] == all[at] {
			s.attributes = all[end+1:]
			return name, all[at+1 : end]
		}
	}
	return "", ""
}

// open moves into the document's outermost element.
func open(document string) *scanner {
	s := &scanner{rest: document}
	s.child(0)
	return s
}
