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
)

// capacity is the wavenumber, along time and space, that one network holds
// with accurate derivatives. Both are per half of the window's side.
var capacity = []float64{2.7, 8.7}

// parts says into how many parts each coordinate should be cut, from the slopes
// of a network that fits the data. It returns nil if one window will do.
func (w *window) parts(network nn.Network) []int {
	parts, count := make([]int, len(w.at)), 1
	for c := range parts {
		direction := make([]float64, len(w.at))
		direction[c] = 1
		jets := network.Jets(w.at, autodiff.Series{Direction: direction, Order: 1})[0]
		wavenumber := math.Sqrt(meanSquare(jets[1]) / stat.PopVariance(jets[0], nil))
		parts[c] = max(1, int(math.Ceil(min(1*wavenumber/capacity[min(c, 1)], maxWindows))))
		count *= parts[c]
	}
	for count > max(1, min(maxWindows, len(w.values)/windowSamples)) {
		most := slices.Index(parts, slices.Max(parts))
		count = count / parts[most] * (parts[most] - 1)
		parts[most]--
	}
	if count == 1 {
		return nil
	}
	return parts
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
	e.points = e.points / 2
	return t.start(ctx, windows, networks, e, first.heldOut)
}
