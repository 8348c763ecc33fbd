package reproduce

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/deepmod-go/deepmod/sparsity"
)

// A protocol is how the authors ran their estimators on one library.
type protocol struct {
	rows  int
	lasso sparsity.Lasso
}

var (
	ksProtocol      = protocol{10_000, sparsity.Lasso{Resamples: 200, MaxFalsePositives: 2, Lambdas: 50}}
	burgersProtocol = protocol{1000, sparsity.Lasso{Resamples: 250, MaxFalsePositives: 2, Gamma: 1, Lambdas: 20, Decades: 4}}
)

// selectWith runs one of [sparsity.Methods], on the rows that a trial draws.
func (l *Lab) selectWith(ctx context.Context, method string, all *regression, p protocol, trial int) (sparsity.Selection, error) {
	estimator := sparsity.Method{Name: method}.Estimator(p.lasso.Stability)
	if lasso, ok := estimator.(sparsity.Lasso); ok {
		p.lasso.Adaptive, p.lasso.Randomised = lasso.Adaptive, lasso.Randomised
		estimator = p.lasso
	}
	rng := l.rng(trial)
	r := all.rows(p.rows, rng)
	return estimator.Select(ctx, r.x, r.y, rng)
}

// leastBound returns the least EVmax with which a selection's stable set is the truth, or 0 if there is none.
func leastBound(s sparsity.Selection, truth sparsity.Support) float64 {
	var stable sparsity.Support
	for _, point := range slices.SortedStableFunc(slices.Values(s.Path), func(a, b sparsity.PathPoint) int { return cmp.Compare(a.FalsePositives, b.FalsePositives) }) {
		for j, frequency := range point.Frequency {
			if frequency > 0.9 {
				stable = stable.With(j)
			}
		}
		if slices.Equal(stable, truth) {
			return point.FalsePositives
		}
	}
	return 0
}

// compare adds what each of some estimators selects, and a row of their stability paths.
func (l *Lab) compare(ctx context.Context, r *Report, library *regression, p protocol, methods, published []string) error {
	var panels []panel
	for i, method := range methods {
		start := time.Now()
		selection, err := l.selectWith(ctx, method, library, p, 0)
		if err != nil {
			return err
		}
		r.add(method, published[i], "%s (%.2g s)", library.spell(selection.Support), time.Since(start).Seconds())
		if bound := leastBound(selection, library.truth); !slices.Equal(selection.Support, library.truth) && bound > 0 {
			r.remark("%s selects the true terms with EVmax = %.2g, in place of %g. The paper chooses EVmax to suit its own draw of the rows.", method, bound, p.lasso.MaxFalsePositives)
		}
		panels = append(panels, pathPanel(method, selection, library.names, library.truth, p.lasso.MaxFalsePositives))
	}
	r.panels = append(r.panels, panels)
	return nil
}

func (l *Lab) figure1(ctx context.Context, r *Report) error {
	kdv := kdvLibrary()
	if err := cmp.Or(kdv.addDelta(r, "Δ", "1.69", false), kdv.addDelta(r, "Δ with adaptive weights", "2e-14", true)); err != nil {
		return err
	}
	r.remark(twoDeltas)
	p := protocol{kdv.y.Len(), sparsity.Lasso{MaxFalsePositives: 3, FromFirstKnot: true, Lambdas: 40, Decades: 4}}
	return l.compare(ctx, r, kdv, p, []string{"lasso", "adalasso"}, []string{"wrong terms", "u_xxx, u*u_x"})
}

func (l *Lab) table1(ctx context.Context, r *Report) error {
	ks, err := l.ksLibrary(ctx, 0.01)
	if err != nil {
		return err
	}
	r.remark(twoDeltas)
	if err := ks.addDelta(r, "Δ, Kuramoto-Sivashinsky at 1% noise", "1.38", false); err != nil || l.burgers == nil {
		r.remark(needsAuthors)
		return err
	}
	r.remark("That of Burgers is equation 3, without the library's constant.")
	return l.burgers.addDelta(r, "Δ, Burgers at 4% noise", "1.23", false)
}

func (l *Lab) figure3(ctx context.Context, r *Report) error {
	for noise, published := range [][2]string{{"1.33", "7e-3"}, {"1.38", "1.77"}} {
		ks, err := l.ksLibrary(ctx, float64(noise)/100)
		if err != nil {
			return err
		}
		what := fmt.Sprintf("Δ at %d%% noise", noise)
		if err := cmp.Or(ks.addDelta(r, what, published[0], false), ks.addDelta(r, what+", adaptive", published[1], true)); err != nil {
			return err
		}
	}
	r.remark(twoDeltas)
	r.remark("The data is our own solution, with our own noise. Adaptive weights are squares of small, noisy coefficients, so their Δ varies with it.")
	r.remark("The paper's caption has u_xxx, a misprint for u_xxxx.")
	return l.compare(ctx, r, l.ks[0.01], ksProtocol, []string{"adalasso", "radalasso"}, []string{"wrong terms", "u_xx, u_xxxx, u*u_x"})
}

func (l *Lab) figure5(ctx context.Context, r *Report) error {
	if l.burgers == nil {
		r.remark(needsAuthors)
		return nil
	}
	r.remark("Our hard thresholding works on Gram matrices, so the paper's hundredfold gap in time does not appear.")
	return l.compare(ctx, r, l.burgers, burgersProtocol, []string{"iht", "radalasso"}, []string{"u*u_x, u_xx (122 s)", "u*u_x, u_xx (1.3 s)"})
}

func (l *Lab) table2(ctx context.Context, r *Report) error {
	ks, err := l.ksLibrary(ctx, 0.01)
	if err != nil {
		return err
	}
	methods := []string{"lasso", "randomised-lasso", "stridge", "iht", "adalasso", "radalasso"}
	for _, c := range []struct {
		name      string
		library   *regression
		protocol  protocol
		published []string
	}{
		{"KS", ks, ksProtocol, []string{"no", "-", "yes", "-", "no", "yes"}},
		{"Burgers", l.burgers, burgersProtocol, []string{"no", "no", "no", "yes", "no", "yes"}},
	} {
		if c.library == nil {
			r.remark(needsAuthors)
			continue
		}
		for m, method := range methods {
			var exact, tuned atomic.Int64
			if err := l.each(l.Seeds, c.name+", "+method, func(trial int) error {
				selection, err := l.selectWith(ctx, method, c.library, c.protocol, trial)
				if slices.Equal(selection.Support, c.library.truth) {
					exact.Add(1)
				}
				if method != "stridge" && leastBound(selection, c.library.truth) > 0 {
					tuned.Add(1)
				}
				return err
			}); err != nil {
				return err
			}
			ours := map[bool]string{true: "yes", false: "no"}[2*int(exact.Load()) > l.Seeds]
			r.add(c.name+", "+method, c.published[m], "%s (%d of %d)", ours, exact.Load(), l.Seeds)
			if c.published[m] != "-" && c.published[m] != ours {
				r.remark("On %s, %s differs from the paper, which reports one draw of the rows.", c.name, method)
			}
			if tuned.Load() > exact.Load() {
				r.remark("On %s, %s finds them in %d of %d if EVmax is chosen for each draw.", c.name, method, tuned.Load(), l.Seeds)
			}
		}
	}
	return nil
}
