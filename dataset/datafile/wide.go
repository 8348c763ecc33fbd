package datafile

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
)

var (
	// What stands before the number in u(x=0.5), x=0.5 or u@0.5: the field, and the coordinate.
	statedPosition = lazyPattern(`^(?:(\pL[\pL\pN]*)[\s(\[_@]+)?(\pL+)\s*=\s*$|^(\pL[\pL\pN]*)\s*@\s*$`)
	leadingWord    = lazyPattern(`^\pL[\pL\pN]*`)
	// A corner such as t\x names the rows, and then the columns.
	cornerOfTwo = lazyPattern(`^(\pL+(?:\s*[(\[][^)\]]*[)\]])?)\s*[\\/]\s*(\pL+(?:\s*[(\[][^)\]]*[)\]])?)$`)
)

// lazyPattern is for those with Unicode's classes, which would add a millisecond to the program's start.
func lazyPattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// A family is the columns of a wide table that hold one field, each at its own position.
type family struct {
	columns           []*column
	at                numbering
	field, coordinate string // as the headers state them, if they do
}

// families groups the columns whose headers differ only in a number. Unless all are wanted,
// it takes those that can mean nothing but positions: u_1 and u_2 may be two fields.
func (t *table) families(all bool) []family {
	var patterns []string
	members := map[string][]*column{}
	for _, c := range t.columns {
		p := pattern(c.header)
		if members[p] = append(members[p], c); len(members[p]) == 2 {
			patterns = append(patterns, p)
		}
	}
	var found []family
	for _, p := range patterns {
		f, headers := family{columns: members[p]}, []string{}
		for _, c := range f.columns {
			headers = append(headers, c.header)
		}
		var ok bool
		if f.at, ok = findNumbering(headers); !ok {
			continue
		}
		if stated := statedPosition().FindStringSubmatch(f.at.before); stated != nil {
			f.field, f.coordinate = cmp.Or(stated[1], stated[3]), stated[2]
		} else if f.field = leadingWord().FindString(f.at.before); f.at.before != "" && !all {
			continue
		}
		found = append(found, f)
	}
	return found
}

// widen turns a wide table, which has a column for each position, into a long one.
func (t *table) widen(options Options) error {
	families := t.families(options.AcrossColumns != "")
	switch {
	case len(families) == 0 && options.AcrossColumns != "":
		return fault.Input("%s: data.across_columns needs headers that differ in one number, such as u_0.1 and u_0.2, but the columns are %s", t.source, t.allHeaders())
	case len(families) == 0:
		return nil
	}
	inFamily := map[*column]bool{}
	for _, f := range families {
		for _, c := range f.columns {
			inFamily[c] = true
		}
	}
	others := &table{source: t.source, columns: t.where(func(c *column) bool { return !inFamily[c] })}
	across, corner := others.nameAcross(families[0], t.columns[0], options)
	if options.AcrossColumns == "" && (others.matching(across, across) != nil || others.hasAny(options.Fields)) {
		return nil // a long table, with a few numbered columns beside it
	}
	if !inFamily[t.columns[0]] && corner != "" {
		t.columns[0].header, t.columns[0].label, t.columns[0].unit, t.columns[0].nameless = corner, corner, unitOf(corner), false
	}
	acrossTime := isTimeName(across, "") || isTimeName(across, options.Time)
	if measured := others.where(func(c *column) bool { return c.content == holdsNumbers && !rowLabel.MatchString(c.header) }); acrossTime && len(measured) == 1 {
		measured[0].isSpace = true
	}
	return t.melt(families, others.columns, across, acrossTime)
}

func (t *table) hasAny(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return t.matching(name, name) != nil })
}

// nameAcross names the coordinate that runs across the columns. It also names the first
// column, if its header does not. t has the columns that are in no family.
func (t *table) nameAcross(f family, first *column, options Options) (across, corner string) {
	across = cmp.Or(options.AcrossColumns, f.coordinate)
	if names := cornerOfTwo().FindStringSubmatch(first.header); names != nil {
		return cmp.Or(across, names[2]), names[1]
	}
	if across == "" {
		across = "x"
		if _, noTime := t.timeColumn(options.timeHeader()); noTime != nil && isSpaceName(first.header) {
			across = equation.Time
		}
	}
	if first.header == "" || isValue(first.header) {
		if corner = equation.Time; isTimeName(across, "") {
			corner = "x"
		}
	}
	return across, corner
}

// A slot is a position in a wide table. A position that has several columns has a slot for each.
type slot struct {
	at     float64
	repeat int
}

// melt gives the table a row for each old row and position. The other columns repeat.
func (t *table) melt(families []family, others []*column, across string, acrossTime bool) error {
	held, all := make([]map[slot]*column, len(families)), map[slot]*column{}
	for i, f := range families {
		held[i] = map[slot]*column{}
		repeats := map[float64]int{}
		for k, at := range f.at.values {
			held[i][slot{at, repeats[at]}] = f.columns[k]
			repeats[at]++
		}
		maps.Copy(all, held[i])
	}
	slots := slices.SortedFunc(maps.Keys(all), func(a, b slot) int { return cmp.Or(cmp.Compare(a.at, b.at), a.repeat-b.repeat) })
	rows := len(t.columns[0].Values)
	if float64(rows)*float64(len(slots))*float64(len(families)+len(others)+1) > array.MaxNumbers {
		return tooManyNumbers(t.source)
	}
	// Time changes slowest, so that the rows are in order and stacked runs stay stacked.
	spread := func(a array.Array, rowStride, slotStride int) array.Array {
		if acrossTime {
			return a.Gather([]int{len(slots), rows}, []int{slotStride, rowStride})
		}
		return a.Gather([]int{rows, len(slots)}, []int{rowStride, slotStride})
	}
	for _, c := range others {
		c.Array, c.isAside = spread(c.Array, 1, 0), true
	}
	positions := make([]float64, len(slots))
	for i, s := range slots {
		positions[i] = s.at
	}
	coordinate := &column{Array: spread(array.Array{Values: positions}, 0, 1), header: across, label: across, isSpace: !acrossTime}
	coordinate.unit = cmp.Or(unitOf(across), families[0].positionUnit())
	t.columns = append(slices.Clone(others), coordinate)
	for i, f := range families {
		field := f.stack(held[i], slots, rows)
		if field.header == "" || sameName(across, field.header) {
			field.header = "u"
		}
		field.Array, field.label = spread(field.Array, 1, rows), field.header
		t.columns = append(t.columns, field)
	}
	t.remarks = append(t.remarks, fmt.Sprintf("a column for each of %d values of %s", len(slots), bareName(across)))
	return nil
}

// stack joins the family's columns end to end, with gaps for the slots that it lacks.
func (f family) stack(held map[slot]*column, slots []slot, rows int) *column {
	field := &column{header: f.field}
	if f.field != "" {
		field.unit = unitOf(f.at.after)
	}
	field.Values = make([]float64, 0, rows*len(slots))
	for _, s := range slots {
		c := held[s]
		if c == nil {
			field.Values = append(field.Values, slices.Repeat([]float64{math.NaN()}, rows)...)
			continue
		}
		if c.Imaginary != nil {
			field.Imaginary = append(padded(field.Imaginary, len(field.Values)), c.Imaginary...)
		}
		field.Values, field.err = append(field.Values, c.Values...), cmp.Or(field.err, c.err)
	}
	if field.Imaginary != nil {
		field.Imaginary = array.BeyondRounding(field.Values, padded(field.Imaginary, len(field.Values)))
	}
	return field
}

// positionUnit is what follows the number in 0.5 mm, x=0.5 [mm] or u(x=0.5mm).
func (f family) positionUnit() string {
	after := strings.TrimSpace(f.at.after)
	if f.field == "" {
		return cmp.Or(unitOf(after), after)
	}
	return leadingWord().FindString(after)
}
