package datafile

import (
	"math"
	"math/cmplx"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// A kind is what the text of a cell holds.
type kind int

const (
	missing       kind = iota
	number             // 12 or 1.5
	commaNumber        // 1,5
	complexNumber      // 1+2j
	date               // 2024-03-01 12:00
	unclearDate        // 01/03/2024
	word               // starts with a letter
	garbled            // anything else, such as 1.2.3
	kinds
)

// isValue reports whether the cell is one that a row of data would hold.
func (k kind) isValue() bool { return k != missing && k != word && k != garbled }

var (
	// Word processors write a longer minus, and Fortran writes 1.0D+03.
	respellNumber   = strings.NewReplacer(",", ".", "−", "-", "D", "e", "d", "e")
	respellComplex  = strings.NewReplacer(" ", "", "im", "i", "j", "i", "−", "-", "+-", "-")
	complexText     = regexp.MustCompile(`(?i)(\d\.?|nan)(i|j|im)\)?$`)
	dayOrMonthFirst = regexp.MustCompile(`^\d{1,2}[-/. ](\d{1,2}[-/.](\d{2}|\d{4})|[A-Za-z]{3,9}[-/. ]\d{2,4})([ T]|$)`)
	yearFirst       = regexp.MustCompile(`^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[ T](.+))?$`)
	maybeThousands  = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)
	withThousands   = regexp.MustCompile(`^[-+]?\d{1,3}([,.'\pZ]\d{3})+([,.]\d+)?$`)
)

// parseCell returns a cell's kind and, for a number, its value. Otherwise the value is NaN.
func parseCell(text string) (float64, kind) {
	if value, ok := parseFinite(text); ok {
		return value, number
	}
	switch strings.ToLower(text) {
	case "", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "nat", "null", "none", "missing", "-", "--":
		return math.NaN(), missing
	}
	if value, ok := parseFinite(respellNumber.Replace(text)); ok && !strings.HasSuffix(text, ",") {
		if strings.Contains(text, ",") {
			return value, commaNumber
		}
		return value, number
	}
	if value, ok := parseComplex(text); ok {
		if cmplx.IsNaN(value) {
			return math.NaN(), missing
		}
		return real(value), complexNumber
	}
	if _, ok := parseDate(text); ok {
		return math.NaN(), date
	}
	if dayOrMonthFirst.MatchString(text) {
		return math.NaN(), unclearDate
	}
	if startsWithLetter(text) {
		return math.NaN(), word
	}
	return math.NaN(), garbled
}

func parseFinite(text string) (float64, bool) {
	if value, length, _ := scanShort(text); length > 0 && length == len(text) {
		return value, true
	}
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}

// parseComplex reads a number as Python, MATLAB, R or Julia prints it: (1+2j), 1 + 2i or 1+2im.
func parseComplex(text string) (complex128, bool) {
	if !strings.ContainsAny(text, "ijIJ") || !complexText.MatchString(text) {
		return 0, false
	}
	value, err := strconv.ParseComplex(respellComplex.Replace(strings.ToLower(text)), 128)
	return value, err == nil && !cmplx.IsInf(value)
}

// parseDate reads a date that starts with its year. Without a zone it is UTC.
func parseDate(text string) (time.Time, bool) {
	parts := yearFirst.FindStringSubmatch(text)
	if parts == nil {
		return time.Time{}, false
	}
	text = strings.Join(parts[1:4], "-") + " " + parts[4]
	for _, clock := range []string{"15:04:05", "15:04:05Z07:00", "", "15:04", "15:04Z07:00", "15:04:05Z0700", "15:04:05 -0700", "15:04:05 UTC"} {
		if at, err := time.Parse("2006-1-2 "+clock, text); err == nil {
			return at, true
		}
	}
	return time.Time{}, false
}

// whyNotNumber finishes a sentence that starts with the cell's text.
func whyNotNumber(text string, k kind) string {
	switch value, _ := strconv.ParseFloat(text, 64); {
	case k == unclearDate:
		return "is a date that does not start with its year; write dates as 2024-03-31, where day and month cannot be swapped"
	case k == date:
		return "is a date, in a column of numbers"
	case math.IsInf(value, 0):
		return "is not finite; leave the cell empty to mark it as missing"
	case withThousands.MatchString(text):
		return "is not a number; save the file without thousands separators"
	}
	return "is not a number"
}

// quote puts users' text in a message, cut to a readable length.
func quote(text string) string {
	const longest = 40
	if utf8.RuneCountInString(text) > longest {
		text = string([]rune(text)[:longest]) + "..."
	}
	return strconv.Quote(text)
}
