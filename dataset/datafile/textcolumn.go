package datafile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// A textColumn gathers the cells of one column. What they mean is settled at
// the end, because a bad cell matters only in a column that is used.
type textColumn struct {
	header    string
	values    []float64
	imaginary []float64 // up to the last complex cell
	dates     []dateCell
	count     [kinds]int
	first     [kinds]cell
	// point is the first number with a decimal point, and surelyComma is set by
	// a number whose comma cannot be a thousands separator.
	point       cell
	surelyComma bool
	// A coordinate repeats from row to row, and comparing costs less than parsing.
	lastNumber string
	lastValue  float64
	repeats    bool
}

// A cell is kept for messages. Its line is 0 if there was none.
type cell struct {
	line int
	text string
}

type dateCell struct {
	row int
	at  time.Time
}

func (c *textColumn) add(text string, line int) {
	if text == c.lastNumber && text != "" {
		c.count[number]++
		c.values = append(c.values, c.lastValue)
		return
	}
	value, k := parseCell(text)
	if k == number {
		c.lastNumber, c.lastValue, c.repeats = text, value, false
	}
	if c.count[k]++; c.count[k] == 1 {
		c.first[k] = cell{line, strings.Clone(text)}
	}
	switch {
	case k == number && c.point.line == 0 && strings.Contains(text, "."):
		c.point = cell{line, strings.Clone(text)}
	case k == commaNumber && !c.surelyComma:
		c.surelyComma = !maybeThousands.MatchString(text)
	case k == complexNumber:
		whole, _ := parseComplex(text)
		c.imaginary = append(padded(c.imaginary, len(c.values)), imag(whole))
	case k == date:
		at, _ := parseDate(text)
		c.dates = append(c.dates, dateCell{len(c.values), at})
	}
	c.values = append(c.values, value)
}

// extend adds the cells of the rows that follow.
func (c *textColumn) extend(next *textColumn) {
	for k, count := range next.count {
		if c.count[k] += count; c.count[k] == count {
			c.first[k] = next.first[k]
		}
	}
	c.point, c.surelyComma = cmp.Or(c.point, next.point), c.surelyComma || next.surelyComma
	for _, d := range next.dates {
		c.dates = append(c.dates, dateCell{len(c.values) + d.row, d.at})
	}
	if next.imaginary != nil {
		c.imaginary = append(padded(c.imaginary, len(c.values)), next.imaginary...)
	}
	c.values = append(c.values, next.values...)
}

// padded lengthens values with zeros.
func padded(values []float64, length int) []float64 {
	return append(values, make([]float64, length-len(values))...)
}

// finishColumns takes the cells of a row of units, if there is one.
func finishColumns(path string, columns []textColumn, units []string) []*column {
	// A file has one decimal mark, so any column can vouch for the others.
	var point cell
	surelyComma := false
	for _, c := range columns {
		if point.line == 0 && c.content() == holdsNumbers {
			point = c.point
		}
		surelyComma = surelyComma || c.surelyComma
	}
	finished := make([]*column, len(columns))
	for i, c := range columns {
		finished[i] = newColumn(c.header, i, array.Array{Values: c.values})
		finished[i].content = c.content()
		if i < len(units) && finished[i].unit == "" && units[i] != "-" {
			finished[i].unit = cmp.Or(unitOf(units[i]), units[i])
		}
		if c.imaginary != nil {
			finished[i].Imaginary = array.BeyondRounding(c.values, padded(c.imaginary, len(c.values)))
		}
		if bad, why := c.firstBadCell(point, surelyComma); bad.line != 0 {
			finished[i].err = fault.Input("%s:%d: column %s: %s %s", path, bad.line, quote(finished[i].key()), quote(bad.text), why)
		} else if len(c.dates) > 0 {
			finished[i].origin, finished[i].unit = c.datesToSeconds(), "s"
		}
	}
	return finished
}

// content goes by the majority, so that a bad cell is an error and does not hide its column.
func (c *textColumn) content() content {
	filled := len(c.values) - c.count[missing]
	switch {
	case filled == 0:
		return holdsNothing
	case 2*c.count[word] > filled:
		return holdsText
	case 2*(c.count[date]+c.count[unclearDate]) > filled:
		return holdsDates
	}
	return holdsNumbers
}

func (c *textColumn) firstBadCell(point cell, surelyComma bool) (bad cell, why string) {
	consider := func(k kind, reason string) {
		if found := c.first[k]; found.line != 0 && (bad.line == 0 || found.line < bad.line) {
			bad, why = found, reason
		}
	}
	consider(unclearDate, whyNotNumber("", unclearDate))
	if c.content() == holdsDates {
		for _, k := range []kind{number, commaNumber, complexNumber, word, garbled} {
			consider(k, "is not a date")
		}
		return bad, why
	}
	for _, k := range []kind{date, word, garbled} {
		consider(k, whyNotNumber(c.first[k].text, k))
	}
	switch {
	case bad.line != 0:
	case point.line != 0:
		consider(commaNumber, fmt.Sprintf("has a comma, but %s on line %d has a point; use one decimal mark and no thousands separators",
			quote(point.text), point.line))
	case !surelyComma:
		consider(commaNumber, "could have a decimal comma or a thousands separator; save the file with decimal points")
	}
	return bad, why
}

// datesToSeconds counts from the earliest date, and returns it.
func (c *textColumn) datesToSeconds() time.Time {
	origin := slices.MinFunc(c.dates, func(a, b dateCell) int { return a.at.Compare(b.at) }).at
	for _, d := range c.dates {
		c.values[d.row] = secondsBetween(origin, d.at)
	}
	return origin
}

// secondsBetween does not use Sub, which stops at 292 years.
func secondsBetween(from, to time.Time) float64 {
	return float64(to.Unix()-from.Unix()) + float64(to.Nanosecond()-from.Nanosecond())/1e9
}
