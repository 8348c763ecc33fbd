package configs

import (
	"embed"
	"io/fs"
	"path"
	"slices"

	"github.com/deepmod-go/deepmod/dataset/datafile"
)

//go:embed *.yaml canonical/*.yaml null/*.yaml ode/*.yaml waves/*.yaml systems/*.yaml space/*.yaml grown/*.yaml
var builtIns embed.FS

// folders are those of the built-in configs. Each after the paper's is named for its suite.
var folders = []string{".", "canonical", "null", "ode", "waves", "systems", "space", "grown"}

// Names lists the built-in configs, the paper's four first.
func Names() []string {
	var names []string
	for _, folder := range folders {
		names = append(names, namesIn(folder)...)
	}
	return names
}

func namesIn(folder string) []string {
	entries, _ := builtIns.ReadDir(folder) // embedded, so it cannot fail
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, datafile.Stem(entry.Name()))
		}
	}
	slices.Sort(names)
	return names
}

func readBuiltIn(name string) ([]byte, error) {
	for _, folder := range folders {
		if slices.Contains(namesIn(folder), name) {
			return builtIns.ReadFile(path.Join(folder, name+".yaml"))
		}
	}
	return nil, fs.ErrNotExist
}
