package training

import (
	"context"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/library/stencil"
)

// A long or busy record is cut into windows, with a network each and one equation.
// That costs in proportion to the record, where one wider network would cost far
// more and train worse, and a window that goes wrong does not spoil the others.

const (
	maxWindows = 25
	// windowSamples is the fewest samples that the windows may have on average, on a line.
	windowSamples = 120
	// windowStrength is the most that the residual weighs in a window. Held harder
	// to an equation that is still wrong, it would lose its shape for good.
	windowStrength = 0.3
)

// capacity is the wavenumber, along time and space, that one network holds
// with accurate derivatives. Both are per half of the window's side.
var capacity = []float64{1.8, 5.8}

// cuts lists ways to cut the experiments, each as a number of parts along each coordinate of
// each, from the slopes of networks that fit the data. The first suits the networks
// best. The second has other edges, and more samples in a window.
func (v venue) cuts() (cuts [][][]int) {
	needs, limits := make([][]float64, len(v.grounds)), make([]int, len(v.grounds))
	for i, w := range v.grounds {
		n, ok := v.starts[i].(network)
		if !ok {
			return nil
		}
		for c := range w.at {
			needs[i] = append(needs[i], n.wavenumber(w, c, 1)/capacity[min(c, 1)])
		}
		limits[i] = min(max(maxWindows/len(v.grounds), 4), w.fewest()/w.enoughSamples())
	}
	for range 2 {
		cut, divided := make([][]int, len(needs)), false
		for i := range needs {
			var count int
			cut[i], count = partsFor(needs[i], limits[i])
			limits[i], divided = count-1, divided || count > 1
		}
		if divided {
			cuts = append(cuts, cut)
		}
	}
	return cuts
}

// enoughSamples is windowSamples, for any number of coordinates.
func (p *problem) enoughSamples() int {
	return int(windowSamples * math.Pow(4, float64(len(p.coordinates)-2)))
}

// partsFor meets the need for parts along each coordinate, as evenly as a limit on the windows allows.
func partsFor(needs []float64, limit int) (parts []int, count int) {
	parts, count = slices.Repeat([]int{1}, len(needs)), 1
	for {
		neediest, load := -1, 1.0
		for c, need := range needs {
			if need/float64(parts[c]) > load && count+count/parts[c] <= limit {
				neediest, load = c, need/float64(parts[c])
			}
		}
		if neediest < 0 {
			return parts, count
		}
		count += count / parts[neediest]
		parts[neediest]++
	}
}

// split yields a window for each part of one, but for holes in the data.
func (t *trainer) split(w *window, parts []int) iter.Seq2[cell, *window] {
	return func(yield func(cell, *window) bool) {
		for _, box := range cells(parts) {
			p, readings := w.within(box)
			if p.fewest() < p.enoughSamples()/3 && slices.Max(parts) > 1 {
				continue
			}
			own := t.newWindow(p)
			own.weights = pickPoints([][]float64{w.weights}, readings)[0]
			if !yield(box, own) {
				return
			}
		}
	}
}

// divide makes a venue of windows. Each one's network first learns what the whole
// experiment's network says there, because that has seen more samples.
func (t *trainer) divide(ctx context.Context, whole venue, parts [][]int) (venue, error) {
	const lessonSteps = 200
	v := venue{effort: whole.effort, heldOut: whole.heldOut, cut: true}
	v.points /= 2
	var lessons []*window
	for i, w := range whole.grounds {
		for box, own := range t.split(w, parts[i]) {
			v.grounds, lessons = append(v.grounds, own), append(lessons, t.lesson(*own.problem, box, whole.starts[i].(network), 5*v.points))
		}
	}
	if len(lessons) == 0 {
		return whole, nil
	}
	t.announce("cutting the record into windows")
	v.starts = make([]surrogate, len(lessons))
	err := t.each(lessons, func(i int, w *window) error {
		fit, err := w.fitData(ctx, w.newNetwork(frequencies[0]), lessonSteps)
		v.starts[i] = fit.surrogate
		return err
	})
	return v, err
}

// lesson returns a window whose readings are a network's values in one cell.
func (t *trainer) lesson(p problem, box cell, teacher network, points int) *window {
	p.record = record{at: halton(len(p.at), points, t.rng), starts: []int{0}}
	outer := newPoints(len(p.at), points)
	for c := range outer {
		floats.AddConst(box.centre[c], floats.ScaleTo(outer[c], box.half[c], p.at[c]))
	}
	for _, jets := range teacher.JetsOn(t.pool, outer) {
		p.values, p.places = append(p.values, jets[0]...), append(p.places, stencil.Every(0, points, 1)...)
		p.starts = append(p.starts, len(p.values))
	}
	return &window{problem: &p, rng: rand.New(rand.NewPCG(t.rng.Uint64(), t.rng.Uint64())), pool: t.pool, step: t.step}
}
