package weak

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/library"
)

// A combination is a term of one equation, as a weighted sum of the library's forms.
type combination struct {
	equation int
	forms    []int
	weights  []float64
}

// of combines some values that each form has.
func (c combination) of(values [][]float64) []float64 {
	sum := make([]float64, len(values[0]))
	for i, j := range c.forms {
		floats.AddScaled(sum, c.weights[i], values[j])
	}
	return sum
}

func (c combination) addTo(side []float64, coefficient float64) {
	for i, j := range c.forms {
		side[j] += coefficient * c.weights[i]
	}
}

// combine adds a term's forms to the library's.
func (l *Library) combine(n names, e int, term equation.Term) (combination, error) {
	shares, ok := n.sharesOf(term)
	if !ok {
		shares = n.transport(term)
	}
	if !ok && shares == nil {
		return combination{}, fault.Input("the term %v has no weak form", term)
	}
	c := combination{equation: e}
	for _, s := range shares {
		j := slices.IndexFunc(l.forms, s.equal)
		if j < 0 {
			j, l.forms = len(l.forms), append(l.forms, s.form)
		}
		c.forms, c.weights = append(c.forms, j), append(c.weights, s.weight)
	}
	return c, nil
}

// combineAll sets the library's columns and left sides.
func (l *Library) combineAll(terms library.Library) error {
	n := names{l.problem.Fields, l.problem.Coordinates}
	for _, column := range terms.Columns {
		c, err := l.combine(n, column.Equation, column.Term)
		if err != nil {
			return err
		}
		l.columns = append(l.columns, c)
	}
	for e, left := range terms.Left {
		c, _ := l.combine(n, e, left.Term()) // a derivative is its own weak form
		l.lefts = append(l.lefts, c)
	}
	return nil
}
