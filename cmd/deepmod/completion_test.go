package main

import (
	"strings"
	"testing"

	"github.com/deepmod-go/deepmod/internal/version"
)

func TestVersionAndCompletion(t *testing.T) {
	for line, want := range map[string]string{
		"--version": "deepmod " + version.String() + "\n", "completion zsh": "#compdef deepmod", "__complete ex": "export\t",
		"__complete export --format m": "matlab\n:4", "__complete train --set library.forb": "library.forbid=\n", "__complete train flo": ":0",
	} {
		if got := command(t, line).want(t, exitFinished, ""); !strings.HasPrefix(got.stdout, want) {
			t.Errorf("%s: got %q, want %q", line, got.stdout, want)
		}
	}
}
