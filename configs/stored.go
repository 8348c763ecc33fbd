package configs

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v4"
)

// Anchored returns a copy whose paths are absolute, and so hold in any working directory.
func (c *Config) Anchored() (*Config, error) {
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	anchored := *c
	anchored.Data.Files, anchored.Data.Arrays = slices.Clone(c.Data.Files), maps.Clone(c.Data.Arrays)
	anchored.Data.resolvePaths(here)
	return &anchored, nil
}

// JSON has no infinity, which a window may end at. A config takes it as text too.
var infinityAsText = json.MarshalToFunc(func(encoder *jsontext.Encoder, value float64) error {
	if math.IsInf(value, 0) {
		return encoder.WriteToken(jsontext.String(strconv.FormatFloat(value, 'g', -1, 64)))
	}
	return encoder.WriteToken(jsontext.Float(value))
})

// MarshalJSON writes the keys of a config file. JSON is YAML, so the text is such a file.
func (c *Config) MarshalJSON() ([]byte, error) {
	text, err := c.YAML()
	if err != nil {
		return nil, err
	}
	var keys any
	if err := yaml.Load(text, &keys); err != nil {
		return nil, err
	}
	return json.Marshal(keys, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), json.WithMarshalers(infinityAsText))
}

// UnmarshalJSON reads and checks what [Config.MarshalJSON] wrote.
func (c *Config) UnmarshalJSON(text []byte) error {
	parsed, err := parse("config", text)
	if err != nil {
		return err
	}
	*c = *parsed
	return c.validate()
}

// YAML returns the config as the text of a file. Its paths are as the Config
// holds them, so relative ones start at the working directory.
func (c *Config) YAML() ([]byte, error) {
	return yaml.Dump(c, yaml.WithLineWidth(-1))
}
