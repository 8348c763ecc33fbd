package sparsity

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/deepmod-go/deepmod/internal/fault"
)

// waves is a regression that any language can make: a constant, and nine correlated columns of growing size.
func waves() (*mat.Dense, *mat.VecDense) {
	x, y := mat.NewDense(200, 10, nil), mat.NewVecDense(200, nil)
	x.Apply(func(row, column int, _ float64) float64 {
		i, j := float64(row), float64(column)
		if column == 0 {
			return 1
		}
		return (math.Sin(0.37*(i+1)*(j+1)+j) + 0.8*math.Cos(0.11*i)) * (1 + j)
	}, x)
	for i := range 200 {
		y.SetVec(i, 2+1.5*x.At(i, 2)-0.4*x.At(i, 5)+0.05*x.At(i, 8)+0.5*math.Sin(float64(i*i)))
	}
	return x, y
}

func wantCoefficients(t *testing.T, support Support, got []float64, want map[int]float64) {
	t.Helper()
	for i, j := range support {
		if len(support) != len(want) || math.Abs(got[i]-want[j]) > 1e-8 {
			t.Fatalf("the columns %v have %v, want %v", support, got, want)
		}
	}
	if len(support) == 0 {
		t.Fatalf("no column was selected, want %v", want)
	}
}

// The numbers are those of scikit-learn 1.9's Lasso, and of PySINDy 2.1's STLSQ with alpha 0 and 1e-5.
func TestFixedPenaltiesAgreeWithThePeers(t *testing.T) {
	x, y := waves()
	for method, want := range map[Method]map[int]float64{
		{Name: "lasso", Alpha: 0.05}:      {0: 2.00238047, 1: -0.0004335295398, 2: 1.499016674, 5: -0.4058453617, 7: 0.01308336124, 8: 0.03845585322, 9: -0.002030688769},
		{Name: "lasso", Alpha: 1}:         {0: 1.999229185, 2: 1.324361696, 5: -0.3341307603, 8: 0.03779242597},
		{Name: "stlsq", Threshold: 0.02}:  {0: 2.002634921, 1: -0.02383767753, 2: 1.510667656, 5: -0.4082025509, 8: 0.05050037932},
		{Name: "stlsq", Threshold: 1}:     {0: 1.983969346, 2: 1.243377484},
		{Name: "stridge", Threshold: 0.1}: {0: 2.003188079, 2: 1.547562229, 5: -0.3895291231},
	} {
		report, err := Explain(t.Context(), method.Estimator(Stability{}), x, y, newRand(1))
		if err != nil {
			t.Fatal(err)
		}
		wantCoefficients(t, report.Estimate.Support, report.Estimate.Coefficients, want)
	}
}

// These are scikit-learn's, on columns and a target of unit norm.
func TestCrossValidationAndAdaptiveWeightsAgreeWithScikitLearn(t *testing.T) {
	x, y := waves()
	selection, err := LassoCV{Cutoff: 0.005}.Select(t.Context(), x, y, newRand(1))
	if want := (Support{0, 1, 2, 5, 7, 8}); err != nil || !slices.Equal(selection.Support, want) {
		t.Errorf("LassoCV selects %v (%v), want %v", selection.Support, err, want)
	}
	if !slices.ContainsFunc(selection.Path, func(p PathPoint) bool {
		return math.Abs(p.Lambda/7.689922101292888e-06-1) < 1e-9 && slices.Equal(p.Frequency, selection.Probability)
	}) {
		t.Error("LassoCV chose another penalty")
	}

	d, err := newDesign(x, y)
	if err != nil {
		t.Fatal(err)
	}
	all := newLassoPath(d.gram, Lasso{Adaptive: true}.weights(d.gram)).solveAt(1e-6 * d.rows())
	support := above(all, 0)
	wantCoefficients(t, support, slices.DeleteFunc(all, func(c float64) bool { return c == 0 }),
		map[int]float64{0: 0.4552044633, 2: 0.9413700953, 5: -0.4917986037, 8: 0.03934228478})
}

func TestEveryMethodFindsClearTermsInAnyUnits(t *testing.T) {
	x, y := correlated(newRand(3), 600, 12, 0.05, 1, -1.5, 2)
	var scaled mat.Dense
	scaled.Apply(func(_, j int, value float64) float64 { return value * math.Pow(10, float64(3*j-15)) }, x)
	var larger mat.VecDense
	larger.ScaleVec(1e7, y)
	for _, name := range Methods() {
		estimator := Method{Name: name}.Estimator(Stability{})
		plain, err := estimator.Select(t.Context(), x, y, newRand(1))
		if err != nil || len(Support{0, 1, 2}.Without(plain.Support...)) > 0 || len(plain.Support) > 4 {
			t.Errorf("%s selects %v (%v)", name, plain.Support, err)
		}
		if other, err := estimator.Select(t.Context(), &scaled, &larger, newRand(1)); err != nil || !slices.Equal(other.Support, plain.Support) {
			t.Errorf("%s selects %v in other units (%v), and else %v", name, other.Support, err, plain.Support)
		}
	}
}

func TestEveryMethodTakesDegenerateMatrices(t *testing.T) {
	x, y := correlated(newRand(3), 5, 9, 0.05, 1)
	x.SetCol(3, make([]float64, 5))
	x.SetCol(4, mat.Col(nil, 0, x))
	for _, name := range Methods() {
		for _, target := range []mat.Vector{y, mat.NewVecDense(5, nil)} {
			report, err := Explain(t.Context(), Method{Name: name}.Estimator(Stability{}), x, target, newRand(1))
			if err != nil || slices.Contains(report.Estimate.Support, 3) || slices.ContainsFunc(report.Estimate.Coefficients, math.IsNaN) {
				t.Errorf("%s gives %v, %v", name, report.Estimate, err)
			}
		}
	}
}

func TestRefitGivesTheTextbookErrors(t *testing.T) {
	// The mean of 1, 2, 3 and 6 is 3, with a variance of 14/3 for each.
	e, err := Selection{}.Refit(mat.NewDense(4, 2, []float64{9, 1, 0, 1, 4, 1, 7, 1}), mat.NewVecDense(4, []float64{1, 2, 3, 6}), 1)
	if err != nil || math.Abs(e.Coefficients[0]-3)+math.Abs(e.StdErrors[0]-math.Sqrt(14.0/12))+math.Abs(e.Unexplained-14.0/50) > 1e-12 {
		t.Errorf("got %v, %v", e, err)
	}
}

func TestSettingsMustGoWithTheirMethod(t *testing.T) {
	for _, m := range []Method{{Name: "ridge"}, {Alpha: 1}, {Name: "lasso", Threshold: 1}, {Name: "lasso", Alpha: -1}, {Name: "stlsq", Threshold: math.NaN()}} {
		if err := m.Validate(); !errors.Is(err, fault.ErrInput) {
			t.Errorf("%+v gives %v", m, err)
		}
	}
}
