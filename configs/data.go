package configs

import (
	"maps"
	"slices"

	"github.com/deepmod-go/deepmod/dataset/datafile"
)

// Data says where the measurements come from, and which of them are used.
// One of File, Files, Arrays and Simulate is set.
type Data struct {
	File     string            `yaml:"file,omitempty"`
	Files    []string          `yaml:"files,omitempty"`
	Arrays   map[string]string `yaml:"arrays,omitempty"`
	Simulate *Simulation       `yaml:"simulate,omitempty"`

	// Time, Space, Fields and Axes say how to read a file, and are inferred
	// when empty.
	Time   string   `yaml:"time,omitempty"`
	Space  NameList `yaml:"space,omitempty,flow"`
	Fields []string `yaml:"fields,omitempty,flow"`
	Axes   []string `yaml:"axes,omitempty,flow"`
	// Inputs are the known signals, which get no equation.
	Inputs []string `yaml:"inputs,omitempty,flow"`
	// Deviations names, for a field, the column or array of its standard deviations.
	Deviations map[string]string `yaml:"deviations,omitempty,flow"`
	// Names gives a new name to a column or an array, or to several replicates.
	Names map[string][]string `yaml:"names,omitempty,flow"`
	// AcrossColumns and AcrossFiles name the coordinate whose values are the
	// numbers in a wide table's header, and in the files' names.
	AcrossColumns string `yaml:"across_columns,omitempty"`
	AcrossFiles   string `yaml:"across_files,omitempty"`
	// Sheet names one of a workbook's sheets.
	Sheet string `yaml:"sheet,omitempty"`

	// Window keeps a range of each coordinate that it names, ends included.
	Window map[string][2]float64 `yaml:"window,omitempty,flow"`
	// Exclude drops the samples in any of its boxes, each written as a window is.
	Exclude []map[string][2]float64 `yaml:"exclude,omitempty,flow"`
	// Noise is added to each field, as a share of the field's standard
	// deviation before the window is cut.
	Noise float64 `yaml:"noise,omitempty"`
	// NoiseFloor is further noise, in the field's own units.
	NoiseFloor float64 `yaml:"noise_floor,omitempty"`
	// NoiseKind is one of [NoiseKinds]. Empty means gaussian.
	NoiseKind string `yaml:"noise_kind,omitempty"`
	// Samples is how many points of the window are drawn. Zero means all.
	Samples int `yaml:"samples,omitempty"`
}

// A NameList is a list for which empty and absent differ: with no Space it is
// inferred, and an empty one says that there is none.
type NameList []string

// IsZero keeps an empty list in the YAML.
func (n NameList) IsZero() bool { return n == nil }

func (d Data) addsNoise() bool { return d.Noise != 0 || d.NoiseFloor != 0 || d.NoiseKind == outliers }

func (d Data) reading() ([]string, datafile.Options) {
	paths := d.Files
	if d.File != "" {
		paths = []string{d.File}
	}
	return paths, datafile.Options{
		Time: d.Time, Space: d.Space, Fields: d.Fields, Inputs: d.Inputs, Deviations: d.Deviations, Names: d.Names, Axes: d.Axes, Arrays: d.Arrays,
		AcrossColumns: d.AcrossColumns, AcrossFiles: d.AcrossFiles, Sheet: d.Sheet,
	}
}

// Paths lists the files, or the patterns, that the data is read from.
func (d Data) Paths() []string {
	files, _ := d.reading()
	return slices.Concat(files, slices.Sorted(maps.Values(d.Arrays)))
}

// ReadsStandardInput reports whether that is among the files.
func (d Data) ReadsStandardInput() bool { return slices.Contains(d.Paths(), datafile.StandardInput) }
