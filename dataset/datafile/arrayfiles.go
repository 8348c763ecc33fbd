package datafile

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/internal/fault"
)

const nameTheArrays = "--set 'data.arrays={u: FILE, x: FILE, t: FILE}'"

// nameArrayFiles names .npy files by the part of each file's name that sets it
// apart: KS_u.npy, KS_x.npy and KS_t.npy are u, x and t. If none is time, the
// files are tables, and it returns nothing.
func nameArrayFiles(paths []string, options Options) (map[string]string, error) {
	if len(paths) < 2 || slices.ContainsFunc(paths, func(path string) bool { return extension(path) != ".npy" }) {
		return nil, nil
	}
	parts := make([][]string, len(paths))
	for i, path := range paths {
		parts[i] = words(Stem(path))
	}
	inEvery := func(part string) bool {
		return !slices.ContainsFunc(parts, func(other []string) bool { return !slices.Contains(other, part) })
	}
	isTime := func(name string) bool { return isTimeName(name, options.timeHeader()) }
	names := make([]string, len(paths))
	for i := range paths {
		own := slices.DeleteFunc(slices.Clone(parts[i]), func(part string) bool { return !startsWithLetter(part) || inEvery(part) })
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

// readArrayFiles makes one table of files that each hold an array.
func readArrayFiles(files map[string]string) (*table, error) {
	t := &table{format: "a file for each array", holdsArrays: true}
	var sources []string
	for _, name := range slices.SortedFunc(maps.Keys(files), compareNames) {
		path := files[name]
		c, err := readContents(path, matrixRules)
		var a array.Array
		if err == nil {
			t.open = append(t.open, c.close)
			a, _, err = c.array()
		}
		if err != nil {
			t.close()
			return nil, err
		}
		t.columns = append(t.columns, &column{header: name, label: name, Array: a, required: true})
		sources = append(sources, filepath.Base(path))
	}
	t.source = strings.Join(sources, ", ")
	return t, nil
}

// onlyArray returns the one array of a file. Scalars and text may stand beside it.
func onlyArray(path string, variables []array.Variable) (array.Array, error) {
	if len(variables) > 1 {
		variables = slices.DeleteFunc(variables, func(v array.Variable) bool { return v.Len() <= 1 })
	}
	if len(variables) != 1 {
		return array.Array{}, fault.Input("%s has %d arrays; save each in a file of its own", path, len(variables))
	}
	return variables[0].Array, unusable(path, variables[0])
}

// loaded returns a file's one array with its values in memory.
func loaded(path string, a array.Array) (array.Array, error) {
	whole := column{Array: a}
	err := whole.load(path)
	return whole.Array, cmp.Or(err, whole.err)
}

// tableOfMatrix reads one array with a row for each sample.
func tableOfMatrix(path string, a array.Array, options Options) (*table, error) {
	if len(a.Shape) != 2 || a.Shape[1] > max(widestMatrix, len(options.Axes)) {
		return nil, fault.Input("%s is an array of %s, without coordinates; give a file for each too, named like u.npy, x.npy and t.npy",
			path, a.Size())
	}
	names, err := nameColumns(path, a.Shape[1], options)
	if err != nil {
		return nil, err
	}
	if a, err = loaded(path, a); err != nil {
		return nil, err
	}
	t := &table{source: path, isHeadless: names[0] == ""}
	if !t.isHeadless {
		t.remarks = []string{"columns in the order " + strings.Join(names, ", ")}
	}
	for i, name := range names {
		t.columns = append(t.columns, newColumn(name, i, sliceOf(a, 1, i)))
	}
	return t, nil
}
