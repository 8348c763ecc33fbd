package reproduce

import (
	"context"
	"strings"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/configs"
	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/sparsity"
)

func (l *Lab) tutorial(ctx context.Context, r *Report) error {
	t, x := []float64{0, 1, 2, 3, 4, 5, 6}, []float64{1, 2.1, 3, 4.2, 5.1, 5.8, 6.2}
	data := &dataset.Dataset{
		Coordinates: []string{"t"}, Fields: []string{"x"},
		Experiments: []dataset.Experiment{{Samples: []dataset.Samples{{At: [][]float64{t}, Values: x}}}},
	}
	result, err := deepmod.Discover(ctx, data, deepmod.Options{
		Derivatives: "forward", Degree: new(2), Functions: []string{"sin"}, Sparsity: sparsity.Method{Name: "lasso", Alpha: 0.1},
	})
	if err != nil {
		return err
	}
	coefficients := map[string]float64{}
	for _, s := range result.Equations[0].Terms {
		coefficients[s.Term.String()] = s.Coefficient
	}
	for _, row := range [][2]string{{"1", "1.15516"}, {"x", "0"}, {"x^2", "-0.018876"}, {"sin(x)", "0"}} {
		r.add("the code example, coefficient of "+row[0], row[1], "%.6g", coefficients[row[0]])
	}
	r.remark("The tutorial prints no numbers: those beside ours are scikit-learn's for its code. There the constant is the intercept, which the code leaves out of its answer.")

	differences, fitted := series{name: "forward differences"}, series{name: result.Equations[0].String()}
	rates := make([]float64, len(x))
	result.Equations[0].Law().RHS.Evaluator().Eval(rates, [][]float64{x})
	for i := range len(x) - 1 {
		differences.add(x[i], (x[i+1]-x[i])/(t[i+1]-t[i]))
		fitted.add(x[i], rates[i])
	}
	r.panels = [][]panel{{linePanel("the code example", axis{label: "x"}, axis{label: "dx/dt"}, []series{differences, fitted})}}
	return l.thresholding(ctx, r)
}

// thresholding follows the tutorial's sections on systems and on PDEs, which give no data.
func (l *Lab) thresholding(ctx context.Context, r *Report) error {
	for _, c := range [][]string{
		{"lorenz", "sparsity.threshold=0.2", "library.degree=2"},
		{"advection-diffusion", "sparsity.threshold=0.05", "library.degree=1", "library.order=2"},
	} {
		config, err := configs.Load(c[0], append(c[1:], "derivatives=central", "sparsity.method=stlsq", "data.noise=0", "data.samples=0"))
		if err != nil {
			return err
		}
		data, _, err := config.Dataset(ctx)
		if err != nil {
			return err
		}
		options, err := deepmod.OptionsFor(config, data)
		if err != nil {
			return err
		}
		options.Threads = l.Threads
		result, err := deepmod.Discover(ctx, data, options)
		if err != nil {
			return err
		}
		for _, e := range result.Equations {
			r.add(c[0]+", by thresholding", "-", "%v", e)
		}
		r.remark("The data of %s follows %s.", c[0], strings.Join(config.Data.Simulate.Equation, ", "))
	}
	return nil
}
