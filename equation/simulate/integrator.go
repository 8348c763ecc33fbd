package simulate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/fault"
)

// resolutions are the numbers of points to a period that are used, in turn.
// Their transforms are fast, having no prime factor above 5.
var resolutions = []int{32, 48, 64, 96, 128, 160, 192, 256, 320, 384, 512, 768, 1024, 1536, 2048, 3072, 4096}

// blowUpGrowth is the growth of a field, from its start, that counts as a blow-up.
const blowUpGrowth = 1e12

// An integrator advances a state, and adapts the step and the resolution.
type integrator struct {
	problem Problem
	t, h    float64 // h is the longest step that is expected to pass
	state   []complex128
	gauges  []gauge
	work    float64

	resolutions         []int
	level               int // in resolutions
	system              *system
	whole, half         *stepper
	coarse, fine, slope []complex128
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

// norm is the root mean square of the real signal with these coefficients.
func norm(modes []complex128) float64 {
	sum := 0.0
	for _, v := range modes {
		sum += real(v)*real(v) + imag(v)*imag(v)
	}
	return math.Sqrt(2 * sum)
}

// newIntegrator samples the initial state finely, and keeps the modes that matter.
func newIntegrator(ctx context.Context, p Problem) (*integrator, error) {
	time, space := p.Grid[0], p.Grid[1]
	in := &integrator{problem: p, t: time.From, h: (time.To - time.From) / 64, resolutions: resolutions, level: firstLevel(p)}
	if space == nowhere {
		in.resolutions = []int{2}
	}
	n := slices.Max(in.resolutions)
	points := [][]float64{slices.Repeat([]float64{time.From}, n), periodPoints(space, n)}
	fft := fourier.NewFFT(n)
	for f, formula := range p.Initial {
		values, err := Tabulate(ctx, formula, p.Grid.Names(), points)
		if err != nil {
			return nil, err
		}
		field := fft.Coefficients(nil, values)[:n/2]
		for j := range field {
			field[j] *= complex(1/float64(n), 0)
		}
		g := gauge{mean: real(field[0]), startSize: norm(field)}
		g.largest = g.scale(field)
		for !in.resolves(in.resolutions[in.level], field, g.largest) {
			if in.level++; in.level == len(in.resolutions) {
				return nil, fault.Input("%w: the initial state of %s must be smooth and repeat with the period of %s", ErrUnresolved, p.Laws[f].LHS.Field, space.Name)
			}
		}
		in.gauges = append(in.gauges, g)
		in.state = append(in.state, field...)
	}
	in.rebuild()
	return in, nil
}

// firstLevel is no coarser than the grid if an equation depends on position,
// because fewer points could take a fine forcing for a smooth one.
func firstLevel(p Problem) int {
	space := p.Grid[1]
	level := 0
	for _, law := range p.Laws {
		if slices.ContainsFunc(law.RHS.Variables(), func(v equation.Variable) bool { return v.Coordinate == space.Name }) {
			for level < len(resolutions)-1 && float64(resolutions[level]+1) < space.Period/space.spacing() {
				level++
			}
		}
	}
	return level
}

// resolves reports whether the top quarter of the modes of n points, and all
// that the field has beyond them, are negligible. The bound is well under the
// tolerance because a mode left out errs at every step, and may be unstable.
func (in *integrator) resolves(n int, field []complex128, scale float64) bool {
	return norm(field[max(3*n/8, 1):]) <= max(1e-3*in.problem.Tolerance, 1e-12)*scale
}

// rebuild moves the state to the current level's resolution.
func (in *integrator) rebuild() {
	in.system = newSystem(in.problem, in.resolutions[in.level])
	in.whole, in.half = newStepper(in.system), newStepper(in.system)
	size := len(in.system.linear)
	state := make([]complex128, size)
	oldModes := len(in.state) / len(in.gauges)
	for f := range in.gauges {
		copy(in.system.field(state, f), in.state[f*oldModes:][:oldModes])
	}
	in.state = state
	in.coarse, in.fine, in.slope = make([]complex128, size), make([]complex128, size), make([]complex128, size)
}

// advance integrates up to the time end.
func (in *integrator) advance(ctx context.Context, end float64) error {
	duration := in.problem.Grid[0].To - in.problem.Grid[0].From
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
		// The error for a unit of time goes as h⁴.
		best := 0.85 * h / math.Sqrt(math.Sqrt(excess))
		switch {
		case math.IsNaN(excess):
			in.h = h / 8
		case excess > 1:
			in.h = max(best, h/8)
		case !in.resolved():
			if in.level++; in.level == len(in.resolutions) {
				return fault.Input("%w with %d points at t = %.4g: it may form a shock, or the equation may be ill posed", ErrUnresolved, in.system.n, in.t)
			}
			in.rebuild()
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
	in.whole.setLength(h)
	in.half.setLength(h / 2)
	in.system.nonlinear(in.slope, in.state, in.t)
	in.whole.step(in.coarse, in.state, in.slope, in.t)
	in.half.step(in.fine, in.state, in.slope, in.t)
	in.system.nonlinear(in.slope, in.fine, in.t+h/2)
	in.half.step(in.fine, in.fine, in.slope, in.t+h/2)
	in.work += float64(11 * in.system.n * len(in.gauges))

	correction := in.coarse
	for j := range correction {
		correction[j] = (in.fine[j] - in.coarse[j]) * (1.0 / 15)
		in.fine[j] += correction[j]
	}
	worst := 0.0
	for f, g := range in.gauges {
		worst = max(worst, norm(in.system.field(correction, f))/g.scale(in.system.field(in.fine, f)))
	}
	return worst
}

// resolved reports whether the step just tried had enough modes.
func (in *integrator) resolved() bool {
	for f, g := range in.gauges {
		if field := in.system.field(in.fine, f); !in.resolves(in.system.n, field, g.scale(field)) {
			return false
		}
	}
	return true
}

// accept keeps the step just tried, and reports whether the state is still bounded.
func (in *integrator) accept() bool {
	in.state, in.fine = in.fine, in.state
	for f := range in.gauges {
		g := &in.gauges[f]
		g.largest = g.scale(in.system.field(in.state, f))
		if math.IsInf(g.largest, 0) || g.startSize > 0 && g.largest > blowUpGrowth*g.startSize {
			return false
		}
	}
	return true
}
