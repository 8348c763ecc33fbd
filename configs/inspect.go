package configs

import (
	"github.com/deepmod-go/deepmod/dataset/datafile"
)

// An Inspection says what a config's files hold, and how they are read.
type Inspection struct {
	datafile.Inspection
	// Config is the one inspected, with time, space and the fields spelled out.
	Config *Config
}

// Inspect reads the config's files. With an error, it still lists those that it could open.
func (c *Config) Inspect() (Inspection, error) {
	if c.Data.Simulate != nil {
		return Inspection{}, c.fail("data.simulate", "the data is simulated, so there is no file to inspect")
	}
	found, err := datafile.Inspect(c.Data.reading())
	if err == nil {
		found.Data, err = c.Measure(found.Data)
	}
	settled := *c
	settled.Data.Time, settled.Data.Space, settled.Data.Fields = found.Options.Time, found.Options.Space, found.Options.Fields
	return Inspection{found, &settled}, err
}
