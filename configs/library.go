package configs

import (
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
)

// Terms parses library.terms, library.require and library.forbid, and checks
// library.lhs, with the names that the data has.
func (c *Config) Terms(data *dataset.Dataset) (terms, require, forbid []equation.Term, err error) {
	if lhs := c.Library.LHS; lhs != "" && !slices.Contains(data.Fields, strings.TrimSuffix(lhs, "_"+equation.Time)) {
		return nil, nil, nil, c.fail("library.lhs", "%s is not a derivative of %s", lhs, strings.Join(data.Fields, " or "))
	}
	if terms, err = c.parseTerms("library.terms", c.Library.Terms, data); err != nil {
		return nil, nil, nil, err
	}
	if require, err = c.parseTerms("library.require", c.Library.Require, data); err != nil {
		return nil, nil, nil, err
	}
	if forbid, err = c.parseTerms("library.forbid", c.Library.Forbid, data); err != nil {
		return nil, nil, nil, err
	}
	return terms, require, forbid, nil
}

func (c *Config) parseTerms(key string, texts []string, data *dataset.Dataset) ([]equation.Term, error) {
	var terms []equation.Term
	for _, text := range texts {
		term, err := equation.ParseTerm(text, data.Fields, data.Coordinates)
		if err != nil {
			return nil, c.fail(key, "%w", err)
		}
		terms = append(terms, term)
	}
	return terms, nil
}
