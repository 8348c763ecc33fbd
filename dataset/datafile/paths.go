package datafile

import (
	"os"
	"path/filepath"
	"strings"
)

// extension is that of the file inside, for a gzipped one.
func extension(path string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
}

// Stem returns a file's name without its folder and extensions.
func Stem(path string) string {
	name := filepath.Base(path)
	if strings.EqualFold(filepath.Ext(name), ".gz") {
		name = name[:len(name)-len(".gz")]
	}
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// expandPatterns replaces a path such as V*.csv with its matches, as a shell would have.
func expandPatterns(paths []string) []string {
	var expanded []string
	for _, path := range paths {
		var matches []string
		if strings.ContainsAny(path, `*?[\`) {
			if _, err := os.Lstat(path); err != nil {
				matches, _ = filepath.Glob(path) // a bad pattern matches nothing
			}
		}
		if len(matches) == 0 {
			matches = []string{path}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}
