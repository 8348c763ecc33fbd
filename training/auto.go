package training

import (
	"context"

	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// auto is the default recipe. It starts with one small surrogate for each experiment, and
// spends more only where the misfit shows that the surrogate, not the noise, is the limit.
func (t *trainer) auto(ctx context.Context, blank problem, records []record) (finding.Outcome, error) {
	spikes := make([]int, len(blank.fields))
	first, signal, err := t.firstFit(ctx, blank, records, spikes)
	var condensed *condensation
	if err == nil && t.allows(1) && first.canCondense(t.data) {
		condensed = t.condense(ctx, first)
		if err = ctx.Err(); err == nil {
			first, signal, err = t.firstFit(ctx, blank, condensed.records, spikes)
		}
	}
	if err != nil {
		return finding.Outcome{}, err
	}
	if !signal && t.allows(1) {
		return condensed.restore(noSignal(first.grounds[0].problem)), nil
	}
	c, err := t.compete(ctx, first)
	if err == nil {
		err = c.finish(ctx)
	}
	if err != nil {
		return finding.Outcome{}, err
	}
	addCounts(c.outliers, spikes)
	outcome, err := c.judge(ctx)
	return condensed.restore(outcome), err
}

// firstFit sets each field's spikes aside, adds up how many there are, and surveys the rest.
func (t *trainer) firstFit(ctx context.Context, blank problem, records []record, spikes []int) (_ venue, signal bool, _ error) {
	var wholes []*window
	for _, r := range records {
		dropped := blank.withRecord(r, toUnitRange, standardise).spikes(t.rng, t.pool)
		for f := range spikes {
			spikes[f] += count(r.of(f, dropped))
		}
		if r = r.without(dropped); t.settings.Surrogate == Splines {
			r = r.withoutStarved()
		}
		if err := blank.check(r, neighbourhood+1); err != nil {
			return venue{}, false, fault.Input("without its outliers: %w", err)
		}
		wholes = append(wholes, t.newWindow(blank.withRecord(r, toUnitRange, standardise)))
	}
	t.announce("fitting the data")
	return t.survey(ctx, wholes)
}
