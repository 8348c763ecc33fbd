// Package check simulates the equations that were found, and compares that with the data.
// docs/check.md explains how.
package check

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/equation/simulate"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/patchwork"
)

// A checker compares one outcome with its data.
type checker struct {
	data    *dataset.Dataset
	outcome *finding.Outcome
	// gauges has an entry for each equation.
	gauges []gauge
	// noise is the largest of the fields', as a share of its standard deviation.
	noise   float64
	threads int
}

// Add sets an outcome's check, unless it has no equations or no fitted fields, and takes
// [finding.Found] from equations that cannot be solved. budget is in the units of [simulate.Track.Work].
func Add(ctx context.Context, outcome *finding.Outcome, data *dataset.Dataset, budget float64, threads int) error {
	if len(outcome.Equations) == 0 || len(outcome.Fitted) != len(data.Experiments) {
		return nil
	}
	c := checker{data: data, outcome: outcome, threads: threads}
	if c.gauge(); c.noise <= faintNoise {
		budget *= cleanBudget
	}
	trials, err := c.simulate(ctx, budget)
	if err != nil {
		return err
	}
	if outcome.Check, err = c.conclude(trials); err != nil {
		return err
	}
	if isFatal(outcome.Check.Status) {
		demote(outcome)
	}
	return nil
}

// demote puts a fatal status before any other doubt about the equations.
func demote(outcome *finding.Outcome) {
	reason := "The equation fits the samples, but its solution blows up within the record."
	advice := "A term that holds the growth back may be missing from the library, or too small to see."
	if outcome.Check.Status == finding.IllPosed {
		reason = "The equation fits the samples, but it is ill posed, so it cannot predict them."
		advice = "Check that time runs forwards. If it does, a term of higher order may be missing, or too small to see."
	}
	if outcome.Verdict != finding.Found {
		reason, advice = reason+" "+outcome.Reason, advice+" "+outcome.Advice
	}
	outcome.Verdict, outcome.Reason, outcome.Advice = finding.Ambiguous, strings.TrimSpace(reason), strings.TrimSpace(advice)
}

func equationsOf(outcome *finding.Outcome, experiment int) []equation.Equation {
	if experiment < len(outcome.Experiments) {
		return outcome.Experiments[experiment].Equations
	}
	return outcome.Equations
}

// Laws returns the equations that hold in one experiment.
func Laws(outcome *finding.Outcome, experiment int) (laws []equation.Law) {
	for _, e := range equationsOf(outcome, experiment) {
		laws = append(laws, e.Law())
	}
	return laws
}

// GridOf returns a box as a grid with no points.
func GridOf(coordinates []string, box finding.Box) (grid simulate.Grid) {
	for c, name := range coordinates {
		grid = append(grid, simulate.Axis{Name: name, From: box.Low[c], To: box.High[c]})
	}
	return grid
}

// PatchOf returns a leg, of two frames or more, as a function.
func PatchOf(track *simulate.Track, leg simulate.Leg) patchwork.Patch {
	var box finding.Box
	var points []int
	for _, a := range track.Grid {
		box.Low, box.High, points = append(box.Low, a.From), append(box.High, a.To), append(points, a.Points)
	}
	box.Low[0], box.High[0], points[0] = track.Grid[0].At(leg.First), track.Grid[0].At(leg.Last), leg.Last-leg.First+1
	return patchwork.Lattice(box, points, leg.Values)
}

// simulate tries each unbroken part of each experiment.
func (c *checker) simulate(ctx context.Context, budget float64) ([]*trial, error) {
	var trials []*trial
	for e, fitted := range c.outcome.Fitted {
		for _, box := range fitted.Boxes() {
			trials = append(trials, &trial{experiment: e, box: GridOf(c.data.Coordinates, box), status: finding.NotSimulated, why: outOfWork})
		}
	}
	left := 0.0
	for _, t := range trials {
		left += t.duration()
	}
	for _, t := range trials {
		if budget <= 0 {
			break
		}
		// Of many parts, it is better to finish some than to begin them all.
		t.allowance, t.noise = budget*min(max(t.duration()/left, 0.25), 1), c.noise
		left = max(left-t.duration(), 0)
		err := c.try(ctx, t, Laws(c.outcome, t.experiment))
		if err == nil && isFatal(t.status) {
			err = c.confirm(ctx, t)
		}
		if err != nil || isFatal(t.status) {
			return trials, err
		}
		budget -= t.work()
	}
	return trials, nil
}

func isFatal(status finding.CheckStatus) bool {
	return status == finding.BlowsUp || status == finding.IllPosed
}

// try holds a trial of some laws. What the simulator refuses is no error.
func (c *checker) try(ctx context.Context, t *trial, laws []equation.Law) error {
	problem := simulate.Bounded{Laws: laws, Box: t.box, Guide: c.outcome.Fitted[t.experiment], Tolerance: min(max(1e-3, c.noise/5), 0.05), Threads: c.threads}
	for _, g := range c.gauges {
		problem.Scales = append(problem.Scales, g.scale)
	}
	err := t.hold(ctx, problem)
	if errors.Is(err, fault.ErrInput) {
		t.fail(err.Error())
		return nil
	}
	return err
}

// confirm lets a fatal status stand only if it does with any one coefficient moved by twice its standard error.
func (c *checker) confirm(ctx context.Context, t *trial) error {
	for e, own := range equationsOf(c.outcome, t.experiment) {
		for i, term := range own.Terms {
			for _, move := range []float64{-2, 2} {
				if !(term.StdError > 0) || math.IsInf(term.StdError, 0) {
					break
				}
				moved, laws := equation.Equation{LHS: own.LHS, Terms: slices.Clone(own.Terms)}, Laws(c.outcome, t.experiment)
				moved.Terms[i].Coefficient += move * term.StdError
				laws[e] = moved.Law()
				again := &trial{experiment: t.experiment, box: t.box, noise: t.noise, allowance: t.allowance}
				if err := c.try(ctx, again, laws); err != nil || !isFatal(again.status) {
					t.fail(marginal)
					return err
				}
			}
		}
	}
	return nil
}

// gravity lists the statuses, with the one that speaks for all last.
var gravity = []finding.CheckStatus{finding.NotSimulated, finding.Reproduces, finding.ShortHorizons, finding.Departs, finding.BlowsUp, finding.IllPosed}

func (c *checker) conclude(trials []*trial) (*finding.Check, error) {
	check := &finding.Check{Status: finding.NotSimulated, Simulated: make([]finding.Fields, len(c.outcome.Fitted))}
	if len(trials) == 0 {
		check.Summary = "Not simulated: no part of the record is long enough."
		return check, nil
	}
	worst := slices.MaxFunc(trials, func(a, b *trial) int { return slices.Index(gravity, a.status) - slices.Index(gravity, b.status) })
	patches := make([][]patchwork.Patch, len(check.Simulated))
	var duration, covered, restarted, restarts float64
	for _, t := range trials {
		duration += t.duration()
		for _, leg := range t.legs {
			length := t.track.Grid[0].At(leg.Last) - t.track.Grid[0].At(leg.First)
			patches[t.experiment], covered = append(patches[t.experiment], PatchOf(t.track, leg)), covered+length
			if t.status == finding.ShortHorizons {
				restarted, restarts = restarted+length, restarts+1
			}
		}
	}
	if check.Status, check.Coverage = worst.status, min(covered/duration, 1); check.Coverage > 1-1e-6 {
		check.Coverage = 1
	}
	if check.Status == finding.ShortHorizons {
		check.Horizon = restarted / restarts
	}
	var fields []string
	for _, e := range c.outcome.Equations {
		fields = append(fields, e.LHS.Field)
	}
	for e, own := range patches {
		if own != nil {
			check.Simulated[e] = patchwork.New(c.data.Coordinates, fields, func() []patchwork.Patch { return own })
		}
	}
	check.Summary = c.summary(check, worst, trials)
	if isFatal(check.Status) {
		return check, nil
	}
	var err error
	check.Errors, err = c.compare(check.Simulated, trials)
	if check.Status == finding.Reproduces && slices.ContainsFunc(check.Errors, isLoose) {
		check.Summary += " Its error is well above the noise, so look for a pattern in the residuals."
	}
	return check, err
}

// isLoose reports whether an error has a part beyond the noise that is both larger than it and large enough to see.
func isLoose(e finding.SimulationError) bool {
	return e.Share > math.Hypot(e.Noise, max(e.Noise, 0.05))
}

func (c *checker) summary(check *finding.Check, worst *trial, trials []*trial) string {
	from, where := "the fitted start", ""
	if len(c.data.Coordinates) > 1 {
		from += " and edges"
	}
	if len(c.data.Experiments) > 1 {
		where = fmt.Sprintf(" of experiment %d", worst.experiment+1)
	}
	var text string
	switch check.Status {
	case finding.NotSimulated:
		return fmt.Sprintf("Not simulated: %s. That says nothing against the equation.", worst.why)
	case finding.IllPosed:
		return "The equation is ill posed: ever finer ripples grow ever faster, so no simulation of it means anything."
	case finding.BlowsUp:
		return fmt.Sprintf("Simulated from %s%s, the solution blows up near t = %.4g.", from, where, worst.parting)
	case finding.Reproduces:
		text = fmt.Sprintf("Simulated from %s, the equation follows the data.", from)
	case finding.Departs:
		text = fmt.Sprintf("Simulated from %s, the equation leaves the data%s from t = %.4g on. A term may be missing, or the coefficients and the start may be too uncertain for so long a record.", from, where, worst.parting)
	case finding.ShortHorizons:
		cause := "Small errors add up over so long a record"
		if worst.sensitive {
			cause = "Small errors grow, as in chaos"
		}
		text = fmt.Sprintf("%s, so the simulation was restarted from the fit wherever it had drifted by %.0f%%. It follows the data for %.3g in t at a time.", cause, 100*worst.leash(), check.Horizon)
	}
	if short := slices.IndexFunc(trials, func(t *trial) bool { return t.why != "" }); short >= 0 && check.Coverage < 1 {
		text += fmt.Sprintf(" Only %.2g%% of the record's time was simulated: %s.", min(100*check.Coverage, 99), trials[short].why)
	}
	return text
}
