package training

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/deepmod-go/deepmod/autodiff"
	"github.com/deepmod-go/deepmod/nn"
)

// A long or busy record is cut into windows, with a network each and one equation.
// That costs in proportion to the record, where one wider network would cost far
// more and train worse, and a window that goes wrong does not spoil the others.

const (
	maxWindows = 25
	// windowSamples is the fewest samples that the windows may have on average.
	windowSamples = 120
	// windowStrength is the most that the residual weighs in a window. Held harder
	// to an equation that is still wrong, it would lose its shape for good.
	windowStrength = 0.3
)

// capacity is the wavenumber, along time and space, that one network holds
// with accurate derivatives. Both are per half of the window's side.
var capacity = []float64{1.8, 5.8}

// grids lists ways to cut the record, each as a number of parts along each
// coordinate, from the slopes of a network that fits the data. The first suits
// the networks best. The second has other edges, and more samples in a window.
func (w *window) grids(network nn.Network) [][]int {
	needs := make([]float64, len(w.at))
	for c := range needs {
		direction := make([]float64, len(w.at))
		direction[c] = 1
		jets := network.Jets(w.at, autodiff.Series{Direction: direction, Order: 1})[0]
		needs[c] = math.Sqrt(meanSquare(jets[1])/stat.PopVariance(jets[0], nil)) / capacity[min(c, 1)]
	}
	var grids [][]int
	for limit := min(maxWindows, len(w.values)/windowSamples); limit > 1 && len(grids) < 2; {
		parts, count := grid(needs, limit)
		if count > 1 {
			grids = append(grids, parts)
		}
		limit = count - 1
	}
	return grids
}

// grid meets the need for parts along each coordinate, as evenly as a limit on the windows allows.
func grid(needs []float64, limit int) (parts []int, count int) {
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

// startWindows opens a contest on windows. Each one's network first learns what
// the whole record's network says there, because that has seen more samples.
func (t *trainer) startWindows(ctx context.Context, whole *window, first dataFit, parts []int, e effort) (*contest, error) {
	const lessonPoints, lessonSteps = 640, 200
	var windows, lessons []*window
	for _, box := range cells(parts) {
		p := whole.within(box)
		if len(p.values) < windowSamples/3 { // a hole in the data
			continue
		}
		lesson, outer := *p, newPoints(len(p.at), lessonPoints)
		lesson.at = halton(len(p.at), lessonPoints, t.rng)
		for c := range outer {
			floats.AddConst(box.centre[c], floats.ScaleTo(outer[c], box.half[c], lesson.at[c]))
		}
		lesson.values = first.network.Jets(outer)[0][0]
		windows, lessons = append(windows, t.newWindow(p)), append(lessons, t.newWindow(&lesson))
	}
	t.announce("cutting the record into windows")
	networks := make([]nn.Network, len(windows))
	err := t.each(lessons, func(i int, w *window, _ *workspace) error {
		fit, err := w.fitData(ctx, w.newNetwork(frequencies[0]), lessonSteps)
		networks[i] = fit.network
		return err
	})
	if err != nil {
		return nil, err
	}
	e.points /= 2
	return t.start(ctx, windows, networks, e, first.heldOut)
}
