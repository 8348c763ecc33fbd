package equation

import (
	"math"
	"testing"
)

func TestEvaluatorAgreesAtAnyNumberOfPoints(t *testing.T) {
	formula, err := ParseExpression("let s = sin(x); 2*s^3 - x^1*s/(1 + x^2) + 3^x", nil, []string{"x"})
	if err != nil {
		t.Fatal(err)
	}
	evaluator := formula.Evaluator()
	for _, count := range []int{1, 3, blockSize + 9, 1} {
		xs, got := make([]float64, count), make([]float64, count)
		for i := range xs {
			xs[i] = math.Cos(float64(count + i))
		}
		evaluator.Eval(got, [][]float64{xs})
		for i, x := range xs {
			if s := math.Sin(x); !(math.Abs(got[i]-(2*s*s*s-x*s/(1+x*x)+math.Pow(3, x))) < 1e-14) {
				t.Fatalf("point %d of %d gives %g", i, count, got[i])
			}
		}
	}
}
