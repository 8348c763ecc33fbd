package reproduce

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A regression is one of the paper's libraries, with the true terms.
type regression struct {
	x     mat.Matrix
	y     mat.Vector
	names []string
	truth sparsity.Support
}

func (r *regression) withTruth(terms ...string) *regression {
	for _, term := range terms {
		r.truth = r.truth.With(slices.Index(r.names, term))
	}
	return r
}

// rows draws some of the rows.
func (r *regression) rows(count int, rng *rand.Rand) *regression {
	n, p := r.x.Dims()
	x, y := mat.NewDense(count, p, nil), mat.NewVecDense(count, nil)
	for i, row := range slices.Sorted(slices.Values(rng.Perm(n)[:count])) {
		mat.Row(x.RawRowView(i), row, r.x)
		y.SetVec(i, r.y.AtVec(row))
	}
	return &regression{x, y, r.names, r.truth}
}

// addDelta reports Δ for the true terms. The authors' code takes the largest entry of
// the projections, where their equation 3 takes the largest sum, so it gives both.
func (r *regression) addDelta(report *Report, what, published string, adaptive bool) error {
	weights, err := sparsity.Lasso{Adaptive: adaptive}.Weights(r.x, r.y)
	if err != nil {
		return err
	}
	projections, err := sparsity.Projections(r.x, r.truth, weights)
	if err != nil {
		return err
	}
	report.add(what, published, "%.3g, largest entry %.3g", mat.Norm(projections, 1), max(mat.Max(projections), -mat.Min(projections)))
	return nil
}

const twoDeltas = "Our first number is equation 3, which adds up a projection's entries. Most published ones are the largest single entry, which is what the authors' code takes."

func (r *regression) spell(support sparsity.Support) string {
	names := make([]string, len(support))
	for i, j := range support {
		names[i] = r.names[j]
	}
	return cmp.Or(strings.Join(names, ", "), "nothing")
}

func namesOf(terms []equation.Term) []string {
	names := make([]string, len(terms))
	for j, term := range terms {
		names[j] = term.String()
	}
	return names
}
