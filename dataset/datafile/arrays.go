package datafile

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/internal/fault"
)

const nameTheArrays = "--set 'data.arrays={u: FILE, x: FILE, t: FILE}'"

// nameArrayFiles names .npy files by the part of each file's name that sets it
// apart: KS_u.npy, KS_x.npy and KS_t.npy are u, x and t. If none is time, the
// files are tables, and it returns nothing.
func nameArrayFiles(paths []string, options Options) (map[string]string, error) {
	if len(paths) < 2 || slices.ContainsFunc(paths, func(path string) bool { return !isNPY(path) }) {
		return nil, nil
	}
	parts := make([][]string, len(paths))
	for i, path := range paths {
		parts[i] = notInName.Split(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), -1)
	}
	inEvery := func(part string) bool {
		return !slices.ContainsFunc(parts, func(other []string) bool { return !slices.Contains(other, part) })
	}
	isTime := func(name string) bool { return isTimeName(name, options.Time) }
	names := make([]string, len(paths))
	for i := range paths {
		own := slices.DeleteFunc(slices.Clone(parts[i]), func(part string) bool { return !isWord(part) || inEvery(part) })
		// The shortest part is the likeliest to be a symbol: u in KS_u_noisy.
		if len(own) > 0 {
			names[i] = slices.MinFunc(own, func(a, b string) int { return len(a) - len(b) })
		}
	}
	if !slices.ContainsFunc(names, isTime) {
		return nil, nil
	}
	files := map[string]string{}
	for i, name := range names {
		if name == "" || files[name] != "" {
			return nil, fault.Input("%s: the file's name does not say which array it is; name each: %s", paths[i], nameTheArrays)
		}
		files[name] = paths[i]
	}
	return files, nil
}

// A namedArray is a field or a coordinate.
type namedArray struct {
	array
	name, path string
}

// readArrays makes one table of named arrays. It also returns the options with
// what the arrays' shapes have settled.
func readArrays(files map[string]string, options Options) (*table, Options, error) {
	var arrays []namedArray
	var sources []string
	for _, name := range slices.SortedFunc(maps.Keys(files), compareNames) {
		path := files[name]
		content, err := readFile(path)
		if err != nil {
			return nil, options, err
		}
		a, err := parseNPY(path, content)
		if err != nil {
			return nil, options, err
		}
		arrays, sources = append(arrays, namedArray{a, name, path}), append(sources, filepath.Base(path))
	}
	return tableOf(&table{source: strings.Join(sources, ", ")}, arrays, options)
}

// arraysOfMAT returns the arrays of a MAT file, and names its other variables.
// It fails on one that holds numbers or is asked for, and cannot be used.
func arraysOfMAT(path string, content []byte, options Options) (arrays []namedArray, others []string, err error) {
	variables, err := parseMAT(path, content)
	if err != nil {
		return nil, nil, err
	}
	slices.SortFunc(variables, func(a, b matVariable) int { return compareNames(a.name, b.name) })
	for _, v := range variables {
		asked := slices.ContainsFunc(slices.Concat(options.Fields, options.Space, []string{options.Time}), func(name string) bool { return sameName(name, v.name) })
		switch isArray := len(v.values) > 1; {
		case v.unusable != nil && (asked || isArray && len(options.Fields) == 0):
			return nil, nil, fault.Input("%s: %s %w", path, quote(v.name), v.unusable)
		case v.unusable == nil && isArray:
			arrays = append(arrays, namedArray{v.array, v.name, path})
		default:
			others = append(others, quote(v.name))
		}
	}
	if len(arrays) == 0 {
		return nil, nil, fault.Input("%s has no plain array of numbers; take each array out of its cell or struct, and save it as a variable of its own", path)
	}
	return arrays, others, nil
}

// readMAT is readArrays for the variables of one MAT file.
func readMAT(path string, content []byte, options Options) (*table, Options, error) {
	arrays, others, err := arraysOfMAT(path, content, options)
	if err != nil {
		return nil, options, err
	}
	t := &table{source: path}
	if len(others) > 0 {
		t.remarks = []string{"not plain arrays: " + strings.Join(others, ", ")}
	}
	t, options, err = tableOf(t, arrays, options)
	if err != nil && len(others) > 0 {
		err = fmt.Errorf("%w (only plain arrays are read, and not %s)", err, strings.Join(others, ", "))
	}
	return t, options, err
}

func tableOf(t *table, arrays []namedArray, options Options) (*table, Options, error) {
	for _, a := range arrays {
		t.columns = append(t.columns, &column{header: a.name, values: a.values})
	}
	// Arrays of one shape are columns already: scattered samples, or full meshes.
	if !slices.ContainsFunc(arrays, func(a namedArray) bool { return !slices.Equal(a.shape, arrays[0].shape) }) {
		return t, options, nil
	}
	settled, err := expandGrid(t, arrays, options)
	return t, settled, err
}

// parseArrayTable reads one array with a row for each sample.
func parseArrayTable(path string, content []byte, options Options) (*table, error) {
	const widest = 32 // anything wider is a field on a grid
	a, err := parseNPY(path, content)
	if err != nil {
		return nil, err
	}
	if len(a.shape) != 2 || a.shape[1] > max(widest, len(options.Axes)) {
		return nil, fault.Input("%s is an array of %s, without coordinates; give a file for each too, named like u.npy, x.npy and t.npy",
			path, a.size())
	}
	rows, width := a.shape[0], a.shape[1]
	names, err := nameColumns(path, width, options)
	if err != nil {
		return nil, err
	}
	t := &table{source: path, remarks: []string{"columns in the order " + strings.Join(names, ", ")}}
	for i, name := range names {
		t.columns = append(t.columns, &column{header: name, values: gather(a.values[i:], []int{rows}, []int{width})})
	}
	return t, nil
}
