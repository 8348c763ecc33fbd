package training

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/deepmod-go/deepmod/dataset"
)

const (
	// neighbourhood is how many neighbours a sample is compared with.
	neighbourhood = 8
	// madToSigma turns the median size of Gaussian errors into their standard deviation.
	madToSigma = 1.4826
	// smallMisfit is the variance below which a misfit may be a young network's own.
	smallMisfit = 4e-4
)

func meanSquare(values []float64) float64 { return floats.Dot(values, values) / float64(len(values)) }

func fill(values []float64, x float64) {
	for i := range values {
		values[i] = x
	}
}

// gather returns the values with the given indices, sorted.
func gather(values []float64, indices []int) []float64 {
	picked := make([]float64, len(indices))
	for i, from := range indices {
		picked[i] = values[from]
	}
	slices.Sort(picked)
	return picked
}

// middle returns the median of sorted values.
func middle(sorted []float64) float64 { return sorted[(len(sorted)-1)/2]/2 + sorted[len(sorted)/2]/2 }

func sizes(values []float64) []float64 {
	result := make([]float64, len(values))
	for i, x := range values {
		result[i] = math.Abs(x)
	}
	return result
}

// robustSigma estimates the standard deviation of errors from their median size.
func robustSigma(errors []float64) float64 {
	return madToSigma * middle(slices.Sorted(slices.Values(sizes(errors))))
}

// quantumOf returns the least gap between unequal values of unit variance. Values
// with only a few levels are taken for a field that jumps, not for a coarse reading.
func quantumOf(values []float64) float64 {
	const coarsest = 0.75
	levels, gap := slices.Compact(slices.Sorted(slices.Values(values))), math.Inf(1)
	for i := 1; i < len(levels); i++ {
		gap = min(gap, levels[i]-levels[i-1])
	}
	if gap > coarsest {
		return 0
	}
	return gap
}

// roundingPattern returns the part of a misfit's variance that rounding to the
// quantum may leave as a pattern. Noise that comes before the rounding scrambles it.
func (p *problem) roundingPattern(misfit float64) float64 {
	rounding := p.quantum * p.quantum / 12
	return rounding * math.Exp(min(1-misfit/(rounding+1e-30), 0))
}

// withoutSpikes drops the readings that stand far out from their neighbours, from
// the noise and from the field's own range. They would spoil the scaling and the
// first fit, before any network could tell them from the field.
func withoutSpikes(s dataset.Samples, at [][]float64, rng *rand.Rand) dataset.Samples {
	n := len(s.Values)
	departures, spreads := make([]float64, n), make([]float64, n)
	for i, neighbours := range nearest(at, neighbourhood, rng) {
		around := gather(s.Values, neighbours)
		departures[i], spreads[i] = s.Values[i]-middle(around), around[len(around)-2]-around[1]
	}
	sorted := slices.Sorted(slices.Values(s.Values))
	limit := max(6*robustSigma(departures), (sorted[n-1-n/25]-sorted[n/25])/2)
	var kept []int
	for i, departure := range departures {
		if limit == 0 || math.Abs(departure) <= max(limit, 3*spreads[i]) {
			kept = append(kept, i)
		}
	}
	return pick(s, kept)
}

// reweigh sets the samples' weights from a network's misfit: the inverse of the
// noise's variance where that follows the signal, and less for an outlier.
// It returns the number of outliers.
func (w *window) reweigh(misfit []float64) (outliers int) {
	variances := noiseProfile(misfit, floats.AddTo(make([]float64, len(misfit)), w.values, misfit))
	scaled := make([]float64, len(misfit))
	for i, variance := range variances {
		scaled[i] = math.Abs(misfit[i]) / math.Sqrt(variance)
	}
	sigma := robustSigma(scaled)
	for i, variance := range variances {
		// Where the neighbours are far off too, the network is at fault, not the reading.
		limit := 3 * max(sigma, madToSigma*middle(gather(scaled, w.neighbours[i])), math.Sqrt(smallMisfit/variance))
		w.weights[i] = 1 / variance
		if excess := scaled[i] / limit; excess > 1 {
			w.weights[i] /= excess * excess
			if excess > 1.5 {
				outliers++
			}
		}
	}
	mean := stat.Mean(w.weights, nil)
	floats.Scale(1/mean, w.weights)
	w.unweighted = mean * stat.Mean(variances, nil)
	return outliers
}

// noiseProfile returns the noise's variance at each sample: a quadratic in the
// signal, or a constant unless the misfit clearly says otherwise.
func noiseProfile(misfit, signal []float64) []float64 {
	n, mean := len(misfit), meanSquare(misfit)
	variances := slices.Repeat([]float64{mean + smallMisfit}, n)
	if !variesWith(sizes(misfit), signal) {
		return variances
	}
	design, squares := mat.NewDense(n, 3, nil), mat.NewVecDense(n, nil)
	for range 4 { // a square's own standard deviation is in proportion to its mean
		for i, u := range signal {
			design.SetRow(i, []float64{1 / variances[i], u / variances[i], u * u / variances[i]})
			squares.SetVec(i, min(misfit[i]*misfit[i]/variances[i], 16))
		}
		var c mat.VecDense
		if c.SolveVec(design, squares) != nil {
			break
		}
		for i, u := range signal {
			// The floor keeps a few quiet samples from taking all the weight.
			variances[i] = max(c.AtVec(0)+u*c.AtVec(1)+u*u*c.AtVec(2), 0.1*mean) + smallMisfit
		}
	}
	return variances
}

// variesWith is Levene's test of whether the errors' sizes depend on the signal.
func variesWith(sizes, signal []float64) bool {
	const bins, critical = 8, 30 // χ² with 7 degrees of freedom passes 30 once in 10,000 times
	order := make([]int, len(signal))
	floats.ArgsortStable(slices.Clone(signal), order)
	mean, variance := stat.MeanVariance(sizes, nil)
	statistic := 0.0
	for b := range bins {
		bin := gather(sizes, order[b*len(order)/bins:(b+1)*len(order)/bins])
		gap := stat.Mean(bin, nil) - mean
		statistic += float64(len(bin)) * gap * gap
	}
	return statistic > critical*variance
}

// shared estimates the part of the errors' variance that neighbours have in
// common, which independent noise would not, and the standard error of that.
func shared(errors []float64, neighbours [][]int) (variance, stdError float64) {
	squares, pairs := 0.0, 0.0
	for i, e := range errors {
		for _, j := range neighbours[i] {
			product := e * errors[j]
			variance, squares, pairs = variance+product, squares+product*product, pairs+1
		}
	}
	// Nearly every pair is met from both ends.
	return variance / pairs, math.Sqrt(2*squares) / pairs
}
