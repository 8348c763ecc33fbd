package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/finding"
)

func describeProgress(p deepmod.Progress) string {
	if len(p.Equations) == 0 {
		return p.Stage
	}
	return joinEquations(p.Equations)
}

func joinEquations(equations []equation.Equation) string {
	texts := make([]string, len(equations))
	for i, e := range equations {
		texts[i] = e.String()
	}
	return strings.Join(texts, ";  ")
}

// describeResult puts the equation first, where it is read at a glance.
func describeResult(r *deepmod.Result) []string {
	var lines []string
	for _, e := range r.Equations {
		lines = append(lines, e.String())
	}
	if len(r.Equations) == 0 {
		lines = append(lines, "No equation was found.")
	}
	for _, e := range r.Equations {
		if len(e.Terms) > 0 {
			lines = append(append(lines, ""), termTable(e)...)
		}
	}
	for i, experiment := range r.Experiments {
		lines = append(lines, "", fmt.Sprintf("Experiment %d: %s", i+1, joinEquations(experiment.Equations)))
		for _, e := range experiment.Equations {
			lines = append(lines, termTable(e)...)
		}
	}
	lines = append(lines, "", "Verdict: "+string(r.Verdict))
	for _, sentence := range []string{r.Reason, r.Advice} {
		if sentence != "" {
			lines = append(lines, "  "+sentence)
		}
	}
	for _, noise := range r.Noise {
		lines = append(lines, describeNoise(noise))
	}
	return slices.Concat(lines, describeCheck(r.Check), describeRivals(r), r.Notes,
		[]string{fmt.Sprintf("%d samples, %s derivatives, %d candidate terms, %d steps, %.2f s", r.Samples, r.Derivatives, countCandidates(r), r.Steps, r.Seconds)})
}

func countCandidates(r *deepmod.Result) (count int) {
	for _, c := range r.Library {
		count += len(c.Terms) + len(c.Grown)
	}
	return count
}

func describeNoise(noise deepmod.Noise) string {
	text := fmt.Sprintf("Noise in %s: %.3g", noise.Field, noise.StdDev)
	if !math.IsInf(noise.Share, 0) {
		text += fmt.Sprintf(" (%s of the signal's standard deviation)", percent(noise.Share))
	}
	if noise.Outliers > 0 {
		text += fmt.Sprintf("; outliers: %d", noise.Outliers)
	}
	return text
}

func describeCheck(check *finding.Check) []string {
	if check == nil {
		return nil
	}
	lines := []string{"Check: " + string(check.Status), "  " + check.Summary}
	for _, e := range check.Errors {
		lines = append(lines, fmt.Sprintf("  Error in %s: %.3g (%s, where the noise alone gives %s)", e.Field, e.RMS, percent(e.Share), percent(e.Noise)))
	}
	return lines
}

func describeRivals(r *deepmod.Result) []string {
	if len(r.Rivals) == 0 {
		return nil
	}
	if r.Verdict == deepmod.None {
		return []string{"The closest, which does not fit: " + joinEquations(r.Rivals[0].Equations)}
	}
	lines := []string{"Rivals, and how much worse each fits (Δχ²):"}
	const most = 6
	for _, rival := range r.Rivals[:min(len(r.Rivals), most)] {
		gap := fmt.Sprintf("%+.1f", rival.DeltaChi2)
		if math.IsNaN(rival.DeltaChi2) {
			gap = "better"
		}
		lines = append(lines, fmt.Sprintf("  %7s  %s", gap, joinEquations(rival.Equations)))
	}
	if len(r.Rivals) > most {
		lines = append(lines, fmt.Sprintf("  and %d more, in the report", len(r.Rivals)-most))
	}
	return lines
}

func termTable(e equation.Equation) []string {
	rows := [][]string{{"  term of " + e.LHS.String(), "coefficient", "std. error", "probability"}}
	for _, s := range e.Terms {
		rows = append(rows, estimateRow("  "+s.Term.String(), s.Coefficient, s.StdError, s.Probability))
	}
	return alignColumns(rows)
}

func estimateRow(name string, coefficient, stdError, probability float64) []string {
	return []string{name, fmt.Sprintf("%.5g", coefficient), fmt.Sprintf("%.2g", stdError), fmt.Sprintf("%.2f", probability)}
}
