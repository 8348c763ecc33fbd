package schema

import (
	"encoding/json/v2"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"

	"github.com/deepmod-go/deepmod/configs"
)

const folder = "../../configs"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func decode[T any](text []byte) (value T) { return *must(&value, json.Unmarshal(text, &value)) }

func shipped() []byte { return must(os.ReadFile(filepath.Join(folder, "schema.json"))) }

func validator() func(text []byte) error {
	resolved := must(new(decode[jsonschema.Schema](shipped())).Resolve(nil))
	return func(text []byte) error {
		var config any
		return resolved.Validate(*must(&config, yaml.Load(text, &config)))
	}
}

func TestShippedSchemaIsCurrent(t *testing.T) {
	current, err := Config()
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(decode[any](shipped()), decode[any](must(json.Marshal(current)))) {
		t.Error("run: go run ./cmd/deepmod schema > configs/schema.json")
	}
}

func TestEveryShippedConfigPasses(t *testing.T) {
	files, validate := os.DirFS(folder), validator()
	paths := append(must(fs.Glob(files, "*.yaml")), must(fs.Glob(files, "*/*.yaml"))...)
	if len(paths) < len(configs.Names()) {
		t.Fatalf("found only %q", paths)
	}
	for _, path := range paths {
		if err := validate(must(fs.ReadFile(files, path))); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestSchemaAgreesWithTheLoader(t *testing.T) {
	texts := []string{
		"library: {lhs: u_tt, forbid: [1], degree: null}", "library: {equations: {u: {fixed: {u: 2*pi}}}}", "library: {functions: sin}",
		"libary: {}", "library: {degree: 2.5}", "library: {functions: [tan]}", "library: {equations: {u: {degree: 1}}}", "seed: -1", "derivatives: wek",
	}
	for _, key := range []string{"derivatives", "recipe", "expect"} {
		for _, choice := range configs.Choices(key) {
			texts = append(texts, key+": "+choice)
		}
	}
	path, validate := filepath.Join(t.TempDir(), "case.yaml"), validator()
	for _, text := range texts {
		whole := []byte("data: {file: a.csv, window: {t: [0, .inf]}}\n" + text)
		_, loaded := configs.Load(must(path, os.WriteFile(path, whole, 0o666)), nil)
		if validated := validate(whole); (loaded == nil) != (validated == nil) {
			t.Errorf("%s: the loader says %v, and the schema %v", text, loaded, validated)
		}
	}
}
