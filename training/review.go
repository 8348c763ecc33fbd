package training

import (
	"context"
	"math"

	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/sparsity"
)

// review has the referee judge what the paper's recipe found, at the network
// that it left. w is the same data in the referee's units.
func (t *trainer) review(ctx context.Context, r *paperRun, w *window) (finding.Outcome, error) {
	trained := r.network.Clone()
	for c, axis := range w.axes {
		ratio := axis.Unit / r.axes[c].Unit
		trained.RescaleInput(c, ratio, axis.Offset*ratio-r.axes[c].Offset)
	}
	ratio := r.levels[0].Unit / w.levels[0].Unit
	trained.RescaleOutput(0, ratio, r.levels[0].Offset*ratio-w.levels[0].Offset)

	c := t.newContest(venue{grounds: []*window{w}, starts: []surrogate{network{trained}}, effort: effortFor(w.problem, 0)}, r.menu.Library)
	c.strength = fullStrength
	fit := sparsity.Fit{Support: r.fit.Support}
	for i, j := range fit.Support {
		fit.Coefficients = append(fit.Coefficients, r.fit.Coefficients[i]*r.menu.units[j]/c.menu.units[j])
	}
	surrogates := []fitted{{network{trained}, c.menu.lawOf(fit)}}
	err := c.openAt(ctx, surrogates)
	if err != nil {
		return finding.Outcome{}, err
	}
	only, err := c.linearise(ctx, surrogates, fit.Support)
	if err != nil {
		return finding.Outcome{}, err
	}
	c.record(only)
	outcome, err := c.judge(ctx)
	if err != nil {
		return finding.Outcome{}, err
	}
	if outcome.Verdict == finding.None || outcome.Verdict == finding.Found && c.unrelated().from != nil {
		outcome.Verdict, outcome.Rivals = finding.Ambiguous, nil
		outcome.Reason, outcome.Advice = "The paper's recipe selects these terms, but does not show that they alone explain the data.", "Use the default recipe."
	}

	// The recipe's coefficients are biased, and their distance from the referee's shows by how much.
	stdErrors := only.stdErrors(c.windows)
	for i := range stdErrors {
		stdErrors[i] = math.Hypot(stdErrors[i], fit.Coefficients[i]-only.Coefficients[i])
	}
	outcome.Equations = c.describe(fit, stdErrors)
	return outcome, nil
}
