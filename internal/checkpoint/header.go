// Package checkpoint keeps an unfinished discovery in a file. Its first line is a [Header] in JSON,
// which every later release reads. The rest is the work so far, which only the same build takes up.
package checkpoint

import (
	"bufio"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/plainjson"
	"github.com/deepmod-go/deepmod/internal/version"
)

// Format is the version of the header.
const Format = 1

// A Header says which run a checkpoint belongs to.
type Header struct {
	Format   int    `json:"format"`
	Version  string `json:"version"`
	Seed     uint64 `json:"seed"`
	DataHash string `json:"data_hash"`
	// Settings has those that are not at their defaults, by their dotted names.
	Settings map[string]string `json:"settings"`
	Origin   jsontext.Value    `json:"origin"`
}

// NewHeader describes a run. Its settings and its origin are structs that JSON can encode.
func NewHeader(dataHash string, seed uint64, settings, origin any) (h Header, err error) {
	h = Header{Format: Format, Version: version.String(), Seed: seed, DataHash: dataHash, Settings: map[string]string{}}
	if h.Origin, err = plainjson.Line(origin); err != nil {
		return h, err
	}
	text, err := plainjson.Line(settings, json.OmitZeroStructFields(true))
	h.addSettings("", text)
	return h, err
}

// addSettings leaves out what is empty, so that an option that a later release adds changes nothing.
func (h Header) addSettings(name string, value jsontext.Value) {
	var members map[string]jsontext.Value
	if json.Unmarshal(value, &members) != nil && string(value) != "[]" {
		h.Settings[name] = string(value)
	}
	for key, member := range members {
		h.addSettings(strings.TrimPrefix(name+"."+key, "."), member)
	}
}

// Change says how a run differs from the one that h describes, and is empty if it does not.
func (h Header) Change(now Header) string {
	both := maps.Clone(now.Settings)
	maps.Copy(both, h.Settings)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if was, is := h.Settings[name], now.Settings[name]; was != is {
			return fmt.Sprintf("the setting %s was %.80s, and is now %.80s", name, cmp.Or(was, "the default"), cmp.Or(is, "the default"))
		}
	}
	if was := h.simulation(); h.DataHash != now.DataHash && (was == nil || !reflect.DeepEqual(was, now.simulation())) {
		return "the data has changed, or the way that it is read or sampled"
	}
	return ""
}

// simulation returns the data's part of the origin's config if it is simulated, and else nil.
// With the seed, that settles the data, whose last bits differ between releases and processors.
func (h Header) simulation() map[string]any {
	var origin struct {
		Config struct {
			Data map[string]any `json:"data"`
		} `json:"config"`
	}
	if json.Unmarshal(h.Origin, &origin) != nil || origin.Config.Data["simulate"] == nil {
		return nil
	}
	return origin.Config.Data
}

// ReadHeader reads a checkpoint's first line.
func ReadHeader(path string) (Header, error) {
	file, err := os.Open(path) //nolint:gosec // The user names the file.
	if err != nil {
		return Header{}, fault.Input("%w", err)
	}
	defer file.Close()
	const limit = 64 << 20
	line, _ := bufio.NewReader(io.LimitReader(file, limit)).ReadBytes('\n') // a part of it is no JSON
	var h Header
	switch err := json.Unmarshal(line, &h); {
	case h.Format > Format:
		return h, fault.Input("%s has format %d, and this deepmod reads up to %d; upgrade it", path, h.Format, Format)
	case err != nil || h.Format < 1 || h.DataHash == "":
		return h, fault.Input("%s is not a checkpoint, or is damaged; move it away to start again", path)
	}
	return h, nil
}
