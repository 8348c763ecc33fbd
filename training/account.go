package training

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/sparsity"
)

// An account divides the misfit in one window into noise and the rest, as
// variances in the network's units.
type account struct {
	samples int
	// total is the misfit per degree of freedom.
	total float64
	// fields has each field's mean square over the mean of all, and worst the largest of those.
	fields []float64
	worst  float64
	// strain is the part that lies in the equation's residual, beyond what noise
	// puts there. It is the network's own error, or the equation's.
	strain float64
	// pattern is the part that neighbouring samples share, beyond what noise
	// would give them, and patternError is its standard error.
	pattern, patternError float64
	// near is the correlation of adjacent samples, likewise, and nearError its standard error.
	near, nearError float64
	// discrepancy is what a strict account takes for surely no noise.
	discrepancy float64
	// looseness is 1, or more if the surrogates have so much freedom that they favour the terms that give them more.
	looseness float64
	// rounding is how much of the pattern the readings' own steps could explain.
	rounding float64
	// excused marks one of a few small windows that their networks have failed, and the slight error of an inexact law.
	excused bool
	// reach is how many readings count for one. It is 1 unless there is leeway for correlated
	// noise, which is then no part of the pattern.
	reach  float64
	leeway leeway
}

// loosenessOf takes the number of parameters over all the windows. Their pull on a
// coefficient is in proportion to that, and its χ² to the square.
func loosenessOf(freedom float64) float64 { return min(max(freedom*freedom/(450*450), 1), 10) }

func (l *linearisation) account(w *window, fit sparsity.Fit, freedom float64) account {
	residual, n := l.residual(fit), len(w.values)
	a := account{samples: n, looseness: loosenessOf(freedom), total: floats.Dot(residual, residual) * l.inflation(w), reach: 1, leeway: w.leeway}
	floats.Scale(math.Sqrt(float64(n)), residual[:n])
	a.pattern, a.patternError = shared(residual[:n], w.neighbours)
	a.pattern -= l.shared * a.total
	common, stdError := sharedBy(adjacent, residual[:n], w.neighbours)
	a.near, a.nearError = common/(a.total+1e-300)-l.adjacent, stdError/(a.total+1e-300)
	if w.leeway == correlated {
		g := grainOf(w.hierarchies, residual[:n], l.white, l.freedom)
		if g.near = max(g.near, a.near); g.isFine(n) {
			a.reach, a.pattern = g.reach, 0
		}
	}
	a.strain = max(floats.Dot(residual[n:], residual[n:])-l.leak*a.reach*a.total, 0)
	a.discrepancy = a.strain + max(a.pattern-2.5*a.patternError, 0)
	a.excused = w.leeway >= inexact && a.discrepancy < inexactShare*w.change
	if w.leeway == blind {
		a.pattern = a.total
	} else if w.leeway == inexact || w.leeway == correlated && a.reach == 1 && a.isCorrelated() {
		a.pattern = max(a.pattern, min(2*a.near*a.total-a.pattern, a.total)) // as it would be at no distance
	}
	for f := range w.fields {
		own := w.of(f, residual)
		a.fields = append(a.fields, (meanSquare(own)+1e-300)/(meanSquare(residual[:n])+1e-300))
		a.rounding += w.roundingPattern(f, a.fields[f]*a.total) * float64(len(own)) / float64(n)
	}
	a.worst = floats.Max(a.fields)
	return a
}

// smooth is the part of the misfit that is taken to be no noise.
func (a account) smooth() float64 {
	if a.leeway >= inexact { // there is known to be some
		return a.strain + max(a.pattern, 0)
	}
	return a.discrepancy
}

// isCorrelated reports whether adjacent samples share more of a plain noise than chance allows.
func (a account) isCorrelated() bool {
	return a.total > plainNoise && a.near > max(2.2*a.nearError, faintCorrelation)
}

// noise is the variance of the mean of the noise, which averages out over the samples.
func (a account) noise() float64 {
	return a.looseness * a.reach * a.worst * a.total / float64(a.samples)
}

// bias is what the smooth misfit adds to that. It averages out like some 150
// samples of noise, however many there are.
func (a account) bias() float64 {
	if a.leeway >= inexact {
		return a.smooth() / a.leeway.samples()
	}
	return a.smooth() / 150
}

// unit is the change of total that makes one unit of χ² between masks. It is
// more wary than bias, because a search finds the term that best exploits
// the network's error. Its floor takes a term that moves the field by under some
// 0.05% for the data's rounding.
func (a account) unit() float64 {
	return a.noise() + max(a.smooth()/50, a.bias()) + 2e-8
}

// fits reports whether the misfit is noise, but for a part too faint to matter.
func (a account) fits() bool {
	return a.excused || a.pattern+a.strain < 4*a.patternError+a.rounding+2e-4
}

// rough reports whether enough of the misfit is no noise to bend the coefficients.
func (a account) rough() bool { return !a.fits() || a.smooth() > a.bearable() }

func (a account) bearable() float64 { return 1.5*a.patternError + a.rounding + 1e-4 }

// strained reports whether the network is to blame for that. A wrong equation is
// met by the wrong field, and leaves a pattern with hardly any residual.
func (a account) strained() bool { return a.rough() && a.strain > 0.3*a.pattern }

// suspect reports whether there is a likely pattern that the network is not to blame for, even if too faint to refute a mask by itself.
func (a account) suspect() bool {
	return a.pattern > 3*a.patternError+a.rounding && a.strain < 0.3*a.pattern
}

// count counts the windows that pass a test.
func (t *trial) count(test func(account) bool) (count int) {
	for _, a := range t.accounts {
		if test(a) {
			count++
		}
	}
	return count
}

// fitting counts the windows whose misfit is noise.
func (t *trial) fitting() int { return t.count(account.fits) }

// smoothAt returns the misfit that is not noise, over all the windows, for another fit on the trial's linearisation.
func (t *trial) smoothAt(windows []*window, fit sparsity.Fit) (sum float64) {
	for i, part := range t.parts {
		a := part.account(windows[i], fit, t.freedom())
		sum += a.strain + max(a.pattern, 0)
	}
	return sum
}

// underfitted reports whether a misfit is the networks' own. An equation that
// holds, and fits the samples far better than they can be interpolated, is not to blame.
func (c *contest) underfitted() bool {
	misfit := 0.0
	for _, a := range c.best.accounts {
		misfit += a.total * float64(a.samples) / float64(c.samples())
	}
	return misfit < c.heldOut/2 && c.best.unexplained() < maxUnexplained
}

// reach is how many readings count for one in the best trial.
func (c *contest) reach() (mean float64) {
	for _, a := range c.best.accounts {
		mean += (a.reach - 1) / float64(len(c.windows))
	}
	return 1 + mean
}
