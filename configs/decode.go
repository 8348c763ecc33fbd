package configs

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
)

const nullTag = "!!null"

// A decoder stores YAML in a Config key by key. The YAML library parses, and
// converts single values; the walk is ours so that a file and --set share one
// path, and so that every message has the place, the key and the nearest name.
type decoder struct {
	where   func(line int) string
	origins map[string]string
}

func (d decoder) fail(line int, format string, args ...any) error {
	return fault.Input("%s: %s", d.where(line), fmt.Sprintf(format, args...))
}

// parse returns the one document in text, which is null if there is none.
func (d decoder) parse(text []byte) (*yaml.Node, error) {
	var documents []yaml.Node
	err := yaml.Load(text, &documents, yaml.WithAllDocuments())
	if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
		return nil, d.fail(syntax.Mark.Line, "not valid YAML: %s", syntax.Message)
	} else if err != nil {
		return nil, d.fail(0, "not valid YAML: %v", err)
	}
	switch {
	case len(documents) > 1:
		return nil, d.fail(documents[1].Line, "a config is one YAML document, and a second starts here")
	case len(documents) == 0:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: nullTag}, nil
	case documents[0].Kind == yaml.DocumentNode:
		return documents[0].Content[0], nil
	}
	return &documents[0], nil
}

// assign replaces what keys lead to from target, whose own key is parent.
func (d decoder) assign(target reflect.Value, parent string, keys []string, line int, value *yaml.Node) error {
	if len(keys) == 0 {
		maps.DeleteFunc(d.origins, func(key, _ string) bool { return strings.HasPrefix(key, parent+".") })
		d.origins[parent] = d.where(line)
		target.SetZero()
		return d.decode(target, parent, value)
	}
	target = allocate(target)
	key := strings.TrimPrefix(parent+"."+keys[0], ".")
	switch target.Kind() {
	case reflect.Struct:
		fields := fieldsByKey(target)
		field, ok := fields[keys[0]]
		if !ok {
			return d.fail(line, "unknown key %q; %s", key, suggestKey(parent, keys[0], slices.Sorted(maps.Keys(fields))))
		}
		return d.assign(field, key, keys[1:], line, value)
	case reflect.Map:
		if target.IsNil() {
			target.Set(reflect.MakeMap(target.Type()))
		}
		name, entry := reflect.ValueOf(keys[0]), reflect.New(target.Type().Elem()).Elem()
		if old := target.MapIndex(name); old.IsValid() {
			entry.Set(old)
		}
		err := d.assign(entry, key, keys[1:], line, value)
		if len(keys) == 1 && value.ShortTag() == nullTag {
			entry = reflect.Value{} // deletes it
		}
		target.SetMapIndex(name, entry)
		return err
	default:
		return d.fail(line, "unknown key %q; %s has no keys of its own", key, parent)
	}
}

// allocate follows a pointer, which it first fills if it is nil.
func allocate(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Pointer && v.IsNil() {
		v.Set(reflect.New(v.Type().Elem()))
	}
	return reflect.Indirect(v)
}

func fieldsByKey(v reflect.Value) map[string]reflect.Value {
	fields := map[string]reflect.Value{}
	for field, value := range v.Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); field.Anonymous {
			maps.Copy(fields, fieldsByKey(value))
		} else if key != "" && key != "-" {
			fields[key] = value
		}
	}
	return fields
}

// decode fills target, which is zero. A null leaves it so.
func (d decoder) decode(target reflect.Value, key string, value *yaml.Node) error {
	if value.Kind == yaml.AliasNode {
		value = value.Alias
	}
	if value.ShortTag() == nullTag {
		return nil
	}
	switch target = allocate(target); target.Kind() {
	case reflect.Struct, reflect.Map:
		return d.decodeMapping(target, key, value)
	case reflect.Slice, reflect.Array:
		return d.decodeList(target, key, value)
	case reflect.String:
		if value.Kind != yaml.ScalarNode {
			return d.mismatch(key, value, "text")
		}
		target.SetString(value.Value)
	case reflect.Float64:
		number, ok := parseNumber(value)
		if !ok {
			return d.mismatch(key, value, "a number")
		}
		target.SetFloat(number)
	case reflect.Bool:
		if value.Decode(target.Addr().Interface()) != nil {
			return d.mismatch(key, value, "true or false")
		}
	default:
		if value.Decode(target.Addr().Interface()) != nil {
			return d.mismatch(key, value, "a whole number, 0 or more")
		}
	}
	return nil
}

func (d decoder) mismatch(key string, value *yaml.Node, want string) error {
	got := strconv.Quote(value.Value)
	switch value.Kind {
	case yaml.SequenceNode:
		got = fmt.Sprintf("a list of %d", len(value.Content))
	case yaml.MappingNode:
		got = "keys with values"
	default:
	}
	if key == "" {
		key = "a config"
	}
	return d.fail(value.Line, "%s must be %s, not %.80s", key, want, got)
}

func (d decoder) decodeMapping(target reflect.Value, key string, value *yaml.Node) error {
	if value.Kind != yaml.MappingNode {
		return d.mismatch(key, value, "keys with values (key: value)")
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(value.Content, 2) {
		name := pair[0]
		if seen[name.Value] {
			return d.fail(name.Line, "the key %q is given twice", name.Value)
		}
		if len(seen) == maxListLength {
			return d.fail(name.Line, "%s is limited to %d keys", key, maxListLength)
		}
		seen[name.Value] = true
		if err := d.assign(target, key, []string{name.Value}, name.Line, pair[1]); err != nil {
			return err
		}
	}
	return nil
}

// maxListLength is the most entries in a list, or keys in a mapping.
const maxListLength = 1000

// decodeList takes a single value for a list of one.
func (d decoder) decodeList(target reflect.Value, key string, value *yaml.Node) error {
	items := value.Content
	if value.Kind == yaml.ScalarNode {
		items = []*yaml.Node{value}
	}
	hasNull := slices.ContainsFunc(items, func(item *yaml.Node) bool { return item.ShortTag() == nullTag })
	switch {
	case target.Kind() == reflect.Array:
		if value.Kind != yaml.SequenceNode || len(items) != target.Len() {
			return d.mismatch(key, value, "[low, high]")
		}
	// A stored config lists the files of a command line, however many.
	case value.Kind == yaml.MappingNode || len(items) > maxListLength && key != "data.files":
		return d.mismatch(key, value, fmt.Sprintf("a list of at most %d", maxListLength))
	default:
		target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	}
	if hasNull {
		return d.fail(value.Line, "%s has an empty entry", key)
	}
	for i, item := range items {
		if err := d.decode(target.Index(i), key, item); err != nil {
			return err
		}
	}
	return nil
}

// parseNumber also reads inf, and a formula such as 32*pi.
func parseNumber(value *yaml.Node) (float64, bool) {
	if value.Kind != yaml.ScalarNode {
		return 0, false
	}
	number, err := strconv.ParseFloat(value.Value, 64)
	if err == nil || value.Decode(&number) == nil {
		return number, !math.IsNaN(number)
	}
	formula, err := equation.ParseExpression(value.Value, nil, nil)
	if err != nil {
		return 0, false
	}
	return formula.Constant()
}
