package deepmod

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/finding"
)

// estimates returns one coefficient's value in each refit, and the inverse of its variance.
func estimates(refits []Outcome, e, term int) (values, precisions []float64) {
	for _, o := range refits {
		s := o.Equations[e].Terms[term]
		values, precisions = append(values, s.Coefficient), append(precisions, 1/(s.StdError*s.StdError))
	}
	return values, precisions
}

// agree is Cochran's test on each coefficient, at a level that leaves room for error bars that are a little narrow.
func agree(refits []Outcome) bool {
	const level = 1e-4
	for e, first := range refits[0].Equations {
		for term := range first.Terms {
			values, precisions := estimates(refits, e, term)
			mean, q := stat.Mean(values, precisions), 0.0
			for i, value := range values {
				q += precisions[i] * (value - mean) * (value - mean)
			}
			// A coefficient that is fixed, or held by its sign, has no error and gives no number.
			if !math.IsNaN(q) && (distuv.ChiSquared{K: float64(len(values) - 1)}).Survival(q) < level {
				return false
			}
		}
	}
	return true
}

// combine gives the mean of the refits, with a leader's verdict on their terms.
func combine(shared, leader Outcome, refits []Outcome) Outcome {
	o := Outcome{
		Verdict: leader.Verdict, Reason: leader.Reason, Advice: leader.Advice, Library: leader.Library, Notes: slices.Clip(leader.Notes),
		Rivals: leader.Rivals, Paths: leader.Paths, Samples: shared.Samples, Steps: shared.Steps, Noise: slices.Clone(refits[0].Noise),
	}
	for _, refit := range refits {
		o.Fitted = append(o.Fitted, refit.Fitted...)
	}
	count := float64(len(refits))
	for f := range o.Noise {
		noise := &o.Noise[f]
		*noise = Noise{Field: noise.Field}
		for _, refit := range refits {
			noise.StdDev, noise.Share = noise.StdDev+refit.Noise[f].StdDev/count, noise.Share+refit.Noise[f].Share/count
			noise.Outliers += refit.Noise[f].Outliers
		}
	}
	for e, first := range refits[0].Equations {
		mean := equation.Equation{LHS: first.LHS, Terms: slices.Clone(first.Terms)}
		for term := range mean.Terms {
			values, precisions := estimates(refits, e, term)
			value, spread := stat.MeanVariance(values, nil)
			mean.Terms[term].Coefficient, mean.Terms[term].StdError = value, math.Sqrt(max(spread, 1/stat.HarmonicMean(precisions, nil))/count)
		}
		o.Equations = append(o.Equations, mean)
	}
	if !agree(refits) {
		for _, refit := range refits {
			o.Experiments = append(o.Experiments, finding.Experiment{Equations: refit.Equations})
		}
		o.Notes = append(o.Notes, "The data rejects one set of coefficients for all the experiments, so each has its own. The first equation is their mean.")
	}
	return o
}
