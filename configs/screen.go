package configs

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// What the screen asks of a random case.
const (
	minShare  = 0.15 // of u_t's root mean square, for each term
	minChange = 0.7  // from the first frame, in the record's standard deviations
	minAlive  = 0.25 // of the spread in space at its largest, left at half time
	maxGrowth = 4    // of the spread in space, from the first frame
	maxWaves  = 8    // across the record, in space and in time
	maxTail   = 1e-4 // of the spread, in the top half of the grid's modes
	maxJitter = 0.05 // of u_t, that differences between frames may miss
)

// screen simulates a drawn case, and reports whether it is worth keeping.
// A rough pass drops most draws cheaply; the last leaves its settings in c.
func (c *Config) screen(ctx context.Context, terms []equation.Summand) (bool, error) {
	s := c.Data.Simulate
	time := s.Grid[equation.Time]
	var r *record
	for _, pass := range []struct {
		frames             int
		tolerance, maxWork float64
	}{{11, 1e-2, 2e5}, {101, 1e-4, 2e6}} {
		time.Points = pass.frames
		s.Grid[equation.Time], s.Tolerance = time, pass.tolerance
		data, err := c.simulate(ctx, pass.maxWork)
		if errors.Is(err, fault.ErrInput) {
			return false, nil // it blew up, formed a shock or was too stiff
		} else if err != nil {
			return false, err
		}
		r = newRecord(data.Experiments[0].Samples[0].Values, randomPoints, s.Grid["x"].Period)
		if !wellPosed(terms, r) || !informative(terms, r, *time.To) {
			return false, nil
		}
	}
	return resolvedInTime(terms, r, *time.To/float64(time.Points-1)), nil
}

// wellPosed reports whether the terms hold a derivative in space and, at every
// value that the field takes, the highest even derivative damps short waves
// and the highest odd one, if it leads, keeps its sign.
func wellPosed(terms []equation.Summand, r *record) bool {
	// multipliers[k] is the polynomial in u that multiplies the k-th derivative.
	var multipliers [libraryOrder + 1][]equation.Summand
	for _, s := range terms {
		if factors := s.Term.Factors; len(factors) > 0 {
			order := len(factors[len(factors)-1].Derivative.Along)
			s.Term = equation.Term{Factors: factors[:len(factors)-1]}
			multipliers[order] = append(multipliers[order], s)
		}
	}
	leads := true
	for order := libraryOrder; order >= 2; order-- {
		if multipliers[order] == nil {
			continue
		}
		values := r.evaluate(multipliers[order]...)
		positive, negative := floats.Min(values) > 0, floats.Max(values) < 0
		switch {
		case order%4 == 2:
			return positive
		case order%4 == 0:
			return negative
		case leads && !positive && !negative:
			return false
		}
		leads = false
	}
	return !leads || multipliers[1] != nil
}

// informative reports whether a record of the given duration shows its equation.
func informative(terms []equation.Summand, r *record, duration float64) bool {
	spread, speed := r.spread(), rms(r.evaluate(terms...))
	for _, s := range terms {
		if rms(r.evaluate(s)) < minShare*speed {
			return false
		}
	}
	var spreads []float64
	change := 0.0
	for frame := range slices.Chunk(r.derivatives[0], r.points) {
		spreads = append(spreads, stat.PopStdDev(frame, nil))
		change = max(change, floats.Distance(frame, r.derivatives[0][:r.points], 2)/math.Sqrt(float64(r.points)))
	}
	widest := floats.Max(spreads)
	waves := max(rms(r.derivatives[1])*r.length, speed*duration) / (2 * math.Pi * spread)
	return change >= minChange*spread && waves <= maxWaves && r.tail <= maxTail*spread &&
		spreads[len(spreads)/2] >= minAlive*widest && widest <= maxGrowth*spreads[0] &&
		// A drifting mean sets the noise level, and must not drown the pattern.
		rms(spreads) >= spread/2
}

// resolvedInTime reports whether central differences between frames follow u_t.
// They do not when it is mostly ripples, too faint to see and too fast to sample.
func resolvedInTime(terms []equation.Summand, r *record, step float64) bool {
	u, speeds := r.derivatives[0], r.evaluate(terms...)
	speeds = speeds[r.points : len(u)-r.points]
	differences := floats.SubTo(make([]float64, len(speeds)), u[2*r.points:], u[:len(speeds)])
	floats.Scale(1/(2*step), differences)
	return floats.Distance(differences, speeds, 2) <= maxJitter*floats.Norm(speeds, 2)
}
