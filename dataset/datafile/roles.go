package datafile

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// roles says what each column in use is.
type roles struct {
	time          *column
	space, fields []*column
}

func (r roles) coordinates() []*column { return slices.Concat([]*column{r.time}, r.space) }

func (r roles) uses(c *column) bool {
	return c == r.time || slices.Contains(r.space, c) || slices.Contains(r.fields, c)
}

func (t *table) timeColumn(chosen string) (*column, error) {
	if chosen != "" {
		return t.named(chosen, "data.time")
	}
	// T comes last, because beside another time it is a temperature.
	for _, isTime := range []func(*column) bool{
		func(c *column) bool { return bareName(c.header) == equation.Time || sameName(c.header, "time") },
		func(c *column) bool { return c.content == holdsDates },
		func(c *column) bool { return bareName(c.header) == "T" },
	} {
		switch found := t.where(isTime); len(found) {
		case 0:
		case 1:
			return found[0], t.usable(found[0])
		default:
			return nil, fault.Input("%s: any of %s could be time; say which: --set data.time=NAME", t.source, t.headers(isTime))
		}
	}
	return nil, fault.Input("%s: no column is named t or time; say which of %s is: --set data.time=NAME", t.source, t.allHeaders())
}

// named finds the column that the user chose with a config key.
func (t *table) named(name, key string) (*column, error) {
	for _, matches := range []func(*column) bool{
		func(c *column) bool { return c.header == name || bareName(c.header) == name },
		func(c *column) bool { return sameName(c.header, name) },
	} {
		switch found := t.where(matches); len(found) {
		case 0:
		case 1:
			return found[0], t.usable(found[0])
		default:
			return nil, fault.Input("%s: %s names %s, which could be any of %s", t.source, key, quote(name), t.headers(matches))
		}
	}
	return nil, fault.Input("%s: %s names %s, but the columns are %s", t.source, key, quote(name), t.allHeaders())
}

func (t *table) allNamed(names []string, key string) ([]*column, error) {
	columns := make([]*column, len(names))
	for i, name := range names {
		var err error
		if columns[i], err = t.named(name, key); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

func (t *table) allHeaders() string { return t.headers(func(c *column) bool { return c.header != "" }) }

func (t *table) usable(c *column) error {
	if c.content == holdsNothing {
		return fault.Input("%s: column %s has no values", t.source, quote(c.header))
	}
	return c.err
}

// assignRoles takes what the options say, and infers the rest.
func (t *table) assignRoles(clock *column, options Options) (r roles, err error) {
	r.time = clock
	if r.space, err = t.allNamed(options.Space, "data.space"); err != nil {
		return r, err
	}
	if r.fields, err = t.allNamed(options.Fields, "data.fields"); err != nil {
		return r, err
	}
	positions, others := t.candidates(r, options)
	for _, c := range slices.Concat(positions, others) {
		if err := t.usable(c); err != nil {
			return r, err
		}
	}
	if len(positions) > 0 {
		hasField := len(r.fields)+len(others) > 0
		if r.space, positions, err = t.inferSpace(clock, positions, hasField); err != nil {
			return r, err
		}
	}
	if len(options.Fields) == 0 {
		r.fields = slices.SortedFunc(slices.Values(slices.Concat(positions, others)), compareColumns)
	}
	if len(r.fields) == 0 {
		return r, fault.Input("%s: no column of numbers is left to be a field; the columns are %s", t.source, t.allHeaders())
	}
	return r, nil
}

// candidates lists the columns whose role is left to infer: those named as
// space is, and the other columns of measurements.
func (t *table) candidates(chosen roles, options Options) (positions, others []*column) {
	for _, c := range slices.SortedFunc(slices.Values(t.columns), compareColumns) {
		switch {
		case chosen.uses(c) || rowLabel.MatchString(c.header):
		case runLabel.MatchString(c.header) && len(c.values) == len(chosen.time.values) && labelsBlocks(c.values, timeBlocks(chosen.time.values)):
		case options.Space == nil && isSpaceName(c.header):
			positions = append(positions, c)
		case len(options.Fields) == 0 && c.content == holdsNumbers:
			others = append(others, c)
		}
	}
	return positions, others
}

func compareColumns(a, b *column) int { return compareNames(a.header, b.header) }

// names spells the coordinates and fields as equations will.
func (r roles) names(source string) (coordinates, fields []string, err error) {
	for _, c := range r.fields {
		name := termName(c.header)
		switch {
		case isValue(bareName(c.header)):
			return nil, nil, fault.Input("%s: the header has the number %s for a name; %s", source, quote(c.header), useLongFormat)
		case !dataset.ValidName(name):
			return nil, nil, fault.Input("%s: column %s needs a name that starts with a letter", source, quote(c.header))
		}
		fields = append(fields, name)
	}
	coordinates = []string{equation.Time}
	for _, c := range r.space {
		coordinates = append(coordinates, strings.ToLower(termName(c.header)))
	}
	// A derivative spells each coordinate as one letter, so longer names become x, y and z.
	for i, name := range coordinates {
		if utf8.RuneCountInString(name) == 1 && dataset.ValidName(name) {
			continue
		}
		free := slices.IndexFunc(spaceNames, func(letter string) bool {
			return !slices.Contains(coordinates, letter) && !slices.Contains(fields, letter)
		})
		if free < 0 {
			return nil, nil, fault.Input("%s: column %s needs a name of one letter to be space", source, quote(r.space[i-1].header))
		}
		coordinates[i] = spaceNames[free]
	}
	return coordinates, fields, r.checkDistinct(source, slices.Concat(coordinates, fields))
}

func (r roles) checkDistinct(source string, names []string) error {
	columns := slices.Concat(r.coordinates(), r.fields)
	for i, c := range columns {
		if slices.Index(columns, c) < i {
			return fault.Input("%s: column %s is named twice in data.time, data.space and data.fields", source, quote(c.header))
		}
		if first := slices.Index(names, names[i]); first < i {
			return fault.Input("%s: columns %s and %s would both be called %s; rename one",
				source, quote(columns[first].header), quote(c.header), names[i])
		}
	}
	return nil
}
