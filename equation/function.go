package equation

import (
	"math"
	"regexp"

	"github.com/deepmod-go/deepmod/internal/fault"
)

// A Function is one of your own, for terms that no formula spells: a table of
// measured values, say. Its Go functions must be safe for concurrent use.
type Function struct {
	// Name is a letter, then letters or digits. It stands for the function in terms,
	// so two different functions must not share one.
	Name string
	// Value is the function, in the data's own units, and Slope its derivative.
	Value, Slope func(float64) float64
}

var functionName = regexp.MustCompile(`^\pL[\pL\p{Nd}]*$`)

func (f Function) validate() error {
	switch {
	case !functionName.MatchString(f.Name):
		return fault.Input("%q cannot be a function's name: use a letter, then letters or digits", f.Name)
	case builtIns[f.Name].value != nil:
		return fault.Input("the function %s is built in; give yours another name", f.Name)
	case f.Value == nil || f.Slope == nil:
		return fault.Input("the function %s needs both Value and Slope", f.Name)
	}
	return nil
}

func (f *Function) of(argument *node) *node {
	return fold(&node{op: opCall, operands: []*node{argument}, function: f.Name, own: f})
}

// SlopeSuffix follows a [Function]'s name in that of its derivative.
const SlopeSuffix = "_slope"

// derivative takes central differences for its own slope, which only
// corrections for noise and brackets differentiated twice ask for.
func (f *Function) derivative() *Function {
	return &Function{Name: f.Name + SlopeSuffix, Value: f.Slope, Slope: func(x float64) float64 {
		step := 1e-5 * max(math.Abs(x), 1e-3)
		return (f.Slope(x+step) - f.Slope(x-step)) / (2 * step)
	}}
}
