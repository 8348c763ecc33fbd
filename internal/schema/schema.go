// Package schema describes configs as a JSON Schema, for editors.
package schema

import (
	"fmt"
	"maps"
	"reflect"
	"strings"

	"github.com/deepmod-go/deepmod/configs"
)

// An Object is a JSON Schema, or a part of one.
type Object = map[string]any

// Config returns the schema of [configs.Config]. It is as lenient as the loader:
// any key may be null, a single value is a list of one, and a number may be a formula.
func Config() (Object, error) {
	var missing []string
	root := of(reflect.TypeFor[configs.Config](), "", &missing)
	if missing != nil {
		return nil, fmt.Errorf("internal/schema/keys.go does not describe %s", strings.Join(missing, ", "))
	}
	// The draft that most editors know.
	root["$schema"], root["title"] = "http://json-schema.org/draft-07/schema#", "deepmod config"
	return root, nil
}

// of describes the type of a dotted key.
func of(t reflect.Type, key string, missing *[]string) Object {
	types := func(names ...string) []string { return append(names, "null") }
	switch t.Kind() {
	case reflect.Pointer:
		return of(t.Elem(), key, missing)
	case reflect.Struct:
		return Object{"type": types("object"), "properties": properties(t, key, missing), "additionalProperties": false}
	case reflect.Map:
		return Object{"type": types("object"), "additionalProperties": of(t.Elem(), key, missing)}
	case reflect.Array:
		return Object{"type": types("array"), "items": of(t.Elem(), key, missing), "minItems": t.Len(), "maxItems": t.Len()}
	case reflect.Slice:
		item := of(t.Elem(), key, missing)
		if kind := t.Elem().Kind(); kind == reflect.Struct || kind == reflect.Map {
			return Object{"type": types("array"), "items": item}
		}
		return Object{"anyOf": []Object{{"type": "array", "items": item}, item}}
	case reflect.String:
		choices := configs.Choices(key)
		if choices == nil {
			return Object{"type": types("string", "number", "boolean")} // 1 is a term, and 3 a column
		}
		var values []any
		for _, choice := range choices {
			values = append(values, choice)
		}
		return Object{"enum": append(values, nil)}
	case reflect.Float64:
		return Object{"type": types("number", "string")}
	case reflect.Bool:
		return Object{"type": types("boolean")}
	default:
		return Object{"type": types("integer"), "minimum": 0}
	}
}

func properties(t reflect.Type, parent string, missing *[]string) Object {
	all := Object{}
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if field.Anonymous {
			maps.Copy(all, properties(field.Type, parent, missing))
		} else if name != "" && name != "-" {
			key := t.Name() + "." + name
			property := of(field.Type, strings.TrimPrefix(parent+"."+name, "."), missing)
			if property["description"], all[name] = descriptions[key], property; descriptions[key] == "" {
				*missing = append(*missing, key)
			}
		}
	}
	return all
}
