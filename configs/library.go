package configs

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/library"
)

// Library chooses the candidate terms. A nil Degree, Order or Grow means the default.
type Library struct {
	Degree    *int     `yaml:"degree,omitempty"`
	Order     *int     `yaml:"order,omitempty"`
	LHS       []string `yaml:"lhs,omitempty,flow"`
	Functions []string `yaml:"functions,omitempty,flow"`
	Grow      *bool    `yaml:"grow,omitempty"`
	// Knowledge holds for every equation, and an entry of Equations for one field's.
	Knowledge `yaml:",inline"`
	Equations map[string]Knowledge `yaml:"equations,omitempty"`
}

// Knowledge is [library.Knowledge] as text.
type Knowledge struct {
	Terms    []string           `yaml:"terms,omitempty,flow"`
	Require  []string           `yaml:"require,omitempty,flow"`
	Forbid   []string           `yaml:"forbid,omitempty,flow"`
	Shared   []string           `yaml:"shared,omitempty,flow"`
	Positive []string           `yaml:"positive,omitempty,flow"`
	Negative []string           `yaml:"negative,omitempty,flow"`
	Fixed    map[string]float64 `yaml:"fixed,omitempty,flow"`
}

// Spec parses the library's keys, with the names that the data has.
func (c *Config) Spec(data *dataset.Dataset) (spec library.Spec, err error) {
	l := c.Library
	spec = library.Spec{Degree: l.Degree, Order: l.Order, Functions: l.Functions, NoGrowth: l.Grow != nil && !*l.Grow}
	for _, text := range l.LHS {
		left, ok := equation.ParseDerivative(text, data.States(), data.Coordinates)
		if !ok {
			return spec, c.fail("library.lhs", "%s is not a derivative of %s", text, strings.Join(data.States(), " or "))
		}
		spec.Left = append(spec.Left, left)
	}
	if spec.Knowledge, err = c.parseKnowledge("library", l.Knowledge, data); err != nil || len(l.Equations) == 0 {
		return spec, err
	}
	spec.Equations = map[string]library.Knowledge{}
	for _, field := range slices.Sorted(maps.Keys(l.Equations)) {
		key := "library.equations." + field
		if !slices.Contains(data.States(), field) {
			return spec, c.fail(key, "the fields that have an equation are %s", strings.Join(data.States(), ", "))
		}
		if spec.Equations[field], err = c.parseKnowledge(key, l.Equations[field], data); err != nil {
			return spec, err
		}
	}
	return spec, nil
}

func (c *Config) parseKnowledge(parent string, k Knowledge, data *dataset.Dataset) (parsed library.Knowledge, failure error) {
	parse := func(key string, texts ...string) (terms []equation.Term) {
		for _, text := range texts {
			term, err := equation.ParseTerm(text, data.Fields, data.Coordinates)
			if terms = append(terms, term); err != nil {
				failure = cmp.Or(failure, c.fail(parent+"."+key, "%w", err))
			}
		}
		return terms
	}
	parsed = library.Knowledge{
		Terms: parse("terms", k.Terms...), Require: parse("require", k.Require...), Forbid: parse("forbid", k.Forbid...),
		Shared: parse("shared", k.Shared...), Positive: parse("positive", k.Positive...), Negative: parse("negative", k.Negative...),
	}
	for _, text := range slices.Sorted(maps.Keys(k.Fixed)) {
		parsed.Fixed = append(parsed.Fixed, equation.Summand{Term: parse("fixed", text)[0], Coefficient: k.Fixed[text]})
	}
	return parsed, failure
}
