package configs

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// suggestKey also knows a key that is right, but at the wrong level.
func suggestKey(parent, name string, siblings []string) string {
	root := fieldsByKey(reflect.ValueOf(Config{}))
	if _, ok := root[name]; ok && parent != "" {
		return fmt.Sprintf("did you mean %q, at the top level?", name)
	}
	for _, section := range slices.Sorted(maps.Keys(root)) {
		if root[section].Kind() == reflect.Struct && fieldsByKey(root[section])[name].IsValid() {
			return fmt.Sprintf("did you mean %q?", section+"."+name)
		}
	}
	return suggest(name, siblings)
}

// suggest names the nearest choice, or all of them if none is near.
func suggest(name string, choices []string) string {
	distance := func(choice string) int {
		return levenshtein.ComputeDistance(fmt.Sprintf("%.64s", strings.ToLower(name)), choice)
	}
	nearest := slices.MinFunc(choices, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) <= max(2, len(nearest)/3) {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "the choices are " + strings.Join(choices, ", ")
}
