package training

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// floorOf is the least variance that a field's noise is taken to have. A field far cleaner
// than the others would take all the weight, and leave the surrogate none for them. A few
// readings seem that clean by chance.
func (w *window) floorOf(f int, misfit []float64) float64 {
	floor := smallMisfit
	for other := range w.fields {
		if other != f {
			floor = max(floor, max(0.03, 10/float64(len(w.of(f, misfit))))*meanSquare(w.of(other, misfit)))
		}
	}
	return floor
}

// level weighs each field by the inverse of its misfit's variance. It returns the factor by which that changes the mean square.
func (w *window) level(misfit []float64) float64 {
	for f := range w.fields {
		for k, variance := range w.statedProfile(f, misfit) {
			w.of(f, w.weights)[k] = 1 / variance
		}
	}
	w.normalise()
	return floats.Dot(floats.MulTo(make([]float64, len(misfit)), misfit, w.weights), misfit) / (floats.Dot(misfit, misfit) + 1e-300)
}

// statedProfile returns the noise's variance at each of a field's readings. It is a constant plus a multiple of the stated
// variance, in the likeliest mix, since a deviation from a few replicates is itself rough, and may leave out some noise.
func (w *window) statedProfile(f int, misfit []float64) []float64 {
	own, floor := w.of(f, misfit), w.floorOf(f, misfit)
	best := slices.Repeat([]float64{meanSquare(own) + floor}, len(own))
	if !w.isStated(f) {
		return best
	}
	stated := slices.Clone(w.of(f, w.deviations))
	floats.Scale(1/robustSigma(stated), stated)
	least := math.Inf(1)
	for _, constant := range []float64{0.003, 0.03, 0.1, 0.3, 1, 3} {
		variances, scale, logs := make([]float64, len(own)), 0.0, 0.0
		for k, deviation := range stated {
			variances[k] = constant + deviation*deviation
			scale, logs = scale+own[k]*own[k]/variances[k]/float64(len(own)), logs+math.Log(variances[k])/float64(len(own))
		}
		if score := logs + math.Log(scale+1e-300); score < least {
			floats.Scale(scale, variances)
			floats.AddConst(floor, variances)
			least, best = score, variances
		}
	}
	return best
}

func (r record) isStated(f int) bool { return r.deviations != nil && r.deviations[r.starts[f]] > 0 }

// normalise gives the weights a mean of 1, leaving the inputs aside, and returns the mean that they had.
func (w *window) normalise() float64 {
	var weights []float64
	for f, input := range w.inputs {
		if !input {
			weights = append(weights, w.of(f, w.weights)...)
		}
	}
	mean := stat.Mean(weights, nil)
	for i := range w.weights {
		w.weights[i] /= mean
	}
	return mean
}

// reweigh sets the samples' weights from a surrogate's misfit: the inverse of the
// noise's variance where that follows the signal, and less for an outlier.
// It counts each field's outliers.
func (w *window) reweigh(misfit []float64) (outliers []int) {
	signal, scaled := floats.AddTo(make([]float64, len(misfit)), w.values, misfit), make([]float64, len(misfit))
	outliers = make([]int, len(w.fields))
	for f := range w.fields {
		variances := w.statedProfile(f, misfit)
		// A law's own error is as large where the noise is small.
		if !w.isStated(f) && w.leeway == strict {
			variances = noiseProfile(w.of(f, misfit), w.of(f, signal), w.floorOf(f, misfit))
		}
		for k, variance := range variances {
			w.of(f, scaled)[k] = math.Abs(w.of(f, misfit)[k]) / math.Sqrt(variance)
		}
		sigma := robustSigma(w.of(f, scaled))
		for k, variance := range variances {
			i := w.starts[f] + k
			// Where the neighbours are far off too, the surrogate is at fault, not the reading.
			limit := 3 * max(sigma, madToSigma*middle(gather(scaled, w.neighbours[i])), math.Sqrt(smallMisfit/variance))
			w.weights[i] = 1 / variance
			if excess := scaled[i] / limit; excess > 1 {
				w.weights[i] /= excess * excess
				if excess > 1.5 {
					outliers[f]++
				}
			}
		}
		w.unweighted[f] = stat.Mean(variances, nil)
	}
	floats.Scale(w.normalise(), w.unweighted)
	return outliers
}

// noiseProfile returns the noise's variance at each sample: a quadratic in the
// signal, or a constant unless the misfit clearly says otherwise.
func noiseProfile(misfit, signal []float64, floor float64) []float64 {
	n, mean := len(misfit), meanSquare(misfit)
	variances := slices.Repeat([]float64{mean + floor}, n)
	if n < MinSamples || !variesWith(magnitudes(misfit), signal) {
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
			variances[i] = max(c.AtVec(0)+u*c.AtVec(1)+u*u*c.AtVec(2), 0.1*mean) + floor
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
