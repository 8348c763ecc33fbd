package reproduce

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/configs"
	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/bench"
	"github.com/deepmod-go/deepmod/sparsity"
	"github.com/deepmod-go/deepmod/training"
)

// A paperCase is one of the paper's four, with its record free of noise.
type paperCase struct {
	*configs.Config
	clean *dataset.Dataset
	truth []equation.Equation
}

func loadCase(ctx context.Context, name string) (c paperCase, err error) {
	if c.Config, err = configs.Load(name, nil); err != nil {
		return c, err
	}
	c.truth, _ = c.Truth()
	c.clean, _, err = c.Clean(ctx)
	return c, err
}

func (c paperCase) measure(seed uint64, samples int) (*dataset.Dataset, error) {
	config := *c.Config
	config.Seed, config.Data.Samples = seed, samples
	return config.Measure(c.clean)
}

func (l *Lab) table3(ctx context.Context, r *Report) error {
	for _, row := range [][2]string{{"burgers", "2e-02"}, {"ks", "2.5e-02"}} {
		c, err := loadCase(ctx, row[0])
		if err != nil {
			return err
		}
		for _, samples := range []int{c.Data.Samples, c.Data.Samples / 4} {
			what := fmt.Sprintf("%s, %.0f%% noise, %d samples", c.Name, 100*c.Data.Noise, samples)
			var exact atomic.Int64
			if err := l.each(l.Seeds, what, func(trial int) error {
				data, err := c.measure(l.Seed+uint64(trial), samples)
				if err != nil {
					return err
				}
				result, err := deepmod.Discover(ctx, data, deepmod.Options{Seed: l.Seed + uint64(trial), Threads: 1})
				if err == nil && bench.Compare(result, c.truth, nil).Exact {
					exact.Add(1)
				}
				return err
			}); err != nil {
				return err
			}
			r.add(what, row[1], "%.2g, exact in %d of %d", 100*c.Data.Noise/float64(samples), exact.Load(), l.Seeds)
			row[1] = "-"
		}
	}
	r.remark("Ours is the default recipe. The paper reports one run, and its other rows are from other people's papers.")
	return nil
}

// A paperRun is the paper's recipe on one case, with rAdaLasso and then with the baseline.
type paperRun struct {
	paperCase
	data   *dataset.Dataset
	traces []training.Trace
}

var figure4Methods = []sparsity.Method{{Name: "radalasso"}, {Name: "lassocv"}}

func (l *Lab) paperRuns(ctx context.Context) ([]paperRun, error) {
	if l.runs != nil {
		return l.runs, nil
	}
	var runs []paperRun
	for i, name := range []string{"burgers", "kdv", "newell-whitehead", "ks"} {
		c, err := loadCase(ctx, name)
		if err != nil {
			return nil, err
		}
		run := paperRun{paperCase: c}
		if run.data, err = c.measure(l.Seed, c.Data.Samples); err != nil {
			return nil, err
		}
		settings := training.Settings{
			Seed: l.Seed, Threads: l.Threads, MaxSteps: l.maxSteps,
			Progress: func(p finding.Progress) {
				l.announce((float64(i)+p.Fraction)/4, fmt.Sprintf("%s, epoch %d, %s", name, p.Steps, p.Stage))
			},
		}
		if run.traces, err = training.ComparePaper(ctx, run.data, settings, figure4Methods...); err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	l.runs = runs
	return runs, nil
}

// support returns the columns of the true terms.
func (run paperRun) support() (truth sparsity.Support) {
	for _, s := range run.truth[0].Terms {
		truth = truth.With(slices.IndexFunc(run.traces[0].Terms, s.Term.Equal))
	}
	return truth
}

func (l *Lab) figure4(ctx context.Context, r *Report) error {
	runs, err := l.paperRuns(ctx)
	if err != nil {
		return err
	}
	published := map[string][]string{
		"burgers": {"exact, 3% off", "wrong terms"}, "kdv": {"exact, 0.8% off", "exact"},
		"newell-whitehead": {"exact, 0.9% off", "wrong terms"}, "ks": {"exact, 18% off", "wrong terms"},
	}
	r.panels = make([][]panel, 3)
	for _, run := range runs {
		truth := run.support()
		var misfits, mistakes []series
		for m, trace := range run.traces {
			method, ours := figure4Methods[m].Name, "wrong terms"
			if score := bench.Compare(&deepmod.Result{Equations: []equation.Equation{trace.Equation}}, run.truth, nil); score.Error != nil {
				ours = fmt.Sprintf("exact, %.2g%% off", 100**score.Error)
			}
			r.add(run.Name+", "+method, published[run.Name][m], "%s", ours)
			r.remark("%s, %s, %d epochs: %v", run.Name, method, trace.History[len(trace.History)-1].Epoch, trace.Equation)
			misfit, wrong := series{name: method}, series{name: method}
			for _, check := range trace.History {
				misfit.add(float64(check.Epoch), check.TestError)
				wrong.add(float64(check.Epoch), float64(len(check.Mask.Without(truth...))+len(truth.Without(check.Mask...))))
			}
			misfits, mistakes = append(misfits, misfit), append(mistakes, wrong)
		}
		r.panels[0] = append(r.panels[0], linePanel(run.Name, axis{label: "epoch"}, axis{"test error", true}, misfits))
		r.panels[1] = append(r.panels[1], linePanel("", axis{label: "epoch"}, axis{label: "wrong or missing terms"}, mistakes))
		r.panels[2] = append(r.panels[2], pathPanel("", run.traces[0].Selection, namesOf(run.traces[0].Terms), truth, 3))
	}
	r.remark("Each row is one seed, as in the paper. A wrong mask confirms itself in this recipe, so other noise can give other terms.")
	return nil
}

func (l *Lab) figure6(ctx context.Context, r *Report) error {
	runs, err := l.paperRuns(ctx)
	if err != nil {
		return err
	}
	r.panels = make([][]panel, 3)
	for _, run := range runs {
		window, err := run.clean.Window(run.Data.Window)
		if err != nil {
			return err
		}
		exact := window.Sorted().Experiments[0].Samples[0]
		learnt := dataset.Samples{At: exact.At, Values: run.traces[0].Field(exact.At)}
		miss := floats.Distance(learnt.Values, exact.Values, 2) / math.Sqrt(float64(len(exact.Values))) / stat.PopStdDev(exact.Values, nil)
		r.add(fmt.Sprintf("%s at %.0f%% noise: the network's error", run.Name, 100*run.Data.Noise), "-", "%.1f%%", 100*miss)
		grids, _ := window.Grids() // a simulation fills its grid
		for row, samples := range []dataset.Samples{exact, run.data.Experiments[0].Samples[0], learnt} {
			r.panels[row] = append(r.panels[row], fieldPanel(run.Name+": "+[]string{"the solution", "the samples", "the network"}[row], grids[0], samples))
		}
	}
	r.remark("The error is the root mean square over the window, as a share of the solution's standard deviation. The paper gives pictures alone.")
	return nil
}
