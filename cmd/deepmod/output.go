package main

import (
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/deepmod-go/deepmod/internal/plainjson"
)

// printable escapes the characters that would make a terminal do something
// other than show them. The escapes are valid inside a JSON string too.
func printable(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// writeLines is the one way that messages and results leave the command, so no user's text goes unescaped.
func writeLines(w io.Writer, lines ...string) error {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(printable(line) + "\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// say writes a line to standard error. There is nowhere to report that this failed.
func (env *environment) say(format string, args ...any) {
	_ = writeLines(env.stderr, fmt.Sprintf(format, args...))
}

// show writes an outcome to standard output, as text or as JSON. With JSON, the
// text goes to standard error.
func (env *environment) show(outcome any, text []string, asJSON bool) error {
	if !asJSON {
		return writeLines(env.stdout, text...)
	}
	_ = writeLines(env.stderr, text...)
	encoded, err := plainjson.Indented(outcome)
	if err != nil {
		return err
	}
	return writeLines(env.stdout, splitLines(string(encoded))...)
}

// alignColumns lays rows out as a table: labels to the left in the first
// column, and figures to the right in the others.
func alignColumns(rows [][]string) []string {
	width := 0
	for _, row := range rows {
		width = max(width, len([]rune(printable(row[0]))))
	}
	var text strings.Builder // writing to it cannot fail
	table := tabwriter.NewWriter(&text, 0, 0, 0, ' ', tabwriter.AlignRight)
	for _, row := range rows {
		_, _ = fmt.Fprintf(table, "%-*s\t  %s\t\n", width, printable(row[0]), strings.Join(row[1:], "\t  "))
	}
	_ = table.Flush()
	return splitLines(text.String())
}

func splitLines(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }

// percent spells a share with three digits at most.
func percent(share float64) string {
	switch {
	case math.IsNaN(share):
		return "-"
	case math.IsInf(share, 0):
		return "inf"
	case share >= 1:
		return fmt.Sprintf("%.0f%%", 100*share)
	}
	return fmt.Sprintf("%.3g%%", math.Round(1e6*share)/1e4)
}
