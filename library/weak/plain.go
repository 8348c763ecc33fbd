package weak

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/library/stencil"
)

// Integrals returns the plain regression for one equation: a row for each term and then
// for the left side, and a column for each test function. Near ones share their noise.
//
// With blur, each test function is a binomial mean of that many more along each axis.
// Wider ones see less detail, and let far less noise into the high derivatives.
func (l *Library) Integrals(e, blur int) linalg.Matrix {
	own := append(slices.DeleteFunc(slices.Clone(l.columns), func(c combination) bool { return c.equation != e }), l.lefts[e])
	parts := make([]linalg.Matrix, len(l.patches))
	l.eachPatch(func(i int, _ *parallel.Pool) {
		p := l.patches[i]
		var means []stencil.Stencil
		for _, bumps := range p.bumps {
			means = append(means, binomial(len(bumps[0].Rows), blur))
		}
		for j, c := range own {
			row := stencil.Apply(c.of(p.integrals), means...)
			if j == 0 {
				parts[i] = linalg.NewMatrix(len(own), len(row))
			}
			copy(parts[i].Row(j), row)
		}
	})
	return linalg.Join(parts)
}

// binomial returns the means of neighbours among n values, over half of them at most.
func binomial(n, blur int) stencil.Stencil {
	s, weights := stencil.Stencil{Inputs: n}, make([]float64, min(blur, n/2)+1)
	for i := range weights {
		weights[i] = math.Ldexp(float64(combin.Binomial(len(weights)-1, i)), 1-len(weights))
	}
	for first := range n - len(weights) + 1 {
		s.Rows = append(s.Rows, stencil.Row{First: first, Weights: weights})
	}
	return s
}
