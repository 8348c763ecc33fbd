package judge

import (
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/sparsity"
)

// Paths splits a selection among a library's columns into each equation's paths. It is nil if there are none.
func Paths(l library.Library, s sparsity.Selection) *finding.Paths {
	if len(s.Path) == 0 {
		return nil
	}
	var paths finding.Paths
	terms := l.Terms()
	for e, left := range l.Left {
		if from, to := l.Span(e); from < to {
			path := Path(s, from, to)
			path.LHS, path.Terms = left, terms[from:to]
			paths.Equations = append(paths.Equations, path)
		}
	}
	return &paths
}

// Path returns the paths of a range of columns, without their names.
func Path(s sparsity.Selection, from, to int) finding.Path {
	path := finding.Path{Frequencies: make([][]float64, to-from), Bound: s.Bound, Threshold: s.Threshold}
	for _, point := range s.Path {
		path.Penalties, path.FalsePositives = append(path.Penalties, point.Lambda), append(path.FalsePositives, point.FalsePositives)
		for j, frequency := range point.Frequency[from:to] {
			path.Frequencies[j] = append(path.Frequencies[j], frequency)
		}
	}
	return path
}

// List returns a library as a result lists it.
func List(l library.Library) []finding.Candidates {
	list := make([]finding.Candidates, len(l.Left))
	for e, left := range l.Left {
		own := l.Only(l.Own(e, l.All()))
		list[e] = finding.Candidates{
			LHS:   left,
			Terms: own.Only(own.Where(func(c library.Column) bool { return c.Among == 0 })).Terms(),
			Grown: own.Only(own.Where(func(c library.Column) bool { return c.Among > 0 })).Terms(),
		}
	}
	return list
}
