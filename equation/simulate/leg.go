package simulate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/parallel"
)

// A Plan says which part of a track to integrate.
type Plan struct {
	// First and Last are frames. The state at the first is the guide's or, at frame 0, the start's.
	First, Last int
	// Lead is a frame up to which the state is the guide's, if it comes after the first.
	Lead int
	// Nudge, unless it is nil, is added to that state. It is laid out as [Leg.Miss] is.
	Nudge []float64
	// Aim corrects the starting velocities of a PDE by the guide's later frames. A noisy guide
	// knows them far less well than its fields, and their error grows in step with time.
	Aim bool
	// Leash, unless it is zero, ends the leg at the first frame with more [Leg.Drift].
	Leash float64
	// Growth is how many times its range in the guide a field has to pass for a blow-up. Zero means 1e12.
	Growth float64
	// MaxWork limits the track's work in all. Zero means half a minute's worth.
	MaxWork float64

	// travel, unless it is zero, ends the leg at the first frame with more [Leg.Travel].
	travel float64
}

// A Leg is the fields over some frames of a track.
type Leg struct {
	// First and Last are frames, and End is the time that was reached.
	First, Last int
	End         float64
	// Values has each field at each frame, and is NaN in the guide's holes.
	Values [][]float64
	// Drifts has the root mean square of the distance from the guide at each frame, and Travel
	// is the length of the guide's way. Both are for the field that has most, over its scale.
	Drifts []float64
	Travel float64
	// Miss is the last frame's whole state less the guide.
	Miss []float64
}

// Drift is that at the last frame.
func (l Leg) Drift() float64 { return l.Drifts[len(l.Drifts)-1] }

// MeanDrift is the root mean square over the frames.
func (l Leg) MeanDrift() float64 { return floats.Norm(l.Drifts, 2) / math.Sqrt(float64(len(l.Drifts))) }

// Distance measures the difference between two states as drift is measured.
func (t *Track) Distance(a, b []float64) (distance float64) {
	for f := range t.problem.Laws {
		distance = max(distance, t.stepper.distance(t.part(a, f), t.part(b, f))/t.components[f].scale)
	}
	return distance
}

// A runner is the state of a leg.
type runner struct {
	*rosenbrock
	plan   Plan
	state  []float64
	scales []float64
	// h is the longest step that is expected to pass, and growth the furthest that a field is, over its reach.
	time, h, growth float64
}

// Run integrates from one frame to another. With an error, the leg has the frames before it.
func (t *Track) Run(ctx context.Context, plan Plan) (leg Leg, err error) {
	if plan.First < 0 || plan.Last <= plan.First || plan.Last >= len(t.frames) || plan.Nudge != nil && len(plan.Nudge) != t.size*len(t.components) {
		return leg, fault.Input("the plan does not fit the track, which has %d frames", len(t.frames))
	}
	begin := min(max(plan.First, plan.Lead), plan.Last)
	if plan.Aim && len(t.Grid) > 1 && len(t.components) > len(t.problem.Laws) {
		plan.Nudge = t.aimed(ctx, plan, begin)
	}
	r, err := t.newRunner(plan, begin)
	if err == nil {
		err = t.load(plan.First, begin)
	}
	if err != nil {
		return leg, err
	}
	if t.size > 2*spanPoints {
		pool := parallel.NewPool(t.problem.Threads)
		t.stepper.employ(pool)
		defer func() { t.stepper.employ(nil); pool.Close() }()
	}
	leg = Leg{First: plan.First, Values: make([][]float64, len(t.problem.Laws))}
	for leg.Last = plan.First; leg.Last < begin; leg.Last++ {
		t.record(&leg, t.frames[leg.Last].values)
	}
	t.record(&leg, r.state)
	for leg.Last < plan.Last && (plan.Leash == 0 || leg.Drift() <= plan.Leash) && (plan.travel == 0 || leg.Travel <= plan.travel) && err == nil {
		if err = r.cross(ctx, leg.Last); err == nil {
			leg.Last++
			t.record(&leg, r.state)
		}
	}
	leg.End, leg.Miss = r.time, floats.SubTo(r.state, r.state, t.frames[leg.Last].values[:len(r.state)])
	return leg, err
}

// aimed adds to a plan's nudge the velocities that undo the miss of a short trial. If that fails, the leg itself will say why.
func (t *Track) aimed(ctx context.Context, plan Plan, begin int) []float64 {
	trial, err := t.Run(ctx, Plan{First: begin, Last: len(t.frames) - 1, Growth: plan.Growth, MaxWork: plan.MaxWork, travel: 1})
	if err != nil {
		return plan.Nudge
	}
	nudge := make([]float64, len(trial.Miss))
	copy(nudge, plan.Nudge)
	for _, law := range t.stepper.laws {
		if law.component != law.field {
			floats.AddScaled(t.part(nudge, law.component), -1/(t.Grid[0].At(trial.Last)-t.Grid[0].At(begin)), t.part(trial.Miss, law.field))
		}
	}
	return nudge
}

func (t *Track) newRunner(plan Plan, begin int) (*runner, error) {
	plan.Growth, plan.MaxWork = cmp.Or(plan.Growth, blowUpGrowth), cmp.Or(plan.MaxWork, 3e8)
	r := &runner{rosenbrock: t.stepper, plan: plan, scales: t.Scales(), time: t.Grid[0].At(begin), h: t.Grid[0].spacing() / 4}
	if err := r.move(min(begin, len(t.frames)-2)); err != nil {
		return nil, err
	}
	r.state = slices.Clone(t.frames[begin].values[:len(r.next)])
	for c, component := range t.components {
		if t.problem.Start == nil || begin > 0 {
			break
		}
		start, err := t.tabulate(t.problem.Start, component.Derivative, slices.Insert(t.Grid[1:].Values(), 0, []float64{r.time}))
		if err != nil {
			return nil, err
		}
		for i, value := range start {
			if !notFinite(value) {
				t.part(r.state, c)[i] = value
			}
		}
	}
	if plan.Nudge != nil {
		floats.Add(r.state, plan.Nudge)
	}
	r.pin(r.state, t.frames[begin])
	return r, nil
}

// record adds a state to a leg, as its last frame.
func (t *Track) record(leg *Leg, state []float64) {
	now := t.frames[leg.Last]
	for f := range leg.Values {
		leg.Values[f] = append(leg.Values[f], t.part(state, f)...)
		for _, i := range now.holes {
			t.part(leg.Values[f], leg.Last-leg.First)[i] = math.NaN()
		}
	}
	if leg.Drifts = append(leg.Drifts, t.Distance(state, now.values)); leg.Last > leg.First {
		leg.Travel += t.Distance(t.frames[leg.Last-1].values, now.values)
	}
}

// cross integrates from a frame to the next.
func (r *runner) cross(ctx context.Context, frame int) error {
	t := r.track
	if err := r.move(frame); err != nil {
		return err
	}
	r.pin(r.state, t.frames[frame])
	r.refresh(r.state, r.time)
	// Time is counted from the frame, since a clock's reading may be too large to add a short step to.
	start, length, fresh := t.Grid[0].At(frame), t.Grid[0].spacing(), true
	for done := 0.0; done < length; r.time = start + done {
		if err := r.obstacle(ctx); err != nil {
			return err
		}
		// Equal steps up to the frame keep the factors.
		steps := math.Ceil((length - done) / r.h * (1 - 1e-9))
		h := (length - done) / steps
		excess := r.try(r.state, r.time, h, r.scales)
		t.Work += r.work()
		best := 0.85 * h / math.Cbrt(excess)
		if !(excess <= 1) {
			if r.h = h / 5; best > r.h {
				r.h = best
			}
			if !fresh {
				r.refresh(r.state, r.time)
				fresh = true
			}
			continue
		}
		if done, fresh = done+h, false; steps == 1 {
			done = length
		}
		if best > 1.2*h {
			r.h = max(r.h, min(best, 4*h))
		}
		r.accept()
	}
	r.pin(r.state, t.frames[frame+1])
	return nil
}

// accept keeps the step just tried. Errors in a field that has outgrown the guide are relative to its new size.
func (r *runner) accept() {
	copy(r.state, r.next)
	r.growth = 0
	for c, component := range r.track.components {
		furthest := 0.0
		for _, value := range r.track.part(r.state, c) {
			if distance := math.Abs(value - component.mean); distance > furthest {
				furthest = distance
			}
		}
		if r.scales[c] = component.scale * max(furthest/component.reach, 1); c < len(r.laws) {
			r.growth = max(r.growth, furthest/component.reach)
		}
	}
}

// obstacle says why the integration cannot go on, if it cannot.
func (r *runner) obstacle(ctx context.Context) error {
	const steep = 30 // a growth which, with steps that vanish, is a singularity
	switch stuck := r.h < 1e-10*r.track.Grid[0].spacing(); {
	case r.growth > r.plan.Growth || stuck && r.growth > steep:
		return fault.Input("%w near t = %.4g", ErrBlowUp, r.time)
	case stuck:
		return fault.Input("%w near t = %.4g, or leaves the values for which the equation is defined", ErrUnresolved, r.time)
	case r.track.Work > r.plan.MaxWork:
		return fault.Input("%w: they are %.2g long at t = %.4g", ErrTooStiff, min(r.h, r.track.Grid[0].spacing()), r.time)
	}
	return ctx.Err()
}
