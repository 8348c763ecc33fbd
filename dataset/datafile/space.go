package datafile

import (
	"iter"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/fault"
)

const (
	// A time with this many values of x has sampled a line, not repeated a measurement.
	manyPerTime = 8
	// Roughness is 1 for positions that are spread out, and 0.5 for a path under 100% noise.
	spreadRoughness = 0.6
)

// inferSpace sorts the columns named x, y and z into space and fields. One that
// never changes is neither, if another column is a field.
func (t *table) inferSpace(clock *column, named []*column, hasField bool) (space, fields []*column, err error) {
	var onGrid []*column
	for _, c := range named {
		switch m := measureMotion(clock.Values, c.Values); {
		case hasField && m.constant:
		case hasField && m.spread():
			space = append(space, c)
		default:
			fields = append(fields, c)
			if m.onGrid {
				onGrid = append(onGrid, c)
			}
		}
	}
	likely := slices.Concat(space, onGrid)
	if len(likely) == 0 || len(fields) == 0 {
		return space, fields, nil
	}
	if len(likely) == len(named) && len(named) == 1 {
		return nil, nil, fault.Input("%s: %s looks like space, and no column of numbers is left to be a field; the columns are %s",
			t.source, quote(likely[0].header), t.allHeaders())
	}
	var names []string
	for _, c := range likely[:min(len(likely), len(named)-1)] {
		names = append(names, bareName(c.header))
	}
	return nil, nil, fault.Input("%s: it is not clear which columns are space; say which: --set 'data.space=[%s]', or 'data.space=[]' for an ODE",
		t.source, strings.Join(names, ","))
}

// checkNoHiddenSpace stops a field on a line from being read as an ODE only
// because its position has a name other than x.
func (t *table) checkNoHiddenSpace(clock *column, fields []*column) error {
	if times := slices.Sorted(slices.Values(clock.Values)); len(fields) < 2 || len(slices.Compact(times)) == len(clock.Values) {
		return nil
	}
	for _, c := range slices.Backward(fields) {
		if measureMotion(clock.Values, c.Values).onGrid {
			return fault.Input("%s: column %s takes the same values at every time; if it is space, say so: --set 'data.space=[%s]', and otherwise list data.fields",
				t.source, quote(c.key()), termName(c.key()))
		}
	}
	return nil
}

// motion describes how a column's values move with time.
type motion struct {
	constant bool
	// onGrid is set if the same values come back at time after time.
	onGrid bool
	// perTime is the mean number of distinct values at one time.
	perTime float64
	// roughness is von Neumann's ratio: half the mean square step from one
	// sample to the next in time, over the variance.
	roughness float64
}

// spread reports whether the values are positions, and not one path. Samples
// scattered in space and time share no times, and only their roughness tells.
func (m motion) spread() bool {
	return m.onGrid || m.perTime >= manyPerTime || m.roughness > spreadRoughness
}

func measureMotion(times, values []float64) motion {
	if isConstant(values) {
		return motion{constant: true}
	}
	if hasGaps(values) {
		times, values = wherePresent(times, values), wherePresent(values, values)
	}
	blocks := timeBlocks(times)
	if len(blocks) > 1 && labelsBlocks(values, blocks) {
		return motion{onGrid: true}
	}
	// Stacked runs are different paths, so judge one alone.
	longest := slices.MaxFunc(blocks, func(a, b span) int { return a.length() - b.length() })
	times, values = times[longest.start:longest.end], values[longest.start:longest.end]
	if !neverFalls(times) {
		sorted := dataset.Samples{At: [][]float64{times}, Values: values}.Sorted()
		times, values = sorted.At[0], sorted.Values
	}

	// Samples at one time have no order, so take the mean step over all orders.
	var all, previous moments
	var steps float64
	var groups, distinctAtTimes int
	for group := range groupsByTime(times, values) {
		here := momentsOf(group)
		all.add(here)
		for j, value := range group {
			if j == 0 || value != group[j-1] {
				distinctAtTimes++
			}
		}
		steps += 2 * here.squares
		if shift := here.mean - previous.mean; groups > 0 {
			steps += shift*shift + here.squares/here.count + previous.squares/previous.count
		}
		previous, groups = here, groups+1
	}
	m := motion{perTime: float64(distinctAtTimes) / float64(groups), roughness: steps / (2 * all.squares)}
	m.onGrid = m.perTime >= 2 && m.roughness > 0.9 && hasFewValues(groupsByTime(times, values), distinctAtTimes/2)
	return m
}

// groupsByTime yields the sorted values at each time, in a buffer that it uses again. The times must be in order.
func groupsByTime(times, values []float64) iter.Seq[[]float64] {
	return func(yield func([]float64) bool) {
		var sorted []float64
		for start, end := 0, 0; start < len(times); start = end {
			for end < len(times) && times[end] == times[start] {
				end++
			}
			group := values[start:end]
			if !neverFalls(group) {
				sorted = append(sorted[:0], group...)
				slices.Sort(sorted)
				group = sorted
			}
			if !yield(group) {
				return
			}
		}
	}
}

// hasFewValues reports whether the groups have no more than so many distinct values among them.
func hasFewValues(groups iter.Seq[[]float64], most int) bool {
	var met, previous []float64
	for group := range groups {
		if !slices.Equal(group, previous) {
			met, previous = append(met, group...), append(previous[:0], group...)
		}
	}
	slices.Sort(met)
	return len(slices.Compact(met)) <= most
}

// moments are the mean of some values, and the sum of their squared deviations.
type moments struct{ count, mean, squares float64 }

func momentsOf(values []float64) moments {
	m, sum := moments{count: float64(len(values))}, 0.0
	for _, value := range values {
		sum += value - values[0] // so that equal values have exactly their own mean
	}
	m.mean = values[0] + sum/m.count
	for _, value := range values {
		m.squares += (value - m.mean) * (value - m.mean)
	}
	return m
}

// add pools the moments of more values.
func (m *moments) add(more moments) {
	shift, share := more.mean-m.mean, more.count/(m.count+more.count)
	*m = moments{m.count + more.count, m.mean + shift*share, m.squares + more.squares + shift*shift*m.count*share}
}
