package simulate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/cmplxs"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/fourier"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// blowUpGrowth is the growth of a field, from its start, that counts as a blow-up.
const blowUpGrowth = 1e12

// sharedModes is the length of a state from which a step is worth a second core.
const sharedModes = 2048

// An integrator advances a state, and adapts the step and the resolution.
type integrator struct {
	problem Problem
	t, h    float64 // h is the longest step that is expected to pass
	state   []complex128
	gauges  []gauge
	work    float64

	resolver                             resolver
	system                               *system
	whole, half                          *stepper
	start, coarse, fine, slope, midSlope []complex128
	// pool is started for a large state, whose whole step goes beside its half steps.
	pool *parallel.Pool
}

// A gauge measures how much a field varies, which is what errors are relative
// to. It leaves out a constant offset, and does not shrink as the field decays.
type gauge struct {
	mean, startSize float64 // at the first time
	largest         float64
}

func (g gauge) scale(field []complex128) float64 {
	variation := math.Hypot(real(field[0])-g.mean, norm(field[1:]))
	return max(g.largest, variation, 1e-3*math.Abs(g.mean), math.SmallestNonzeroFloat64)
}

// norm is the root mean square of the real signal with these coefficients, or
// up to √2 times that where they include their own conjugates.
func norm(modes []complex128) float64 {
	sum := 0.0
	for _, v := range modes {
		sum += real(v)*real(v) + imag(v)*imag(v)
	}
	return math.Sqrt(2 * sum)
}

// newIntegrator samples the initial state finely, and keeps the modes that matter.
func newIntegrator(ctx context.Context, p Problem) (*integrator, error) {
	in := &integrator{problem: p, t: p.Grid[0].From, h: p.duration() / 64, resolver: newResolver(p)}
	l, finest := in.resolver.coarsest(p.Laws), in.resolver.finest()
	points := slices.Insert(finest.points(), 0, slices.Repeat([]float64{in.t}, finest.size()))
	transform := newTransform(finest)
	for f, law := range p.Laws {
		for order := range law.LHS.Along {
			spectrum, err := in.initial(ctx, f, order, points, transform)
			if err != nil {
				return nil, err
			}
			g := gauge{mean: real(spectrum[0]), startSize: norm(spectrum)}
			g.largest = g.scale(spectrum)
			if l, err = in.fit(l, spectrum, g.largest, equation.D(law.LHS.Field, equation.Time, order)); err != nil {
				return nil, err
			}
			if order == 0 {
				in.gauges = append(in.gauges, g)
			} else {
				// A field that is flung from near zero is not blowing up.
				in.gauges[f].startSize += g.startSize * p.duration()
			}
			in.state = append(in.state, spectrum...)
		}
	}
	in.rebuild(l, finest)
	return in, nil
}

// initial returns the spectrum of a field or its velocity on the finest lattice, which has the given points.
func (in *integrator) initial(ctx context.Context, f, order int, points [][]float64, transform transform) (spectrum []complex128, err error) {
	p, finest := in.problem, in.resolver.finest()
	d, formula := equation.D(p.Laws[f].LHS.Field, equation.Time, order), p.Initial[f]
	if order == 1 && (formula != nil || p.Velocities[d.Field] != nil) {
		formula = cmp.Or(p.Velocities[d.Field], equation.Sum(nil, nil))
	}
	var values []float64
	if formula != nil {
		values, err = Tabulate(ctx, formula, p.Grid.Names(), points)
	} else {
		values, err = p.Measured(d, points)
	}
	if err != nil {
		return nil, err
	}
	spectrum = make([]complex128, finest.modes())
	transform.analyse(spectrum, values)
	if cmplxs.ScaleReal(1/float64(len(values)), spectrum); formula == nil {
		return in.resolver.trim(spectrum, 3*p.Tolerance), nil
	}
	return spectrum, nil
}

// fit refines l until it resolves the initial spectrum of d.
func (in *integrator) fit(l lattice, spectrum []complex128, scale float64, d equation.Derivative) (lattice, error) {
	for {
		a := in.resolver.unresolved(l, in.resolver.finest(), spectrum, scale)
		if a < 0 {
			return l, nil
		}
		var ok bool
		if l, ok = in.resolver.refine(l, a); !ok {
			return l, fault.Input("%w: the initial state of %s must be smooth and repeat with the period of %s, unless the number of modes is fixed", ErrUnresolved, d, l.space[a].Name)
		}
	}
}

// rebuild moves the state from one lattice to another.
func (in *integrator) rebuild(to, from lattice) {
	in.system = newSystem(in.problem, to)
	in.state = to.adopt(in.state, from)
	beside := in.system
	if len(in.state) >= sharedModes && parallel.Cores(in.problem.Threads) > 1 {
		if beside = newSystem(in.problem, to); in.pool == nil {
			in.pool = parallel.NewPool(2)
		}
	}
	in.whole, in.half = newStepper(beside), newStepper(in.system)
	for _, scratch := range []*[]complex128{&in.start, &in.coarse, &in.fine, &in.slope, &in.midSlope} {
		*scratch = fourier.Make(len(in.state))
	}
}

// advance integrates up to the time end.
func (in *integrator) advance(ctx context.Context, end float64) error {
	duration := in.problem.duration()
	for in.t < end {
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case in.h < 1e-11*duration || in.t+in.h/2 == in.t:
			return fault.Input("%w near t = %.4g", ErrBlowUp, in.t)
		case in.work > in.problem.MaxWork:
			return fault.Input("%w: they are %.2g long at t = %.4g", ErrTooStiff, in.h, in.t)
		}
		// Equal steps up to the end let the steppers keep their weights.
		steps := math.Ceil((end - in.t) / in.h * (1 - 1e-9))
		h := (end - in.t) / steps
		// A step's share of the tolerance has a floor, so that a quick transient
		// is not held to less than rounding error.
		excess := in.try(h) / (in.problem.Tolerance * max(h/duration, 1e-4))
		if in.problem.wary {
			excess = max(excess, in.excitement())
		}
		// The error for a unit of time goes as h⁴.
		best := 0.85 * h / math.Sqrt(math.Sqrt(excess))
		switch axis := in.unresolved(); {
		case math.IsNaN(excess):
			in.h = h / 8
		case excess > 1:
			in.h = max(best, h/8)
		case axis >= 0:
			finer, ok := in.resolver.refine(in.system.lattice, axis)
			if !ok {
				return fault.Input("%w with %d points along %s at t = %.4g: it may form a shock, or the equation may be ill posed", ErrUnresolved, finer.n[axis], finer.space[axis].Name, in.t)
			}
			in.rebuild(finer, in.system.lattice)
		default:
			if in.t += h; steps == 1 {
				in.t = end
			}
			if best > 1.15*h {
				in.h = max(in.h, min(best, 4*h))
			}
			if !in.accept() {
				return fault.Input("%w near t = %.4g", ErrBlowUp, in.t)
			}
		}
	}
	return nil
}

// try takes one step of length h and two of half that, leaves their Richardson
// extrapolation in fine, and returns the relative error of the half steps.
func (in *integrator) try(h float64) float64 {
	start := in.system.separated(in.start, in.state)
	in.system.nonlinear(in.slope, start, in.t)
	setLengths(in.whole, in.half, h)
	if in.pool == nil { // the closure below would cost an ODE a tenth of its time
		in.stepTwice(start, h)
		in.whole.step(in.coarse, start, in.slope, in.t)
	} else {
		in.pool.Run(2, func(_, task int) {
			if task == 0 {
				in.stepTwice(start, h)
			} else {
				in.whole.step(in.coarse, start, in.slope, in.t)
			}
		})
	}
	in.work += float64(11 * in.system.lattice.size() * len(in.gauges))

	correction := in.coarse
	for j := range correction {
		correction[j] = scaled(1.0/15, in.fine[j]-in.coarse[j])
		in.fine[j] += correction[j]
	}
	in.system.join(in.fine)
	// The correction stays separated: there, an error in a velocity counts as
	// the error in its field that it will become.
	worst := 0.0
	for f, g := range in.gauges {
		worst = max(worst, norm(in.system.field(correction, f))/g.scale(in.system.value(in.fine, f)))
	}
	return worst
}

// stepTwice takes the two half steps.
func (in *integrator) stepTwice(start []complex128, h float64) {
	in.half.step(in.fine, start, in.slope, in.t)
	in.system.nonlinear(in.midSlope, in.fine, in.t+h/2)
	in.half.step(in.fine, in.fine, in.midSlope, in.t+h/2)
}

// close frees the second core.
func (in *integrator) close() {
	if in.pool != nil {
		in.pool.Close()
	}
}

// excitement is the error of the step just tried in the shortest waves, over what they can bear.
func (in *integrator) excitement() (worst float64) {
	const share = 1e-3 // of the most that they may hold, since an unstable step's error is far above its estimate
	l := in.system.lattice
	for f, g := range in.gauges {
		for a, n := range l.n {
			bearable := max(share*in.resolver.tolerance, 1e-15) * g.scale(in.system.value(in.fine, f))
			worst = max(worst, l.tail(in.system.value(in.coarse, f), a, 3*n/8)/bearable)
		}
	}
	return worst
}

// unresolved returns an axis along which the step just tried had too few modes, or else -1.
func (in *integrator) unresolved() int {
	l := in.system.lattice
	for f, g := range in.gauges {
		field := in.system.value(in.fine, f)
		if a := in.resolver.unresolved(l, l, field, g.scale(field)); a >= 0 {
			return a
		}
	}
	return -1
}

// accept keeps the step just tried, and reports whether the state is still bounded.
func (in *integrator) accept() bool {
	in.state, in.fine = in.fine, in.state
	for spectrum := range slices.Chunk(in.state, in.system.modes) {
		makeReal(spectrum, in.system.conjugates)
	}
	for f := range in.gauges {
		g := &in.gauges[f]
		g.largest = g.scale(in.system.value(in.state, f))
		if math.IsInf(g.largest, 0) || g.startSize > 0 && g.largest > blowUpGrowth*g.startSize {
			return false
		}
	}
	return true
}
