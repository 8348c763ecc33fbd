package datafile

import (
	"cmp"
	"math"
	"slices"
	"strings"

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
	if slices.ContainsFunc(values, math.IsNaN) {
		times, values = wherePresent(times, values), wherePresent(values, values)
	}
	blocks := timeBlocks(times)
	if len(blocks) > 1 && labelsBlocks(values, blocks) {
		return motion{onGrid: true}
	}
	// Stacked runs are different paths, so judge one alone.
	longest := slices.MaxFunc(blocks, func(a, b span) int { return a.length() - b.length() })
	groups := groupByTime(times[longest.start:longest.end], values[longest.start:longest.end])

	// Samples at one time have no order, so take the mean step over all orders.
	var all, previous moments
	var steps float64
	var distinctAtTimes int
	distinct := map[float64]bool{}
	for i, group := range groups {
		var here moments
		for j, value := range group {
			here.add(value)
			all.add(value)
			if j == 0 || value != group[j-1] {
				distinctAtTimes++
				distinct[value] = true
			}
		}
		steps += 2 * here.squares
		if shift := here.mean - previous.mean; i > 0 {
			steps += shift*shift + here.squares/here.count + previous.squares/previous.count
		}
		previous = here
	}
	m := motion{perTime: float64(distinctAtTimes) / float64(len(groups)), roughness: steps / (2 * all.squares)}
	m.onGrid = m.perTime >= 2 && 2*len(distinct) <= distinctAtTimes && m.roughness > 0.9
	return m
}

// groupByTime returns the sorted values at each time, in order of time.
func groupByTime(times, values []float64) [][]float64 {
	rows := make([]int, 0, len(times))
	for row, value := range values {
		if !math.IsNaN(value) {
			rows = append(rows, row)
		}
	}
	slices.SortFunc(rows, func(a, b int) int {
		if times[a] != times[b] {
			return cmp.Compare(times[a], times[b])
		}
		return cmp.Compare(values[a], values[b])
	})
	sorted := make([]float64, len(rows))
	var groups [][]float64
	start := 0
	for i, row := range rows {
		sorted[i] = values[row]
		if i+1 == len(rows) || times[rows[i+1]] != times[row] {
			groups, start = append(groups, sorted[start:i+1]), i+1
		}
	}
	return groups
}

// moments are Welford's running mean and sum of squared deviations.
type moments struct{ count, mean, squares float64 }

func (m *moments) add(value float64) {
	m.count++
	deviation := value - m.mean
	m.mean += deviation / m.count
	m.squares += deviation * (value - m.mean)
}
