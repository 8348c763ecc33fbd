package export

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/runenames"

	"github.com/deepmod-go/deepmod/equation"
)

// A namer gives names identifiers that are ASCII, distinct, and not reserved.
type namer struct {
	taken map[string]bool
	given map[string]string
	// changes says what each identifier stands for, where that is not plain.
	changes []string
}

// newNamer serves first the names that need no change, so that they get none.
func newNamer(reserved string, names []string) *namer {
	n := &namer{taken: map[string]bool{}, given: map[string]string{}}
	for word := range strings.FieldsSeq(reserved) {
		n.taken[word] = true
	}
	for _, name := range names {
		if inASCII(name) == name && !n.taken[name] {
			n.name(name)
		}
	}
	for _, name := range names {
		n.name(name)
	}
	return n
}

func (n *namer) name(name string) string { return n.claim("name "+name, inASCII(name), name) }

func (n *namer) all(names []string) []string {
	identifiers := make([]string, len(names))
	for i, name := range names {
		identifiers[i] = n.name(name)
	}
	return identifiers
}

// variable returns u_xx for that derivative.
func (n *namer) variable(v equation.Variable) string {
	d := v.Derivative
	switch {
	case v.Coordinate != "":
		return n.name(v.Coordinate)
	case len(d.Along) == 0:
		return n.name(d.Field)
	}
	wanted := n.name(d.Field) + "_" + strings.Join(n.all(d.Along), "")
	return n.claim(fmt.Sprintf("derivative %q %q", d.Field, d.Along), wanted, wanted)
}

func (n *namer) claim(key, wanted, meaning string) string {
	const longest = 56 // MATLAB has long allowed 63
	if n.given[key] == "" {
		wanted = wanted[:min(len(wanted), longest)]
		identifier := wanted
		for i := 2; n.taken[identifier]; i++ {
			identifier = wanted + strconv.Itoa(i)
		}
		n.taken[identifier], n.given[key] = true, identifier
		if identifier != meaning {
			n.changes = append(n.changes, identifier+" stands for "+strconv.Quote(meaning))
		}
	}
	return n.given[key]
}

// inASCII returns a letter, then letters or digits: Höhe gives Hohe, θ gives theta, and 温度 gives v.
func inASCII(name string) string {
	var text strings.Builder
	for _, r := range norm.NFKD.String(name) {
		if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			text.WriteRune(r)
		} else {
			text.WriteString(greekName(r))
		}
	}
	if text.Len() == 0 || unicode.IsDigit(rune(text.String()[0])) {
		return "v" + text.String()
	}
	return text.String()
}

// greekName returns theta for θ, Omega for Ω, and nothing for other characters.
func greekName(r rune) string {
	name, ok := strings.CutPrefix(runenames.Name(unicode.ToUpper(r)), "GREEK CAPITAL LETTER ")
	if !ok || strings.Contains(name, " ") {
		return ""
	}
	name = strings.Replace(name, "LAMDA", "LAMBDA", 1) // Unicode's spelling
	if unicode.IsUpper(r) {
		return name[:1] + strings.ToLower(name[1:])
	}
	return strings.ToLower(name)
}
