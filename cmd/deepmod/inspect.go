package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/dataset/datafile"
)

type inspectCommand struct {
	Inputs []string `arg:"" name:"input" help:"Data files, - for standard input, or a YAML config."`
	Set    []string `sep:"none" placeholder:"KEY=VALUE" help:"Set a config key to a YAML value. May be repeated."`
}

// Help is shown by inspect --help.
func (*inspectCommand) Help() string {
	return `The output is a config to start from, with the rest in its comments.

Examples:

  deepmod inspect run.mat
  deepmod inspect assay.csv --set data.time=Hour > assay.yaml

If train would refuse the files, their contents are still listed, and the exit status is 2.`
}

// Run lists what the files hold, and how train would read them.
func (c *inspectCommand) Run(ctx context.Context, env *environment) error {
	config, err := loadConfig(c.Inputs, c.Set)
	if err != nil {
		return err
	}
	found, readErr := interruptible(ctx, config.Inspect)
	var lines []string
	const mostFiles = 3
	for _, file := range found.Files[:min(len(found.Files), mostFiles)] {
		lines = append(append(lines, describeFile(file)...), "")
	}
	if more := len(found.Files) - mostFiles; more > 0 {
		lines = append(lines, fmt.Sprintf("... and %d more", more), "")
	}
	var starter []byte
	if readErr == nil {
		lines = slices.Concat(lines, []string{"Read as:"}, indented(slices.Concat(found.Notes, describeRanges(found.Data))), []string{""})
		if starter, err = found.Config.YAML(); err != nil {
			return err
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimSpace("# " + line)
	}
	if len(starter) > 0 {
		lines = append(lines, splitLines(string(starter))...)
	}
	return cmp.Or(readErr, writeLines(env.stdout, lines...))
}

func describeFile(file datafile.File) []string {
	const mostEntries = 60
	var text strings.Builder // writing to it cannot fail
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, e := range file.Entries[:min(len(file.Entries), mostEntries)] {
		size := e.Size
		if len(e.Dimensions) > 1 {
			size += " [" + strings.Join(e.Dimensions, ",") + "]"
		}
		if e.Problem != nil {
			size = "-"
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", printable(e.Name), printable(size), printable(describeEntry(e, file.Name)))
	}
	if more := len(file.Entries) - mostEntries; more > 0 {
		_, _ = fmt.Fprintf(table, "... and %d more\n", more)
	}
	_ = table.Flush()
	return append([]string{fmt.Sprintf("%s (%s):", file.Name, file.Format)}, indented(splitLines(text.String()))...)
}

func describeEntry(e datafile.Entry, file string) string {
	if e.Problem != nil {
		return strings.TrimPrefix(strings.TrimPrefix(e.Problem.Error(), file+": "), strconv.Quote(e.Name)+" ")
	}
	text := describeRange(e.Low, e.High, e.Unit)
	if e.IsComplex {
		text = "complex, with real parts " + text
	}
	if e.Missing > 0 {
		text += fmt.Sprintf("; %d missing", e.Missing)
	}
	return text
}

func describeRanges(data *dataset.Dataset) []string {
	var lines []string
	for c, name := range data.Coordinates {
		low, high := data.Range(c)
		lines = append(lines, name+": "+describeRange(low, high, data.Units[name]))
	}
	if _, full := data.Grids(); !full {
		return append(lines, "The samples do not fill a grid.")
	}
	return append(lines, "The samples fill a grid.")
}

func describeRange(low, high float64, unit string) string {
	if low == high {
		return strings.TrimSpace(fmt.Sprintf("%.6g %s", low, unit))
	}
	return strings.TrimSpace(fmt.Sprintf("%.6g to %.6g %s", low, high, unit))
}

func indented(lines []string) []string {
	for i, line := range lines {
		lines[i] = "  " + line
	}
	return lines
}
