package configs

import (
	"encoding/binary"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/deepmod-go/deepmod/dataset"
)

const (
	gaussian     = "gaussian"
	outliers     = "outliers"
	heavy        = "heavy"
	proportional = "proportional"
	quantised    = "quantised"
	correlated   = "correlated"
)

// NoiseKinds lists the values of data.noise_kind, the default first.
func NoiseKinds() []string {
	return []string{gaussian, outliers, heavy, proportional, quantised, correlated}
}

// addNoise draws Gaussian noise, and reshapes it for the other kinds. For each
// field, sigmas is the noise's standard deviation and spreads the field's own.
func addNoise(data *dataset.Dataset, kind string, sigmas, spreads []float64, rng *rand.Rand) *dataset.Dataset {
	clean := data.Sorted()
	noisy := clean.WithNoise(sigmas, rng)
	for f := range clean.Fields {
		s := sensor{sigma: sigmas[f], spread: spreads[f], size: rootMeanSquare(clean, f), rng: rng}
		for e, experiment := range clean.Experiments {
			readings := noisy.Experiments[e].Samples[f].Values
			for i, u := range experiment.Samples[f].Values {
				readings[i] = s.reshape(kind, u, readings[i])
			}
			if kind == correlated {
				carryOver(readings, experiment.Samples[f])
			}
		}
	}
	return noisy
}

// carryOver makes each reading keep a share of the noise of the last one at its place, with the same variance.
func carryOver(readings []float64, clean dataset.Samples) {
	const kept = 0.8
	last := map[string]float64{}
	var key []byte
	for i, u := range clean.Values {
		key = key[:0]
		for _, at := range clean.At[1:] {
			key = binary.LittleEndian.AppendUint64(key, math.Float64bits(at[i]+0)) // the sum makes 0 of -0
		}
		place := string(key)
		if before, ok := last[place]; ok {
			readings[i] = u + kept*before + math.Sqrt(1-kept*kept)*(readings[i]-u)
		}
		last[place] = readings[i] - u
	}
}

func rootMeanSquare(data *dataset.Dataset, field int) float64 {
	norm := 0.0
	for _, experiment := range data.Experiments {
		norm = math.Hypot(norm, floats.Norm(experiment.Samples[field].Values, 2))
	}
	return norm / math.Sqrt(float64(data.Count(field)))
}

// A sensor reads one field, whose root mean square is size.
type sensor struct {
	sigma, spread, size float64
	rng                 *rand.Rand
}

// reshape turns a reading of u with Gaussian noise into one of the given kind.
func (s sensor) reshape(kind string, u, reading float64) float64 {
	switch {
	case kind == outliers && s.rng.Float64() < 0.01:
		return reading + math.Copysign(5+5*s.rng.Float64(), s.rng.Float64()-0.5)*s.spread
	case kind == heavy:
		// z/sqrt(χ²/3) is Student's t, whose variance of 3 is divided out.
		return u + (reading-u)/math.Sqrt(distuv.ChiSquared{K: 3, Src: s.rng}.Rand())
	case kind == proportional && s.size > 0:
		return u + (reading-u)*(math.Abs(u)/s.size)
	case kind == quantised && s.sigma > 0:
		step := 2 * s.sigma
		return step * math.Round(reading/step)
	}
	return reading
}
