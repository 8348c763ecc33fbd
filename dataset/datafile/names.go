package datafile

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
)

var (
	units     = regexp.MustCompile(`\s*(\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\})`)
	arguments = regexp.MustCompile(`^[txyz](\s*,\s*[txyz])*$|=`)
	// Columns that number the rows or the runs measure nothing. "Unnamed: 0" is pandas' index, saved twice.
	rowLabel = regexp.MustCompile(`^(?i:|unnamed: \d+|index|id)$`)
	runLabel = regexp.MustCompile(`^(?i:run|experiment|trial|replicate)$`)
)

var spaceNames = []string{"x", "y", "z"}

// bareName is a header without its units.
func bareName(header string) string {
	if !strings.ContainsAny(header, "([{") {
		return strings.TrimSpace(header)
	}
	return strings.TrimSpace(units.ReplaceAllString(header, ""))
}

// unitOf returns what a header has in brackets, unless that lists coordinates, as in u(x,t).
func unitOf(header string) string {
	for _, bracket := range slices.Backward(units.FindAllStringSubmatch(header, -1)) {
		if unit := strings.TrimSpace(bracket[1][1 : len(bracket[1])-1]); !arguments.MatchString(unit) {
			return unit
		}
	}
	return ""
}

// termName is a header as equations spell it: its letters and digits.
func termName(header string) string {
	return strings.Join(words(bareName(header)), "")
}

// words are the runs of letters and digits.
func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// startsWithLetter tells a word by that alone, because Na is a name as well as a missing value.
func startsWithLetter(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first)
}

// sameName reports whether a name that the user gave means this header.
func sameName(header, name string) bool {
	return name != "" && (header == name || termName(name) != "" && strings.EqualFold(termName(header), termName(name)))
}

// isTimeName reports whether the header is the chosen name of time or, if none
// was chosen, a usual one.
func isTimeName(header, chosen string) bool {
	if chosen != "" {
		return sameName(header, chosen)
	}
	return sameName(header, equation.Time) || sameName(header, "time")
}

func isSpaceName(header string) bool {
	return slices.Contains(spaceNames, strings.ToLower(bareName(header)))
}

// compareNames puts names in an order that does not depend on the file's.
func compareNames(a, b string) int {
	if order := strings.Compare(strings.ToLower(termName(a)), strings.ToLower(termName(b))); order != 0 {
		return order
	}
	return strings.Compare(a, b)
}

// nameColumns names the columns of a table without a header: by Axes, or else
// in the order of time, space and fields, if those were given.
func nameColumns(path string, width int, options Options) ([]string, error) {
	if len(options.Axes) == 0 && options.numbersColumns() {
		return make([]string, width), nil
	}
	names := options.Axes
	if len(names) == 0 && options.Time != "" {
		names = slices.Concat([]string{options.Time}, options.Space)
		names = slices.DeleteFunc(names, func(name string) bool { return name == options.AcrossFiles })
	}
	inputs := slices.DeleteFunc(slices.Clone(options.Inputs), func(name string) bool {
		return slices.Contains(names, name) || slices.Contains(options.Fields, name)
	})
	switch {
	case len(names) == 0:
		advice := ""
		if width > 3 {
			advice = ", or if the first row holds positions: --set data.across_columns=x"
		}
		return nil, fault.Input("%s has %s and no names for them; give the names in order: --set 'data.axes=[%s]'%s",
			path, plural(width, "column"), exampleNames(width), advice)
	case len(names) == width:
		return names, nil
	case len(names)+len(options.Fields)+len(inputs) == width:
		return slices.Concat(names, options.Fields, inputs), nil
	case len(names)+1+len(inputs) == width && len(options.Fields) == 0:
		return slices.Concat(names, []string{"u"}, inputs), nil
	}
	return nil, fault.Input("%s has %s, which the names %s do not match; name each in order: --set 'data.axes=[%s]'",
		path, plural(width, "column"), strings.Join(names, ", "), exampleNames(width))
}

func isColumnNumber(name string) bool {
	number, err := strconv.Atoi(name)
	return err == nil && number > 0
}

// numbersColumns reports whether the options choose any column by its number.
func (o Options) numbersColumns() bool {
	names := slices.Concat([]string{o.Time}, o.Space, o.Fields, o.Inputs, slices.Collect(maps.Values(o.Deviations)))
	for _, old := range o.Names {
		names = append(names, old...)
	}
	return slices.ContainsFunc(names, isColumnNumber)
}

// timeHeader is what the file calls time, if the options say.
func (o Options) timeHeader() string {
	header := o.Time
	if old := o.Names[cmp.Or(o.Time, equation.Time)]; len(old) > 0 {
		header = old[0]
	}
	if isColumnNumber(header) {
		return ""
	}
	return header
}

func exampleNames(width int) string {
	switch width {
	case 2:
		return "t,u"
	case 3:
		return "t,x,u"
	}
	return "t,x,u,..."
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// Spells reports whether a column's header stands for a name in a dataset, whatever its case and its unit.
func Spells(header, name string) bool {
	return strings.EqualFold(termName(header), name) || name == equation.Time && isTimeName(header, "")
}
