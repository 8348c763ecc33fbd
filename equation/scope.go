package equation

import (
	"slices"
)

// A Scope has the names that terms may use. Text cannot be read without them:
// x is a coordinate in one problem, and a field in the next.
type Scope struct {
	Fields, Coordinates []string
	// Functions may be called as the built-in ones are.
	Functions []Function
}

func (s Scope) function(name string) *Function {
	if i := slices.IndexFunc(s.Functions, func(f Function) bool { return f.Name == name }); i >= 0 {
		return new(s.Functions[i])
	}
	return nil
}

// Terms reads each text as [ParseTerm] does, and knows the scope's functions.
func (s Scope) Terms(texts ...string) ([]Term, error) {
	for _, f := range s.Functions {
		if err := f.validate(); err != nil {
			return nil, err
		}
	}
	names := reader{fields: s.Fields, coordinates: s.Coordinates, own: s.function}
	terms := make([]Term, len(texts))
	for i, text := range texts {
		var err error
		if terms[i], err = names.term(text); err != nil {
			return nil, err
		}
	}
	return terms, nil
}
