package training

import (
	"context"
	"math"

	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/nn"
	"github.com/deepmod-go/deepmod/sparsity"
)

// review has the referee judge what the paper's recipe found, at the network
// that it left. w is the same data in the referee's units.
func (t *trainer) review(ctx context.Context, r *paperRun, w *window) (finding.Outcome, error) {
	network, fit := r.network.Clone(), sparsity.Fit{Support: r.fit.Support}
	for c, unit := range w.units {
		network.RescaleInput(c, unit/r.units[c], (w.origins[c]-r.origins[c])/r.units[c])
	}
	network.RescaleOutput(0, r.fieldUnit/w.fieldUnit, r.offset*r.fieldUnit/w.fieldUnit-w.offset)
	for i, j := range fit.Support {
		fit.Coefficients = append(fit.Coefficients, r.fit.Coefficients[i]*r.unitOf(j)/w.unitOf(j))
	}

	c := t.newContest([]*window{w}, effortFor(0))
	c.strength = fullStrength
	err := c.openAt(ctx, []nn.Network{network}, []law{w.lawOf(fit)})
	if err != nil {
		return finding.Outcome{}, err
	}
	only, err := newTrial(c.windows, c.open.networks, c.open.parts, fit.Support)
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
	outcome.Equations = append(outcome.Equations[:0], c.describe(fit, stdErrors))
	return outcome, nil
}
