package simulate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/lagrange"
)

// A frame is the guide on the lattice at one time.
type frame struct {
	// values has each component in turn, and then each input.
	values []float64
	// holes lists the points where something is not known, and a mean stands in for it.
	holes []int
}

// load makes sure of the frames up to some last one, from a first.
func (t *Track) load(first, last int) error {
	for first <= last && t.frames[first].values != nil {
		first++
	}
	if first > last {
		return nil
	}
	const batchPoints, batchFrames = 1 << 14, 512
	frames := t.frames[first:min(max(last+1, first+min(batchPoints/t.size, batchFrames)), len(t.frames))]
	if loaded := slices.IndexFunc(frames[last+1-first:], func(f frame) bool { return f.values != nil }); loaded >= 0 {
		frames = frames[:last+1-first+loaded]
	}
	axes := slices.Insert(t.Grid[1:].Values(), 0, make([]float64, len(frames)))
	columns := slices.Clone(t.components)
	for _, d := range t.inputs {
		columns = append(columns, component{Derivative: d})
	}
	length := len(columns) * t.size
	all := make([]float64, len(frames)*length)
	for k := range frames {
		axes[0][k], frames[k] = t.Grid[0].At(first+k), frame{values: all[k*length:][:length]}
	}
	for c, column := range columns {
		values, err := t.tabulate(t.problem.Guide, column.Derivative, axes)
		if err != nil {
			return err
		}
		for k := range frames {
			own := t.part(frames[k].values, c)
			for i, value := range t.part(values, k) {
				if own[i] = value; notFinite(value) {
					own[i], frames[k].holes = column.mean, append(frames[k].holes, i)
				}
			}
		}
	}
	return nil
}

// An interval is the time from one frame to the next, over which the guide holds the same points.
type interval struct {
	track *Track
	// near has the frames to interpolate from, the first of which is at the time origin.
	near   []frame
	origin float64
	// held lists the points at the edges of the box and of holes, and in holes. isHeld marks them.
	held     []int
	isHeld   []bool
	hadHoles bool
	// weights has those for the guide, and for its rate of change.
	weights [2][lagrange.Points]float64
}

// move sets the interval to the one that follows a frame.
func (in *interval) move(frameIndex int) error {
	t := in.track
	first, count := lagrange.Near(frameIndex, len(t.frames))
	if err := t.load(first, first+count-1); err != nil {
		return err
	}
	in.near, in.origin = t.frames[first:first+count], t.Grid[0].At(first)
	hasHoles := slices.ContainsFunc(in.near, func(f frame) bool { return f.holes != nil })
	if in.isHeld == nil || hasHoles || in.hadHoles {
		in.hold()
	}
	in.hadHoles = hasHoles
	return nil
}

// hold finds the points whose differences would reach beyond the lattice, or into a hole.
func (in *interval) hold() {
	t := in.track
	in.isHeld, in.held = make([]bool, t.size), in.held[:0]
	for _, f := range in.near {
		for _, i := range f.holes {
			in.isHeld[i] = true
		}
	}
	for c := 1; c < len(t.Grid); c++ {
		before, stride, n := slices.Clone(in.isHeld), t.stride(c), t.Grid[c].Points
		for i := range in.isHeld {
			place := i / stride % n
			in.isHeld[i] = place < t.halo || place >= n-t.halo
			for k := -t.halo; k <= t.halo && !in.isHeld[i]; k++ {
				in.isHeld[i] = before[i+k*stride]
			}
		}
	}
	for i, held := range in.isHeld {
		if held {
			in.held = append(in.held, i)
		}
	}
}

// weigh sets the near frames' weights in the guide at a time, or in its rate of change.
func (in *interval) weigh(time float64, order int) {
	spacing, weights := in.track.Grid[0].spacing(), in.weights[order][:len(in.near)]
	if lagrange.Weights(weights, (time-in.origin)/spacing, order); order == 1 {
		floats.Scale(1/spacing, weights)
	}
}

// input sets a span of dst to one of the inputs, at the time that was weighed.
func (in *interval) input(dst []float64, input int, s span) {
	clear(s.of(dst))
	for k, f := range in.near {
		floats.AddScaled(s.of(dst), in.weights[0][k], s.of(in.track.part(f.values, len(in.track.components)+input)))
	}
}

// steer sets the held points in a span of a state's rate of change to the guide's, at the time that was weighed.
func (in *interval) steer(rate []float64, s span) {
	first, _ := slices.BinarySearch(in.held, s.from)
	end, _ := slices.BinarySearch(in.held, s.to)
	held := in.held[first:end]
	for c := 0; len(held) > 0 && c < len(in.track.components); c++ {
		own := in.track.part(rate, c)
		for _, i := range held {
			own[i] = 0
		}
		for k, f := range in.near {
			values, weight := in.track.part(f.values, c), in.weights[1][k]
			for _, i := range held {
				own[i] += weight * values[i]
			}
		}
	}
}

// pin sets the held points of a state to a frame's.
func (in *interval) pin(state []float64, f frame) {
	for start := 0; start < len(state); start += in.track.size {
		for _, i := range in.held {
			state[start+i] = f.values[start+i]
		}
	}
}

// distance is the root mean square of the difference between two fields, at the points that are not held.
func (in *interval) distance(a, b []float64) float64 {
	squares := 0.0
	for i, held := range in.isHeld {
		if !held {
			squares += (a[i] - b[i]) * (a[i] - b[i])
		}
	}
	return math.Sqrt(squares / float64(max(len(in.isHeld)-len(in.held), 1)))
}
