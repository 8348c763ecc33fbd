package equation

import (
	"maps"
	"math"
	"slices"
)

// A builtIn is a function that any formula may call.
type builtIn struct {
	value func(float64) float64
	// slope is its derivative, as a formula in x.
	slope string
}

var builtIns = map[string]builtIn{
	"abs": {math.Abs, "sign(x)"}, "sign": {sign, "0"},
	"sqrt": {math.Sqrt, "0.5/sqrt(x)"}, "exp": {math.Exp, "exp(x)"}, "log": {math.Log, "1/x"},
	"sin": {math.Sin, "cos(x)"}, "cos": {math.Cos, "-sin(x)"}, "tan": {math.Tan, "1 + tan(x)^2"}, "atan": {math.Atan, "1/(1 + x^2)"},
	"sinh": {math.Sinh, "cosh(x)"}, "cosh": {math.Cosh, "sinh(x)"}, "tanh": {math.Tanh, "sech(x)^2"},
	"sech": {func(x float64) float64 { return 1 / math.Cosh(x) }, "-sech(x)*tanh(x)"},
	"erf":  {math.Erf, "2/sqrt(pi)*exp(-x^2)"}, "erfc": {math.Erfc, "-2/sqrt(pi)*exp(-x^2)"},
}

// BuiltInFunctions lists the functions that any formula may call.
func BuiltInFunctions() []string { return slices.Sorted(maps.Keys(builtIns)) }

func sign(x float64) float64 {
	if x == 0 || math.IsNaN(x) {
		return x
	}
	return math.Copysign(1, x)
}
