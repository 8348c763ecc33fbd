package configs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/dataset/datafile"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// maxConfigBytes is the size limit of a config file.
const maxConfigBytes = 1 << 20

// Load reads a config file, or the built-in config that has the given bare
// name, and then applies sets. Each set is KEY=VALUE, with a dotted key and a
// YAML value. A path in a file is relative to that file, and one in a set to
// the working directory.
func Load(nameOrPath string, sets []string) (*Config, error) {
	text, err := readBuiltIn(nameOrPath)
	path := nameOrPath + ".yaml"
	if err != nil {
		path = nameOrPath
		if text, err = readFile(path); err != nil {
			return nil, err
		}
	}
	c, err := parse(path, text)
	if err != nil {
		return nil, err
	}
	return c.finish(sets)
}

// ForFiles returns the default config for data files, with sets applied as in [Load].
func ForFiles(paths, sets []string) (*Config, error) {
	c := &Config{Name: "data", Data: Data{Files: slices.Clone(paths)}, origins: map[string]string{}}
	if len(paths) > 0 && paths[0] != datafile.StandardInput {
		c.Name = datafile.Stem(paths[0])
	}
	return c.finish(sets)
}

// With returns the config with sets applied as in [Load], and leaves c as it is.
func (c *Config) With(sets []string) (*Config, error) {
	if len(sets) == 0 {
		return c, nil
	}
	text, err := c.YAML()
	if err != nil {
		return nil, err
	}
	changed, err := parse(c.Name+".yaml", text)
	if err != nil {
		return nil, err
	}
	return changed.finish(sets)
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path) //nolint:gosec // The user names the file.
	if errors.Is(err, fs.ErrNotExist) {
		if path == datafile.Stem(path) {
			return nil, fault.Input("%s: no such file or built-in config; %s", path, suggest(path, Names()))
		}
		return nil, fault.Input("%s: no such file", path)
	} else if err != nil {
		return nil, fault.Input("%w", err)
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, maxConfigBytes+1))
	if err != nil {
		return nil, fault.Input("%w", err)
	}
	if len(text) > maxConfigBytes {
		return nil, fault.Input("%s: a config is limited to 1 MiB", path)
	}
	return text, nil
}

func parse(path string, text []byte) (*Config, error) {
	c := &Config{Name: datafile.Stem(path), origins: map[string]string{"": path}}
	d := decoder{origins: c.origins, where: func(line int) string { return fmt.Sprintf("%s:%d", path, max(line, 1)) }}
	root, err := d.parse(text)
	if err != nil {
		return nil, err
	}
	if err := d.decode(reflect.ValueOf(c).Elem(), "", root); err != nil {
		return nil, err
	}
	c.Data.resolvePaths(filepath.Dir(path))
	return c, nil
}

func (d *Data) resolvePaths(folder string) {
	resolve := func(path string) string {
		if path == "" || path == datafile.StandardInput || filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(folder, path)
	}
	d.File = resolve(d.File)
	for i, path := range d.Files {
		d.Files[i] = resolve(path)
	}
	for name, path := range d.Arrays {
		d.Arrays[name] = resolve(path)
	}
}

func (c *Config) finish(sets []string) (*Config, error) {
	for _, set := range sets {
		if err := c.apply(set); err != nil {
			return nil, err
		}
	}
	if err := c.validate(); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Config) apply(set string) error {
	key, text, found := strings.Cut(set, "=")
	key = strings.TrimSpace(key)
	if !found || key == "" {
		return fault.Input("--set %q: write KEY=VALUE, as in data.noise=0.1", set)
	}
	d := decoder{origins: c.origins, where: func(int) string { return "--set" }}
	value, err := d.parse([]byte(text))
	if err != nil {
		return fault.Input("--set %s: %q is not a YAML value", key, text)
	}
	keys := strings.Split(key, ".")
	if err := d.assign(reflect.ValueOf(c).Elem(), "", keys, 0, value); err != nil {
		return err
	}
	if len(keys) > 1 && keys[0] == "data" && value.ShortTag() != nullTag {
		c.Data.keepOnlySource(keys[1])
	}
	return nil
}

// keepOnlySource lets a source of data given by --set replace the config's own.
// It does nothing if key is not a source.
func (d *Data) keepOnlySource(key string) {
	switch key {
	case "file":
		d.Files, d.Arrays, d.Simulate = nil, nil, nil
	case "files":
		d.File, d.Arrays, d.Simulate = "", nil, nil
	case "arrays":
		d.File, d.Files, d.Simulate = "", nil, nil
	case "simulate":
		d.File, d.Files, d.Arrays = "", nil, nil
	}
}
